package doctor

import (
	"errors"
	"fmt"

	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/profiles"
)

// checkProfileFiles reports the profiles, of any device, that cannot be read.
func checkProfileFiles() (findings []Finding) {
	set, err := profiles.All()
	if err != nil {
		return []Finding{failure("profiles", err, "repair or remove the file")}
	}
	for _, err := range set.Warnings {
		fix := "correct the path, or the file's permissions"
		switch {
		case errors.Is(err, profiles.ErrNewerFormat):
			fix = "upgrade Blastune"
		case errors.Is(err, profiles.ErrCorrupt):
			fix = "restore the file, or move it away and tune again"
		}
		findings = append(findings, failure("profiles", err, fix))
	}
	return findings
}

// checkEntries reports what the runtime would find for a device.
func checkEntries(index int, device kernels.Device) (findings []Finding) {
	retune := fmt.Sprintf("tune run --device %d", index)
	set, err := profiles.Discover(device.Identity)
	if err != nil {
		return []Finding{failure("profiles", err, retune)}
	}
	for _, found := range set.Profiles {
		findings = append(findings, judgeProfile(found, device, retune))
	}
	if len(findings) == 0 {
		return []Finding{warning("profiles", "the device is not tuned, so default kernels serve it", retune)}
	}
	return findings
}

func judgeProfile(found profiles.Found, device kernels.Device, retune string) Finding {
	var stale, skipped int
	var example string
	for _, e := range found.Entries {
		switch m := found.Check(device, e); {
		case m.Skipped != "":
			skipped, example = skipped+1, m.Skipped
		case m.Stale != "":
			stale, example = stale+1, m.Stale
		}
	}
	detail := fmt.Sprintf("%s (%s), entries: %d", found.Path, found.Origin, len(found.Entries))
	if stale+skipped > 0 {
		detail = fmt.Sprintf("%s, stale: %d, unusable: %d (%s)", detail, stale, skipped, example)
	}
	switch {
	case found.Unreadable() > 0:
		return warning("profiles", fmt.Sprintf("%s, unreadable: %d", detail, found.Unreadable()), "upgrade Blastune, or: "+retune)
	// Tuning does not change a shipped profile, so the warning would never clear.
	case stale+skipped > 0 && found.Origin != profiles.FromShipped:
		return warning("profiles", detail, retune)
	}
	return ok("profiles", "%s", detail)
}

package doctor

import (
	"context"
	"fmt"
	"io"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/internal/text/table"
	"github.com/blastune/blastune/internal/tuning/selection"
)

// Status is the outcome of a check.
type Status string

// The outcomes.
const (
	OK      Status = "ok"
	Warning Status = "warning" // Blastune works, but less well than it could
	Failed  Status = "failed"
)

// Finding is the outcome of one check.
type Finding struct {
	// Check is loader, drivers, device, timer, noise, profiles, results or cache.
	Check string `json:"check"`
	// Device is the number of the device that the finding is about, if there is one.
	Device *int   `json:"device,omitempty"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	// Fix says what to do, unless the status is OK.
	Fix string `json:"fix,omitempty"`
}

func ok(check, format string, args ...any) Finding {
	return Finding{Check: check, Status: OK, Detail: fmt.Sprintf(format, args...)}
}

func warning(check, detail, fix string) Finding {
	return Finding{Check: check, Status: Warning, Detail: detail, Fix: fix}
}

func failure(check string, err error, fix string) Finding {
	return Finding{Check: check, Status: Failed, Detail: err.Error(), Fix: fix}
}

// Write prints the finding for people.
func (f Finding) Write(w io.Writer) {
	subject := f.Check
	if f.Device != nil {
		subject = fmt.Sprintf("%s %d", f.Check, *f.Device)
	}
	fmt.Fprintf(w, "%-8s %-11s %s\n", f.Status, subject, table.Plain(f.Detail))
	if f.Fix != "" {
		fmt.Fprintf(w, "%20s %s\n", "fix:", table.Plain(f.Fix))
	}
}

// Run makes every check, on the given devices, and changes nothing. It reports
// each finding at once, so that a driver that crashes or hangs shows where.
// The error counts the checks that failed.
func Run(ctx context.Context, devices []selection.Device, report func(Finding)) error {
	failed := 0
	note := func(device *int, findings []Finding) {
		for _, f := range findings {
			if f.Device = device; f.Status == Failed {
				failed++
			}
			report(f)
		}
	}
	note(nil, checkDrivers())
	for _, d := range devices {
		if err := ctx.Err(); err != nil {
			return err
		}
		device, err := cl.DeviceByIndex(d.Index)
		if err != nil {
			return err
		}
		findings, described := checkDevice(device)
		note(&d.Index, findings)
		if engine.Unusable(device.Info()) == "" {
			note(&d.Index, checkEntries(d.Index, described))
		}
	}
	note(nil, checkProfileFiles())
	note(nil, checkFolders())
	if failed > 0 {
		return fmt.Errorf("%d of the checks failed", failed)
	}
	return nil
}

package doctor

import (
	"errors"
	"strings"

	"github.com/blastune/blastune/cl"
)

func checkDrivers() []Finding {
	platforms, err := cl.Platforms()
	if errors.Is(err, cl.ErrNoLoader) {
		return []Finding{missing("loader", err)}
	}
	findings := []Finding{ok("loader", "the OpenCL library loads")}
	if err != nil {
		findings = append(findings, missing("drivers", err))
	}
	hasGPU := false
	for _, p := range platforms {
		info, devices := p.Info(), p.Devices()
		if len(devices) == 0 {
			findings = append(findings, warning("drivers", info.Name+" finds no device",
				"if its hardware is present, check the kernel driver and your access to the device's files"))
			continue
		}
		findings = append(findings, ok("drivers", "%s, driver %s", info.Name, devices[0].Info().Driver))
		for _, d := range devices {
			hasGPU = hasGPU || d.Info().Type&cl.GPU != 0
		}
	}
	return append(findings, checkSystem(hasGPU)...)
}

// missing splits one of cl's errors for a missing driver into its cause and its advice.
func missing(check string, err error) Finding {
	cause, advice, _ := strings.Cut(err.Error(), "; ")
	return Finding{Check: check, Status: Failed, Detail: cause, Fix: advice}
}

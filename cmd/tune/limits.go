package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/blastune/blastune/cmd/tune/internal/bench"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/results"
	"github.com/blastune/blastune/tuner"
)

// recordLimits adds the device's limits to the journal of each finished run of routines,
// so that its report has a roofline. A failure costs only that, and is a warning.
func recordLimits(cmd *cobra.Command, runs []tuner.Result) {
	for _, r := range runs {
		hasRoutines := slices.ContainsFunc(r.Problems, func(p kernels.Problem) bool { return p.Validate() == nil })
		if r.End == nil || !hasRoutines || cmd.Context().Err() != nil {
			continue
		}
		if err := appendLimits(r); err != nil {
			printWarnings(cmd, []string{fmt.Sprintf("the report's roofline will lack the limits of %s: %v", r.Device.Name, err)})
		}
	}
}

func appendLimits(r tuner.Result) error {
	limits, err := bench.MeasureLimits(r.DeviceIndex, r.Device, r.Problems)
	if err != nil {
		return err
	}
	journal, err := results.Reopen(r.Journal)
	if err != nil {
		return err
	}
	return errors.Join(journal.Append(results.Limits(limits)), journal.Close())
}

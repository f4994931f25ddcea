package main

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/blastune/blastune/cmd/tune/internal/verify"
	"github.com/blastune/blastune/internal/tuning/selection"
)

type verifyFlags struct {
	selection.Flags
	profiles []string
	timeout  time.Duration
	asJSON   bool
}

func verifyCommand() *cobra.Command {
	var flags verifyFlags
	cmd := &cobra.Command{
		Use:   "verify [PROBLEM]...",
		Short: "Check the results that an application would get",
		Long: `Verify compares the device's results with the host's: first each routine as an
application would call it, then every entry of the device's profiles. Each check
covers awkward sizes, offsets, strides and scalars, and the shape in its name.

Without --op it calls the routines that "tune run" tunes by default, in f32 and f64;
with it, in every precision. Without --trans it takes the plainest form and the one
with most parts. The flags that are given also select among the entries.

` + selection.SpecHelp,
		Example: `  tune verify --device 0
  tune verify --op all
  tune verify gemm:f64:512x512x512:NN,NT dot:1000000
  tune verify --op gemm --precision f32 --shape 4096x4096x4096 --trans all --json`,
		ValidArgsFunction: completeProblems,
		RunE:              flags.run,
	}
	addProblemFlags(cmd.Flags(), &flags.Flags)
	registerProfileFiles(cmd, &flags.profiles)
	cmd.Flags().DurationVar(&flags.timeout, "timeout", 0,
		"`time` after which a launch counts as hung (default: by the problem's size, and then a second try with more)")
	cmd.Flags().BoolVar(&flags.asJSON, "json", false, "print JSON")
	completeSelection(cmd)
	return cmd
}

func (f *verifyFlags) run(cmd *cobra.Command, specs []string) error {
	if f.timeout < 0 {
		return usage(fmt.Errorf("--timeout %v is negative: give a time such as 2m", f.timeout))
	}
	devices, err := selectDevices(&f.Flags)
	if err != nil {
		return err
	}
	requests := make([]verify.Request, len(devices))
	for i, d := range devices {
		if requests[i], err = verify.NewRequest(d, f.Flags, specs); err != nil {
			return usage(err)
		}
		requests[i].Timeout = f.timeout
	}
	var items []verify.Item
	for i := 0; i < len(requests) && err == nil; i++ {
		var more []verify.Item
		more, err = requests[i].Run(cmd.Context(), f.profiles, cmd.ErrOrStderr())
		items = append(items, more...)
	}
	if cmd.Context().Err() != nil {
		err = errors.New("interrupted before all checks were done")
	}
	switch {
	case len(items) == 0:
		return err
	case f.asJSON:
		return cmp.Or(printJSON(cmd, items), err, verify.Err(items))
	}
	return cmp.Or(verify.Write(cmd.OutOrStdout(), items), err, verify.Err(items))
}

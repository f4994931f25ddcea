package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/blastune/blastune/cmd/tune/internal/profile"
	"github.com/blastune/blastune/cmd/tune/internal/warm"
	"github.com/blastune/blastune/internal/runtime/tuned"
	"github.com/blastune/blastune/internal/tuning/selection"
	"github.com/blastune/blastune/kernels"
)

type warmFlags struct {
	selection.Flags
	profiles []string
	workload string
	asJSON   bool
}

func warmCommand() *cobra.Command {
	var flags warmFlags
	cmd := &cobra.Command{
		Use:   "warm [PROBLEM]...",
		Short: "Compile programs into the cache, so that applications start at once",
		Long: `Compile programs into the cache, so that applications start at once.

It takes the problems that are named, or those of a workload. Without any, it takes
those of the device's profiles, or else those that "tune run" would tune.

` + selection.SpecHelp,
		Example:           "  tune warm --device 0\n  tune warm --workload trace.json\n  tune warm --op gemm --precision f64 --trans all\n  tune warm gemm:64x512x784:NT",
		ValidArgsFunction: completeProblems,
		RunE:              flags.run,
	}
	addProblemFlags(cmd.Flags(), &flags.Flags)
	registerProfileFiles(cmd, &flags.profiles)
	cmd.Flags().StringVar(&flags.workload, "workload", "", "a `file` of problems, as for \"tune run\"")
	cmd.Flags().BoolVar(&flags.asJSON, "json", false, "print JSON")
	excludeBesideWorkload(cmd)
	completeSelection(cmd)
	return cmd
}

var problemFlags = []string{"op", "precision", "shape", "trans", "math", "batch"}

func (f *warmFlags) run(cmd *cobra.Command, specs []string) error {
	if len(specs) > 0 && f.workload != "" {
		return usage(errors.New("problems cannot be named beside --workload: warm them in separate runs"))
	}
	dir, err := warm.CacheDir()
	if err != nil {
		return err
	}
	results := []warm.Result{}
	err = onDevices(cmd, &f.Flags, f.profiles, func(d *profile.Device) error {
		problems, err := f.problems(cmd, d, specs)
		if err != nil {
			return err
		}
		done, err := warm.Run(cmd.Context(), d, problems, cmd.ErrOrStderr())
		results = append(results, done...)
		return err
	})
	if err != nil {
		return err
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "The cache is in %s\n", dir)
	if f.asJSON {
		return cmp.Or(printJSON(cmd, results), warm.Err(results))
	}
	return cmp.Or(warm.Write(cmd.OutOrStdout(), results), warm.Err(results))
}

func (f *warmFlags) problems(cmd *cobra.Command, d *profile.Device, specs []string) ([]kernels.Problem, error) {
	if f.workload != "" {
		w, err := loadWorkload(cmd, f.workload, &f.Flags)
		if err != nil {
			return nil, err
		}
		return w.Problems, nil
	}
	if len(specs) > 0 || slices.ContainsFunc(problemFlags, cmd.Flags().Changed) {
		problems, err := f.Expand(specs, d.Device(), selection.Tuning)
		return problems, usage(err)
	}
	if problems := tuned.Problems(d.Set, d.Device()); len(problems) > 0 {
		return problems, nil
	}
	return selection.Standard(d.Device()), nil
}

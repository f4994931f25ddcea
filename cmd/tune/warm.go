package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/blastune/blastune/internal/catalog"
	"github.com/blastune/blastune/internal/selection"
	"github.com/blastune/blastune/internal/table"
	"github.com/blastune/blastune/internal/warm"
	"github.com/blastune/blastune/internal/workload"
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
		Use:   "warm",
		Short: "Compile programs into the cache, so that applications start at once",
		Long: `Compile programs into the cache, so that applications start at once.

It takes the problems that the flags or a workload name. Without any, it takes
those of the device's profiles, or else those that "tune run" would tune.`,
		Example:           "  tune warm --device 0\n  tune warm --workload trace.json\n  tune warm --op gemm --precision f64 --trans all",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              flags.run,
	}
	flags.Register(cmd.Flags())
	registerProfileFiles(cmd, &flags.profiles)
	cmd.Flags().StringVar(&flags.workload, "workload", "", "a `file` of problems, as for \"tune run\"")
	cmd.Flags().BoolVar(&flags.asJSON, "json", false, "print JSON")
	for _, name := range problemFlags {
		cmd.MarkFlagsMutuallyExclusive("workload", name)
	}
	completeSelection(cmd)
	return cmd
}

var problemFlags = []string{"op", "precision", "shape", "trans", "math", "batch"}

func (f *warmFlags) run(cmd *cobra.Command, _ []string) error {
	dir, err := warm.CacheDir()
	if err != nil {
		return err
	}
	results := []warm.Result{}
	err = onDevices(cmd, &f.Flags, f.profiles, func(d *catalog.Device) error {
		problems, err := f.problems(cmd, d)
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

func (f *warmFlags) problems(cmd *cobra.Command, d *catalog.Device) ([]kernels.Problem, error) {
	if f.workload != "" {
		w, err := workload.Load(f.workload)
		if err != nil {
			return nil, err
		}
		for _, note := range w.Notes {
			fmt.Fprintln(cmd.ErrOrStderr(), table.Plain(f.workload+": "+note))
		}
		return w.Problems, nil
	}
	if slices.ContainsFunc(problemFlags, cmd.Flags().Changed) {
		problems, err := f.Problems(d.Device(), selection.Tuning)
		return problems, usage(err)
	}
	if problems := warm.Tuned(d); len(problems) > 0 {
		return problems, nil
	}
	return selection.Standard(d.Device()), nil
}

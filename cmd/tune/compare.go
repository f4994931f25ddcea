package main

import (
	"github.com/spf13/cobra"

	"github.com/blastune/blastune/cmd/tune/internal/compare"
)

func compareCommand() *cobra.Command {
	var (
		limit, only string
		asJSON      bool
	)
	cmd := &cobra.Command{
		Use:   "compare A B",
		Short: "Test whether one run or profile is faster than another",
		Long: `Compare sets each problem's best time in B against that in A. A difference counts
only if the 95% interval of their ratio leaves out 1; otherwise it is a tie. The same
variant on the same device is unchanged, whatever its times, except in a benchmark,
which also times the host. An entry that a profile B has lost is compared with what
would serve in its place.

A and B are each a journal, a profile, a stored benchmark, a folder of results or
another tuner's file. With --fail-slower the exit status is 1 if a problem is slower
in B by more than that and is no tie, or if it failed there.`,
		Example: `  tune compare before.jsonl after.jsonl
  tune compare old-profile.json new-profile.json --fail-slower 5%`,
		Args:              cobra.ExactArgs(2),
		ValidArgsFunction: completeResultFiles,
		RunE: func(cmd *cobra.Command, paths []string) error {
			gated := cmd.Flags().Changed("fail-slower")
			tolerance, err := compare.ParseTolerance(limit)
			if gated && err != nil {
				return usage(err)
			}
			c, err := compare.Files(paths[0], paths[1], only)
			if err != nil {
				return err
			}
			printWarnings(cmd, c.Warnings)
			if err := show(cmd, asJSON, c); err != nil || !gated {
				return err
			}
			return c.Check(tolerance)
		},
	}
	cmd.Flags().StringVar(&limit, "fail-slower", "", "fail if B is slower by more than this `percentage`, such as 5%")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	registerOnly(cmd, &only)
	completeWords(cmd, "fail-slower", "2%", "5%", "10%")
	return cmd
}

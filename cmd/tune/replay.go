package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/blastune/blastune/cmd/tune/internal/replay"
	"github.com/blastune/blastune/search"
)

func replayCommand() *cobra.Command {
	var (
		options replay.Options
		filter  string
		asJSON  bool
	)
	cmd := &cobra.Command{
		Use:   "replay FILE...",
		Short: "Run a search strategy against recorded trials, with no device",
		Long: `Run a search strategy against recorded trials, with no device.

A FILE is a Blastune journal, a Kernel Tuner cache, T4 results or CLBlast tuner
output, gzipped or not. The result is the best time in the file divided by the
best time found: a mean over the repeats, and over the spaces if there are several.`,
		Example: `  tune replay gemm.json.gz --evals 100 --repeats 20
  tune replay spaces/*.json.gz --strategy random --json
  tune replay run.jsonl --space "gemm f32 1024x1024x1024" --evals 20`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: completeResultFiles,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if err := options.Validate(); err != nil {
				return usage(err)
			}
			spaces, err := replay.Load(paths, filter)
			if err != nil {
				return err
			}
			summary, err := replay.Run(cmd.Context(), spaces, options)
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd, summary)
			}
			return summary.Write(cmd.OutOrStdout())
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Strategy, "strategy", search.Default, "how to search: "+strings.Join(search.Names(), ", "))
	flags.IntVar(&options.Evals, "evals", 100, "configurations that one search may try, failed ones included")
	flags.IntVar(&options.Repeats, "repeats", 20, "searches of each space, each with its own seed")
	flags.Uint64Var(&options.Seed, "seed", 0, "the seed from which the searches' seeds are drawn")
	flags.IntVar(&options.Batch, "batch", 1, "configurations to propose before their times are known")
	flags.StringVar(&filter, "space", "", "only the spaces whose names hold these `words`")
	flags.BoolVar(&asJSON, "json", false, "print JSON")
	completeWords(cmd, "strategy", search.Names()...)
	return cmd
}

func completeResultFiles(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return []string{"json", "jsonl", "gz"}, cobra.ShellCompDirectiveFilterFileExt
}

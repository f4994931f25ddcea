package main

import (
	"strconv"

	"github.com/spf13/cobra"

	"github.com/blastune/blastune/internal/formats/merge"
	"github.com/blastune/blastune/internal/text/table"
)

func mergeCommand() *cobra.Command {
	var out string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "merge PATH...",
		Short: "Join the journals and profiles of shards or other machines",
		Long: `Merge adds journals and profiles to your own. A folder stands for those in it, or in
its profiles and results folders. Each device identity keeps its own profile. If any
file is bad, nothing is merged.

` + whichEntryStays,
		Example: "  tune merge shards/1 shards/2\n  tune merge --out joined a.jsonl b.jsonl",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			input, err := merge.Read(paths)
			if err != nil {
				return err
			}
			printWarnings(cmd, input.Warnings)
			devices, err := input.Write(out)
			if err != nil {
				return err
			}
			for _, d := range devices {
				warnOfOtherCache(cmd, d.Profile, d.OtherCache)
			}
			if asJSON {
				return printJSON(cmd, devices)
			}
			rows := [][]string{{"device", "runs", "entries", "changed", "profile"}}
			for _, d := range devices {
				rows = append(rows, []string{d.Identity.Name, strconv.Itoa(d.Runs), strconv.Itoa(d.Entries), strconv.Itoa(d.Changed), d.Profile})
			}
			return table.Write(cmd.OutOrStdout(), rows)
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "write to a `folder` that can serve as BLASTUNE_HOME, not to your own")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	_ = cmd.MarkFlagDirname("out") // the flag exists
	return cmd
}

package main

import (
	"strconv"

	"github.com/spf13/cobra"

	"github.com/blastune/blastune/internal/formats/foreign"
	"github.com/blastune/blastune/internal/fsutil/home"
	"github.com/blastune/blastune/internal/text/table"
)

func importCommand() *cobra.Command {
	var (
		dir    string
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "import FILE...",
		Short: "Store other tuners' results as journals",
		Long: `Store other tuners' results as journals, beside your own runs.

A FILE is a Kernel Tuner cache, T4 results or CLBlast tuner output, gzipped or
not. Importing it again replaces its journal. No profile changes: for profiles,
see "tune profile import".`,
		Example:           "  tune import convolution.json.gz clblast_xaxpy_32.json\n  tune import results-t4.json --out journals",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: completeResultFiles,
		RunE: func(cmd *cobra.Command, paths []string) (err error) {
			if dir == "" {
				if dir, err = home.Results(); err != nil {
					return err
				}
			}
			imported, err := foreign.Import(dir, paths)
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd, imported)
			}
			rows := [][]string{{"file", "from", "device", "trials", "journal"}}
			for _, i := range imported {
				rows = append(rows, []string{i.File, i.Tool, i.Device, strconv.Itoa(i.Trials), i.Journal})
			}
			return table.Write(cmd.OutOrStdout(), rows)
		},
	}
	cmd.Flags().StringVar(&dir, "out", "", "the `folder` for the journals (default: that of your own runs)")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cobra.CheckErr(cmd.MarkFlagDirname("out"))
	return cmd
}

package main

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/blastune/blastune/internal/analysis/study"
	"github.com/blastune/blastune/internal/formats/foreign"
	"github.com/blastune/blastune/internal/fsutil/atomicfile"
	"github.com/blastune/blastune/report"
)

var (
	exportFormats = []string{"csv", "markdown", "kernel-tuner", "t4"}
	exportTables  = []string{string(report.Problems), string(report.Trials), string(report.Peers)}
	spaceWriters  = map[string]func(io.Writer, foreign.Space) error{"kernel-tuner": foreign.WriteKernelTuner, "t4": foreign.WriteT4}
)

type exportFlags struct{ format, table, only, out string }

func exportCommand() *cobra.Command {
	var flags exportFlags
	cmd := &cobra.Command{
		Use:   "export [FILE]...",
		Short: "Write results as CSV, Markdown, a Kernel Tuner cache or T4",
		Long: `Export writes results for other programs. A Kernel Tuner cache and a T4 file hold
the trials of one family for one problem, which --only picks. For profiles that
applications use, see "tune profile export".

` + resultFilesHelp,
		Example: `  tune export > results.csv
  tune export --table trials --only gemm --out trials.csv
  tune export --format markdown
  tune export run.jsonl --format t4 --only "f32 1024x1024x1024 gemm-tiled"`,
		ValidArgsFunction: completeResultFiles,
		RunE:              flags.run,
	}
	cmd.Flags().StringVar(&flags.format, "format", "csv", "the `format`: "+strings.Join(exportFormats, ", "))
	cmd.Flags().StringVar(&flags.table, "table", exportTables[0], "the `rows` of a CSV: "+strings.Join(exportTables, ", "))
	cmd.Flags().StringVar(&flags.out, "out", "", "the `file` to write (default: standard output)")
	registerOnly(cmd, &flags.only)
	completeWords(cmd, "format", exportFormats...)
	completeWords(cmd, "table", exportTables...)
	return cmd
}

func (f *exportFlags) run(cmd *cobra.Command, paths []string) error {
	if err := cmp.Or(oneOf("format", &f.format, exportFormats), oneOf("table", &f.table, exportTables)); err != nil {
		return err
	}
	if cmd.Flags().Changed("table") && f.format != "csv" {
		return usage(errors.New("--table is for --format csv: leave one out"))
	}
	if f.out == "" {
		return f.write(cmd, cmd.OutOrStdout(), paths)
	}
	if err := study.CheckOutput(f.out, paths); err != nil {
		return usage(err)
	}
	var content bytes.Buffer
	if err := f.write(cmd, &content, paths); err != nil {
		return err
	}
	return atomicfile.Write(f.out, content.Bytes())
}

func (f *exportFlags) write(cmd *cobra.Command, w io.Writer, paths []string) error {
	if write := spaceWriters[f.format]; write != nil {
		inputs, err := study.Load(paths...)
		if err != nil {
			return err
		}
		printWarnings(cmd, inputs.Notes)
		space, err := inputs.Space(f.only)
		if err != nil {
			return err
		}
		return write(w, space)
	}
	r, err := loadReport(cmd, paths, f.only)
	switch {
	case err != nil:
		return err
	case f.format == "markdown":
		return r.WriteMarkdown(w)
	}
	return r.WriteCSV(w, report.Table(f.table))
}

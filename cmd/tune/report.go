package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/blastune/blastune/internal/analysis/chart"
	"github.com/blastune/blastune/internal/text/table"
	"github.com/blastune/blastune/report"
)

const resultFilesHelp = `A FILE is a journal, a stored benchmark, a profile, a folder of results, a Kernel
Tuner cache, T4 results or CLBlast tuner output. Without one, your own runs and
benchmarks are read, and the latest tells each problem's result.`

type reportFlags struct {
	dir, only string
	plots     []string
	asJSON    bool
}

func reportCommand() *cobra.Command {
	var flags reportFlags
	cmd := &cobra.Command{
		Use:   "report [FILE]...",
		Short: "Write a page that explains the results",
		Long: `Report writes one HTML page that needs no network: what tuning gained, how near
the device's limit that is, whether the budget was enough, why the winners won,
what failed, and under what conditions.

` + resultFilesHelp,
		Example: `  tune report
  tune report --out site --only "gemm f32" --plots svg,pdf
  tune report laptop.jsonl server.jsonl convolution.json.gz`,
		ValidArgsFunction: completeResultFiles,
		RunE:              flags.run,
	}
	cmd.Flags().StringVar(&flags.dir, "out", "blastune-report", "the `folder` for index.html")
	cmd.Flags().StringSliceVar(&flags.plots, "plots", nil, "also write each plot, under plots/, in these `formats`: "+strings.Join(chart.Formats(), ", "))
	cmd.Flags().BoolVar(&flags.asJSON, "json", false, "print the files' paths as JSON")
	registerOnly(cmd, &flags.only)
	completeWords(cmd, "plots", chart.Formats()...)
	cobra.CheckErr(cmd.MarkFlagDirname("out"))
	return cmd
}

func (f *reportFlags) run(cmd *cobra.Command, paths []string) error {
	for i := range f.plots {
		if err := oneOf("plots", &f.plots[i], chart.Formats()); err != nil {
			return err
		}
	}
	r, err := loadReport(cmd, paths, f.only)
	if err != nil {
		return err
	}
	var written struct {
		Page  string   `json:"page"`
		Plots []string `json:"plots,omitempty"`
	}
	folder := filepath.Join(f.dir, "plots")
	if written.Page, err = r.SaveHTML(f.dir); err == nil && len(f.plots) > 0 {
		written.Plots, err = r.SavePlots(folder, f.plots...)
	}
	switch {
	case err != nil:
		return fmt.Errorf("%w; --out names another folder", err)
	case f.asJSON:
		return printJSON(cmd, written)
	}
	fmt.Fprintln(cmd.OutOrStdout(), table.Plain(written.Page))
	if len(f.plots) > 0 {
		fmt.Fprintf(cmd.OutOrStdout(), "%s (%d files)\n", table.Plain(folder), len(written.Plots))
	}
	return nil
}

func registerOnly(cmd *cobra.Command, only *string) {
	cmd.Flags().StringVar(only, "only", "", "only the problems with all these `words` in their name, such as \"gemm f32\"")
	completeWords(cmd, "only")
}

func loadReport(cmd *cobra.Command, paths []string, only string) (*report.Report, error) {
	r, err := report.Load(paths...)
	if err != nil {
		return nil, err
	}
	printWarnings(cmd, r.Warnings())
	r, err = r.Only(only)
	return r, usage(err)
}

func printWarnings(cmd *cobra.Command, warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintln(cmd.ErrOrStderr(), "warning:", table.Plain(warning))
	}
}

// oneOf puts a flag's value in lower case, and checks it.
func oneOf(flag string, value *string, choices []string) error {
	if *value = strings.ToLower(strings.TrimSpace(*value)); !slices.Contains(choices, *value) {
		return usage(fmt.Errorf("--%s cannot be %q: choose from %s", flag, *value, strings.Join(choices, ", ")))
	}
	return nil
}

package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/blastune/blastune/internal/formats/workload"
	"github.com/blastune/blastune/internal/text/table"
	"github.com/blastune/blastune/internal/tuning/selection"
)

// excludeBesideWorkload refuses the flags that name problems beside --workload.
// --precision and --math stay: they fill in what a table leaves out.
func excludeBesideWorkload(cmd *cobra.Command) {
	for _, flag := range []string{"op", "shape", "trans", "batch"} {
		cmd.MarkFlagsMutuallyExclusive("workload", flag)
	}
}

// loadWorkload reads the file of --workload, and prints its notes.
func loadWorkload(cmd *cobra.Command, path string, flags *selection.Flags) (*workload.Workload, error) {
	defaults, err := workload.DefaultsOf(flags)
	if err != nil {
		return nil, usage(err)
	}
	w, err := workload.Load(path, defaults)
	if err != nil {
		return nil, err
	}
	for _, note := range w.Notes {
		fmt.Fprintln(cmd.ErrOrStderr(), table.Plain(path+": "+note))
	}
	return w, nil
}

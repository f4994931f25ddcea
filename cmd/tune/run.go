package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/blastune/blastune/cmd/tune/internal/ui/progress"
	"github.com/blastune/blastune/cmd/tune/internal/ui/summary"
	"github.com/blastune/blastune/internal/tuning/selection"
	"github.com/blastune/blastune/search"
	"github.com/blastune/blastune/tuner"
)

type runFlags struct {
	selection.Flags
	options                tuner.Options
	cache, shard, workload string
	problems, specs        []string
	unverified             bool
	json                   bool
}

func runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run [PROBLEM]...",
		Short: "Tune a device and write its profile",
		Long: `Run searches for the fastest kernels within a budget, verifies them, and adds them
to the device's profile, where applications find them. With no flags it tunes gemm,
gemv and level 1 for all shapes. After Ctrl-C, the same command goes on.

` + selection.SpecHelp,
		Example: `  tune run --device 0
  tune run --op gemm --precision f32,f64 --shape 512x512x512 --budget 60s
  tune run gemm:f64:512x512x512:NN,NT dot:1000000 gemm:64x64x64:batch=1000
  tune run --device all --op level3 --budget 10m
  tune run --workload trace.json
  tune run --spec stencil.json --shape 4096x4096`,
		ValidArgsFunction: completeProblems,
		RunE: func(cmd *cobra.Command, args []string) error {
			f.problems = args
			return f.run(cmd)
		},
	}
	set, o := cmd.Flags(), &f.options
	addProblemFlags(set, &f.Flags)
	set.StringVar(&f.workload, "workload", "", "tune the calls in a `file`: a BLASTUNE_TRACE, or a CSV of shapes")
	set.StringArrayVar(&f.specs, "spec", nil, "tune your own kernel, from a specification `file` in Blastune's format or T1")
	set.BoolVar(&f.unverified, "unverified", false, "accept a --spec that has no reference, and label its results")
	set.DurationVar(&o.Budget, "budget", tuner.DefaultBudget, "wall `time` for the whole run, such as 60s or 10m")
	set.BoolVar(&o.WholeBudget, "whole-budget", false, "keep searching when nothing improves")
	set.StringVar(&o.Strategy, "strategy", search.Default, "search `strategy`: "+strings.Join(search.Names(), ", "))
	set.Uint64Var(&o.Seed, "seed", 0, "`seed` of the search")
	set.BoolVar(&o.Fresh, "fresh", false, "ignore journals and all profiles, and replace the profile's entries")
	set.StringVar(&f.cache, "cache", "auto", "`state` of the device's caches in a timing: warm, cold, or auto to go by the workload's size")
	set.IntVar(&o.Queues, "queues", 1, "`number` of queues to time each variant on")
	set.BoolVar(&o.OutOfOrder, "out-of-order", false, "time on out-of-order queues")
	set.StringVar(&f.shard, "shard", "", "tune share `i/n` of the problems, for \"tune merge\" to join")
	set.DurationVar(&o.Timeout, "timeout", 0, "`time` after which a launch counts as hung (default: by the problem's size)")
	set.BoolVar(&f.json, "json", false, "print JSON")
	excludeBesideWorkload(cmd)
	for _, flag := range []string{"op", "precision", "trans", "math", "batch", "workload"} {
		cmd.MarkFlagsMutuallyExclusive("spec", flag)
	}
	completeSelection(cmd)
	completeWords(cmd, "strategy", search.Names()...)
	completeWords(cmd, "cache", "auto", "warm", "cold")
	completeWords(cmd, "budget", "60s", "5m", "30m")
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command) error {
	if err := f.parseOptions(); err != nil {
		return usage(err)
	}
	targets, err := f.targets(cmd)
	if err != nil {
		return err
	}
	display := progress.New(cmd.ErrOrStderr())
	f.options.Command, f.options.Progress = commandLine(cmd), display.Show
	runs, err := tuner.Tune(cmd.Context(), f.options, targets...)
	display.Close()
	recordLimits(cmd, runs)
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted; finished trials are kept, and the same command goes on from them")
		if f.options.Fresh {
			err = fmt.Errorf("%w once --fresh is left out", err)
		}
	}
	return errors.Join(err, f.print(cmd, runs))
}

func (f *runFlags) parseOptions() (err error) {
	o := &f.options
	o.ColdCache, o.AutoCache = strings.EqualFold(f.cache, "cold"), strings.EqualFold(f.cache, "auto")
	switch {
	case !o.ColdCache && !o.AutoCache && !strings.EqualFold(f.cache, "warm"):
		return fmt.Errorf("unknown cache state %q: use warm, cold or auto", f.cache)
	case f.unverified && len(f.specs) == 0:
		return errors.New("--unverified goes with --spec: routines are always verified")
	case len(f.problems) > 0 && (f.workload != "" || len(f.specs) > 0):
		return errors.New("problems cannot be named beside --workload or --spec: tune them in separate runs")
	case o.Budget == 0:
		return errors.New("the budget is 0: give a time such as 60s or 5m")
	case o.Queues == 0:
		return errors.New("cannot time on 0 queues: use 1 or more")
	}
	if o.Shard, err = tuner.ParseShard(f.shard); err != nil {
		return err
	}
	return o.Validate()
}

func (f *runFlags) targets(cmd *cobra.Command) ([]tuner.Target, error) {
	var template tuner.Target
	if f.workload != "" {
		w, err := loadWorkload(cmd, f.workload, &f.Flags)
		if err != nil {
			return nil, err
		}
		template = tuner.Target{Problems: w.Problems, Calls: w.Calls}
	}
	var err error
	if template.Kernels, err = loadKernels(f.specs, f.Shapes, f.unverified); err != nil {
		return nil, err
	}
	devices, err := selectDevices(&f.Flags)
	if err != nil {
		return nil, err
	}
	targets := make([]tuner.Target, len(devices))
	for i, d := range devices {
		if len(f.problems) > 0 || f.NamesProblems() && len(f.specs) == 0 && f.workload == "" {
			if template.Problems, err = f.Expand(f.problems, d.Device, selection.Tuning); err != nil {
				return nil, usage(err)
			}
			template.AllShapes = len(f.Shapes) == 0 && !selection.NameShapes(f.problems)
		}
		targets[i], targets[i].Device = template, d.Index
	}
	return targets, nil
}

func (f *runFlags) print(cmd *cobra.Command, runs []tuner.Result) error {
	if f.json {
		return printJSON(cmd, summary.Of(runs))
	}
	err := summary.Write(cmd.OutOrStdout(), cmd.ErrOrStderr(), summary.Of(runs))
	if slices.ContainsFunc(runs, func(r tuner.Result) bool { return r.End != nil }) {
		fmt.Fprintln(cmd.OutOrStdout(), `For plots and details, run "tune report".`)
	}
	return err
}

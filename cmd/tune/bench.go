package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/blastune/blastune/cmd/tune/internal/bench"
	"github.com/blastune/blastune/cmd/tune/internal/bench/peers"
	"github.com/blastune/blastune/cmd/tune/internal/compare"
	"github.com/blastune/blastune/internal/tuning/selection"
	"github.com/blastune/blastune/kernels"
)

type benchFlags struct {
	request              bench.Request
	options              bench.Options
	parameters           []string
	cache, format        string
	workload, failSlower string
	json                 bool
}

func benchCommand() *cobra.Command {
	var f benchFlags
	cmd := &cobra.Command{
		Use:   "bench [PROBLEM]...",
		Short: "Time Blastune beside CLBlast, OpenBLAS and cuBLAS",
		Long: `Bench times Blastune beside its own defaults and beside the libraries that are
installed. All get the same data and clock, take turns, and have their results checked.

` + selection.SpecHelp,
		Example: `  tune bench --device 0 --op gemm --precision f32 --shape 1024x1024x1024
  tune bench gemm:f64:512x512x512:NN,NT dot:1000000 gemm:64x64x64:batch=1000
  tune bench --workload shapes.csv --precision f16 --against cublas
  tune bench --workload trace.json --against default --fail-slower 5%
  tune bench headline --against default,openblas --json
  tune bench --op gemm --sweep 64..2048 --format go
  tune bench --op gemm --against clblast --clblast-params clblast_xgemm_1_32.json
  tune bench --op gemm --against none --profile seed1.json --profile seed2.json`,
		ValidArgsFunction: completeProblems,
		RunE: func(cmd *cobra.Command, args []string) error {
			f.request.Specs = args
			return f.run(cmd)
		},
	}
	set, o := cmd.Flags(), &f.options
	addProblemFlags(set, &f.request.Flags)
	set.StringVar(&f.request.Sweep, "sweep", "", "square shapes in a `range`: 64..4096 doubles, 256..2048+256 takes equal steps")
	set.StringVar(&f.workload, "workload", "", "time the calls in a `file`: a BLASTUNE_TRACE, or a CSV of shapes")
	set.StringSliceVar(&o.Against, "against", nil, "`baselines`: "+strings.Join(bench.Baselines(), ", ")+" (default: default, clblast and the device's own BLAS)")
	set.StringArrayVar(&o.Profiles, "profile", nil, "also time Blastune with only this profile `file` or folder; may be repeated")
	set.StringArrayVar(&f.parameters, "clblast-params", nil, "also time CLBlast with the parameters in a `file`: a tuner's JSON or NAME=VALUE; may be repeated")
	set.StringVar(&o.CLBlast, "clblast-lib", "", "`path` of CLBlast's shared library")
	set.StringVar(&o.OpenBLAS, "openblas-lib", "", "`path` of OpenBLAS's shared library")
	set.StringVar(&o.CUBLAS, "cublas-lib", "", "`path` of cuBLAS's shared library")
	set.DurationVar(&o.Time, "time", time.Second, "sampling `time` for each problem, for all implementations together; 200ms with --workload")
	set.StringVar(&f.cache, "cache", "warm", "`state` of the caches at each sample: warm or cold")
	set.IntVar(&o.Calls, "calls", 1, "`number` of calls that a sample starts before it waits; with --workload, as many as take 3 ms")
	set.StringVar(&f.failSlower, "fail-slower", "", "fail if Blastune is slower than a baseline by more than this `percentage`, such as 5%")
	set.StringVar(&f.format, "format", "table", "`format` of the output: table, json, or go for benchstat")
	set.BoolVar(&f.json, "json", false, "print JSON")
	cmd.MarkFlagsMutuallyExclusive("json", "format")
	cmd.MarkFlagsMutuallyExclusive("sweep", "shape")
	cmd.MarkFlagsMutuallyExclusive("sweep", "workload")
	excludeBesideWorkload(cmd)
	completeSelection(cmd)
	completeWords(cmd, "fail-slower", "2%", "5%", "10%")
	completeWords(cmd, "against", bench.Baselines()...)
	completeWords(cmd, "format", bench.Formats()...)
	completeWords(cmd, "cache", "warm", "cold")
	completeWords(cmd, "sweep", "64..4096", "256..2048+256")
	completeWords(cmd, "time", "200ms", "1s", "10s")
	return cmd
}

func (f *benchFlags) run(cmd *cobra.Command) error {
	if f.json {
		f.format = "json"
	}
	out, err := bench.NewPrinter(f.format, cmd.OutOrStdout(), cmd.ErrOrStderr())
	if err == nil {
		err = f.parseOptions(cmd)
	}
	if err != nil {
		return usage(err)
	}
	for _, path := range f.parameters {
		p, err := peers.LoadParameters(path)
		if err != nil {
			return err
		}
		f.options.CLBlastParameters = append(f.options.CLBlastParameters, p)
	}
	if f.workload != "" {
		w, err := loadWorkload(cmd, f.workload, &f.request.Flags)
		if err != nil {
			return err
		}
		f.request.Workload, f.options.Counts = w.Problems, w.Calls
	}
	devices, err := selectDevices(&f.request.Flags)
	if err != nil {
		return err
	}
	problems := make([][]kernels.Problem, len(devices))
	for i, d := range devices {
		if problems[i], err = f.request.Problems(d.Device); err != nil {
			return usage(err)
		}
	}
	f.options.Command = commandLine(cmd)
	for i, d := range devices {
		err = errors.Join(err, bench.Run(cmd.Context(), d.Index, problems[i], f.options, out))
		if errors.Is(err, context.Canceled) {
			err = errors.New("interrupted; the finished problems are printed and stored")
			break
		}
	}
	return errors.Join(err, out.Close())
}

// workloadTime is the default of --time with --workload, whose lists run to hundreds of problems.
const workloadTime = 200 * time.Millisecond

func (f *benchFlags) parseOptions(cmd *cobra.Command) error {
	o, given := &f.options, cmd.Flags().Changed
	o.Cold = strings.EqualFold(f.cache, "cold")
	switch {
	case !o.Cold && !strings.EqualFold(f.cache, "warm"):
		return fmt.Errorf("unknown cache state %q: use warm or cold", f.cache)
	case f.workload != "" && len(f.request.Specs) > 0:
		return errors.New("problems cannot be named beside --workload: time them in separate runs")
	}
	if f.workload != "" && !given("time") {
		o.Time = workloadTime
	}
	o.BackToBack = f.workload != "" && !given("calls") && !o.Cold
	if given("fail-slower") {
		tolerance, err := compare.ParseTolerance(f.failSlower)
		if err != nil {
			return err
		}
		o.Tolerance = &tolerance
	}
	return o.Validate()
}

package bench

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/blastune/blastune/cmd/tune/internal/bench/peers"
	"github.com/blastune/blastune/internal/tuning/selection"
	"github.com/blastune/blastune/kernels"
)

// The implementations that can stand beside Blastune.
const (
	untuned      = "default"
	clblast      = "clblast"
	openblas     = "openblas"
	cublas       = "cublas"
	replay       = "replay"
	none         = "none"
	clblastTuned = "clblast-tuned"
	strict       = "strict"
	cublasTF32   = "cublas-tf32"
)

// besideSplitModes reports whether an implementation runs only on problems in a split math mode.
func besideSplitModes(name string) bool { return name == strict || name == cublasTF32 }

// Baselines lists the values of [Options.Against].
func Baselines() []string { return []string{untuned, clblast, openblas, cublas, replay, none} }

// Options configure a run.
type Options struct {
	// Against names the baselines. If it is empty, those that suit the device run.
	Against []string
	// Profiles holds paths of profiles, each of which runs alone as a baseline.
	Profiles []string
	// CLBlastParameters, if any, add a tuned CLBlast.
	CLBlastParameters []peers.Parameters
	// CLBlast, OpenBLAS and CUBLAS are the libraries' paths, or empty to search.
	CLBlast, OpenBLAS, CUBLAS string
	// Time is how long each problem is sampled, for all implementations together.
	Time time.Duration
	// Cold flushes the caches before each sample.
	Cold bool
	// Calls is the number of calls that a sample starts before it waits.
	Calls int
	// BackToBack replaces Calls, for each problem, by as many calls as fill [burstTime].
	BackToBack bool
	// Counts says how often a workload calls each problem. It is nil without a workload.
	Counts map[kernels.Problem]float64
	// Tolerance, if set, fails the run where Blastune takes longer than a baseline by
	// more than this fraction.
	Tolerance *float64
	// Command is stored with the run.
	Command []string
}

const maxCalls = 10_000

// Validate reports a mistake in the options.
func (o *Options) Validate() error {
	for _, name := range o.baselinesAsTyped() {
		if !slices.Contains(Baselines(), name) {
			return fmt.Errorf("cannot compare against %q: use some of %s", name, strings.Join(Baselines(), ", "))
		}
	}
	switch {
	case o.Time <= 0:
		return errors.New("--time must be positive, such as 1s")
	case o.Calls < 1 || o.Calls > maxCalls:
		return fmt.Errorf("--calls must be from 1 to %d", maxCalls)
	case o.Cold && o.Calls > 1:
		return errors.New("only the first of several calls would find the caches cold: leave out --calls or --cache cold")
	case o.Tolerance != nil && slices.Equal(o.baselinesAsTyped(), []string{none}) && len(o.Profiles) == 0:
		return errors.New("--fail-slower has nothing to compare with: name a baseline with --against or --profile")
	}
	return nil
}

func (o *Options) baselinesAsTyped() []string {
	names := make([]string, len(o.Against))
	for i, name := range o.Against {
		names[i] = strings.ToLower(strings.TrimSpace(name))
	}
	return selection.Distinct(names)
}

// baselines lists what runs beside Blastune, but for profiles.
func (o *Options) baselines(device kernels.Device, problems []kernels.Problem) []string {
	names := o.baselinesAsTyped()
	switch {
	case len(names) == 0 && device.CPU:
		names = []string{untuned, clblast, openblas}
	case len(names) == 0:
		names = []string{untuned, clblast, cublas}
	}
	if slices.ContainsFunc(problems, func(p kernels.Problem) bool { return p.Math != kernels.Strict }) {
		if names = slices.Insert(names, 0, strict); slices.Contains(names, cublas) {
			names = append(names, cublasTF32)
		}
	}
	if len(o.CLBlastParameters) > 0 {
		names = append(names, clblastTuned)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == none })
}

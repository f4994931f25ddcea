package report

import (
	"maps"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/blastune/blastune/internal/analysis/study"
	"github.com/blastune/blastune/internal/formats/benchmark"
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/params"
	"github.com/blastune/blastune/results"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func gpu(name string) kernels.Device {
	return kernels.Device{
		Identity:     kernels.Identity{Platform: "Made up", Name: name, Driver: "1.0", ComputeUnits: 40},
		MaxWorkGroup: 1024, LocalMemory: 48 << 10, GlobalMemory: 64 << 30, MaxBuffer: 16 << 30, VectorSize: 4, FP64: true,
	}
}

var madeUpLimits = benchmark.Limits{Bandwidth: 900e9, F32: 20e12, F64: 10e12}

// problems gives count problems, of four routines in two precisions.
func problems(count int) (list []kernels.Problem) {
	for i := range count {
		n := 256<<(i/8%5) + i/40*8
		p := []kernels.Problem{
			{Op: kernels.Gemm, Shape: kernels.MNK(n, n, n)}, {Op: kernels.Gemv, Shape: kernels.MN(2*n, 2*n)},
			{Op: kernels.Axpy, Shape: kernels.N(4 * n * n)}, {Op: kernels.Dot, Shape: kernels.N(4 * n * n)},
		}[i%4]
		p.Precision = []kernels.Precision{kernels.F32, kernels.F64}[i/4%2]
		list = append(list, p)
	}
	return list
}

func around(s float64) results.Timing {
	return results.Timing{Median: s, Low: s * 0.99, High: s * 1.01, Samples: []float64{s * 0.99, s * 0.995, s, s, s * 1.005, s * 1.01}}
}

// wander gives each parameter in turn a random value, where the space allows it.
func wander(space params.Space, from params.Config, random *rand.Rand) params.Config {
	config := maps.Clone(from)
	for _, p := range space.Params {
		if config[p.Name] = p.Values[random.IntN(len(p.Values))]; !space.Allows(config) {
			config[p.Name] = from[p.Name]
		}
	}
	return config
}

// madeUpRun has real families' variants with made-up times. Every 17th trial fails.
func madeUpRun(d kernels.Device, list []kernels.Problem, trialsEach int) *results.Run {
	run := &results.Run{Header: results.Header{
		ID: d.Name, Tool: "blastune test", Started: time.Unix(1.8e9, 0), Command: []string{"tune", "run"}, Device: d, Strategy: "random", Budget: 300, Problems: list,
	}}
	random := rand.New(rand.NewPCG(uint64(len(d.Name)), 1))
	for _, p := range list {
		f := registry.For(d, p, family.Fallback)[0]
		space := f.Space(d, p)
		run.Spaces = append(run.Spaces, results.Space{Problem: p, Family: f.Name, Version: f.Version, Params: space.Params, Examined: 1000})
		outcome, config := results.Outcome{Problem: p}, f.Starts(d, p)[0]
		for i := range trialsEach {
			if i > 0 {
				config = wander(space, config, random)
			}
			s := (madeUpLimits.Floor(p) + 4e-6) * (1 + random.Float64()/10)
			for k, param := range space.Params {
				s *= 1 + math.Abs(math.Log2(float64(config[param.Name]+1)/float64(param.Values[len(param.Values)/2]+1)))/float64(2+3*k*k)
			}
			trial := results.Trial{Problem: p, Variant: f.Variant(config), Status: results.OK, Time: around(s), Elapsed: 300 * float64(i+1) / float64(trialsEach)}
			if i%17 == 16 {
				trial.Status, trial.Time, trial.Message = study.Causes()[i/17%5], results.Timing{}, "made-up failure"
			} else if i == 0 || s < outcome.Tuned.Time.Median {
				outcome.Tuned = results.Measured{Variant: trial.Variant, Time: trial.Time}
			}
			if run.Trials = append(run.Trials, trial); i == 0 {
				outcome.Default = outcome.Tuned
			}
		}
		gain := outcome.Default.Time.Median / outcome.Tuned.Time.Median
		outcome.Gain = results.Gain{Ratio: gain, Low: gain * 0.98, High: gain * 1.02}
		run.Outcomes = append(run.Outcomes, outcome)
	}
	run.End = &results.End{Elapsed: 300, Noise: 0.012}
	return run
}

// madeUpBench has the peers take 0.8, 1 and 1.5 times the tuned time, in turn.
func madeUpBench(run *results.Run, peers ...string) *benchmark.Run {
	b := &benchmark.Run{Started: run.Started, Command: []string{"tune", "bench"}, Device: run.Device, Limits: madeUpLimits}
	for _, peer := range peers {
		b.Impls = append(b.Impls, benchmark.Impl{Name: peer, Detail: peer + " 1.0"})
	}
	for i, o := range run.Outcomes {
		s := o.Tuned.Time.Median
		b.Results = append(b.Results, benchmark.Result{Problem: o.Problem, Impl: benchmark.Blastune, Seconds: s, Low: s * 0.99, High: s * 1.01, Variant: "v (user profile)"})
		for k, peer := range peers {
			r := []float64{0.8, 1, 1.5}[(i+k)%3]
			b.Results = append(b.Results, benchmark.Result{
				Problem: o.Problem, Impl: peer, Seconds: s * r, Low: s * r * 0.99, High: s * r * 1.01, Speedup: benchmark.Ratio{Ratio: r, Low: r * 0.98, High: r * 1.02, Tie: r == 1},
			})
		}
	}
	return b
}

func benchmarked(run *results.Run, peers ...string) *Report {
	return of(&study.Inputs{Runs: []*results.Run{run}, Benches: []*benchmark.Run{madeUpBench(run, peers...)}}, "")
}

func page(t testing.TB, r *Report) string {
	t.Helper()
	var out strings.Builder
	check(t, r.WriteHTML(&out))
	return out.String()
}

// wantInOrder looks for each part after the one before.
func wantInOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		_, rest, found := strings.Cut(text, part)
		if !found {
			t.Errorf("%q is missing, or out of order", part)
			continue
		}
		text = rest
	}
}

package bench

import (
	"strings"
	"testing"

	"github.com/blastune/blastune/internal/formats/benchmark"
)

// runOf gives a run in which Blastune takes 1 s at each of the baseline's problems.
func runOf(baseline ...benchmark.Result) *benchmark.Run {
	run := &benchmark.Run{Impls: []benchmark.Impl{{Name: benchmark.Blastune}, {Name: untuned}}}
	for _, r := range baseline {
		r.Problem, r.Impl, r.Speedup.Ratio = axpy, untuned, r.Seconds
		run.Results = append(run.Results, benchmark.Result{Problem: axpy, Impl: benchmark.Blastune, Seconds: 1, Variant: "axpy Unroll=2 (user profile, tuned at 9)"}, r)
	}
	return run
}

func TestASummaryWeighsByCalls(t *testing.T) {
	run := runOf(benchmark.Result{Seconds: 0.5, Count: 8}, benchmark.Result{Seconds: 1, Count: 1}, benchmark.Result{Seconds: 16, Count: 1}, benchmark.Result{Count: 5})
	const want = "blastune over default: geometric mean 2.00× (3 of 4), median 1.00×, worst 0.50×, weighted by calls 2.10×"
	if got := summarize(run)[0].String(); got != want {
		t.Errorf("got %s", got)
	}
}

func TestTheGate(t *testing.T) {
	for name, c := range map[string]struct {
		baseline benchmark.Result
		want     string
	}{
		"slower":           {benchmark.Result{Seconds: 0.8, Variant: "axpy Unroll=4 (default)"}, "axpy f32 4099 (+25.0% on default)"},
		"within the limit": {benchmark.Result{Seconds: 0.96}, ""},
		"a tie":            {benchmark.Result{Seconds: 0.8, Speedup: benchmark.Ratio{Tie: true}}, ""},
		"the same variant": {benchmark.Result{Seconds: 0.8, Variant: "axpy Unroll=2 (default)"}, ""},
		"no time":          {benchmark.Result{}, "compared nothing"},
	} {
		if err := checkSlower(runOf(c.baseline), 0.05); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}

package bench

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/formats/benchmark"
	"github.com/blastune/blastune/kernels"
)

// timed gives an outcome whose rounds lie within 1% of a time.
func timed(impl string, p kernels.Problem, seconds float64) Outcome {
	o := Outcome{Result: benchmark.Result{Problem: p, Impl: impl, Seconds: seconds, Low: 0.99 * seconds, High: 1.01 * seconds, NetSeconds: seconds - 5e-4}}
	for i := range 7 {
		o.rounds = append(o.rounds, seconds*(1+float64(i-3)/300))
	}
	return o
}

func TestComparison(t *testing.T) {
	steady, drifting := []float64{1, 1, 1, 1, 1, 1, 1}, []float64{1, 1, 1, 2, 2, 2, 2}
	for name, c := range map[string]struct {
		ours, theirs []float64
		want         benchmark.Ratio
	}{
		"slower":          {steady, []float64{0.7, 0.8, 0.9, 0.8, 0.8, 0.8, 0.8}, benchmark.Ratio{Ratio: 0.8, Low: 0.7, High: 0.9}},
		"noise":           {steady, []float64{0.9, 1.1, 1.2, 1.1, 1.1, 0.9, 1.1}, benchmark.Ratio{Ratio: 1.1, Low: 0.9, High: 1.2, Tie: true}},
		"drift":           {drifting, []float64{1.05, 1.05, 1.05, 2.1, 2.1, 2.1, 2.1}, benchmark.Ratio{Ratio: 1.05, Low: 1.05, High: 1.05}},
		"few and clear":   {drifting, []float64{9, 9, 9, 18}, benchmark.Ratio{Ratio: 9, Low: 9, High: 9}},
		"few and unclear": {drifting, []float64{1.5, 1.5, 1.5, 3}, benchmark.Ratio{Ratio: 1.5, Low: 1.5, High: 1.5, Tie: true}},
		"failed":          {steady, nil, benchmark.Ratio{}},
		"unresolved":      {[]float64{0, 1, 1, 1, 1, 1}, steady, benchmark.Ratio{}},
	} {
		o := Outcome{rounds: c.theirs}
		if o.compareWith(Outcome{rounds: c.ours}); o.Speedup != c.want {
			t.Errorf("%s: got %+v, want %+v", name, o.Speedup, c.want)
		}
	}
	o := timed("baseline", kernels.Problem{}, 3e-3)
	if o.compareWith(timed(benchmark.Blastune, kernels.Problem{}, 1e-3)); math.Abs(o.NetSpeedup-5) > 1e-9 {
		t.Errorf("the net ratio is %v, want 5", o.NetSpeedup)
	}
}

// printed shows two problems on which one baseline is 2 and 8 times slower, and another fails once.
func printed(t *testing.T, format string) (stdout, stderr string) {
	var out, errs strings.Builder
	printer, err := NewPrinter(format, &out, &errs)
	cltest.Check(t, err)
	const odd = "profile:a b/\x1b[31m"
	run := &benchmark.Run{Impls: []benchmark.Impl{{Name: benchmark.Blastune}, {Name: clblast}, {Name: cublas, Missing: "no driver"}, {Name: odd}}}
	printer.Begin(run)
	for i, factor := range []float64{2, 8} {
		p := kernels.Problem{Op: kernels.Gemm, Precision: kernels.F32, Shape: kernels.MNK(100, 100, 100+i), Form: kernels.TransB}
		outcomes := []Outcome{timed(benchmark.Blastune, p, 1e-3), timed(clblast, p, factor*1e-3), timed(odd, p, 1e-3)}
		outcomes[0].EventSeconds, outcomes[0].ProfileSeconds = 0.9e-3, 0.927e-3
		if i == 1 {
			outcomes[2] = Outcome{Result: benchmark.Result{Problem: p, Impl: odd, Failure: "wrong result"}}
		}
		outcomes[1].compareWith(outcomes[0])
		outcomes[2].compareWith(outcomes[0])
		for _, o := range outcomes {
			run.Results = append(run.Results, o.Result)
		}
		printer.Problem(outcomes)
	}
	printer.End(run)
	cltest.Check(t, printer.Close())
	if strings.Contains(out.String()+errs.String(), "\x1b") {
		t.Errorf("%s lets a name steer the terminal", format)
	}
	return strings.Join(strings.Fields(out.String()), " "), errs.String()
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in\n%s", part, text)
		}
	}
}

func TestFormats(t *testing.T) {
	out, _ := printed(t, "table")
	wantAll(t, out, "cublas - missing: no driver", "clblast 2.00 ms 1.0% 1.00 GFLOP/s", "1.00× tie", ": wrong result",
		"by events: 900 µs, which is 0.97 times the 927 µs in its profile", "geometric mean 4.00× 1.00× (1 of 2)")

	out, errs := printed(t, "go")
	wantAll(t, out, "BenchmarkGemm/precision=f32/shape=100x100x100/form=NT/impl=clblast 1 2000000.0 ns/op 60.00 MB/s 1 GFLOP/s", "impl=profile:a_b__[31m 1")
	wantAll(t, errs, "cublas is missing: no driver", "wrong result")
	if got := strings.Count(out, "Benchmark"); got != 5*7 {
		t.Errorf("got %d lines, want one for each round", got)
	}

	out, errs = printed(t, "json")
	wantAll(t, out, `"op": "gemm", "precision": "f32", "shape": "100x100x101", "form": "NT", "impl": "clblast", "seconds": 0.008,`)
	wantAll(t, errs, "cublas is missing: no driver", "wrong result")
	if got := strings.Count(out, `"impl"`); got != 5 {
		t.Errorf("got %d elements, want those that have a time", got)
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.ErrUnsupported }

func TestAFailedWriteIsReported(t *testing.T) {
	for _, format := range Formats() {
		printer, err := NewPrinter(format, fullDisk{}, fullDisk{})
		cltest.Check(t, err)
		if printer.Begin(&benchmark.Run{}); printer.Close() == nil {
			t.Errorf("%s hid the failure", format)
		}
	}
}

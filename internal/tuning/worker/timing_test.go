package worker

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/internal/tuning/oracle"
	"github.com/blastune/blastune/internal/tuning/sampling"
	"github.com/blastune/blastune/kernels"
)

func TestAHopelessVariantGetsOneLaunch(t *testing.T) {
	s := open(t, Options{})
	best := slices.Min(expect(t, OK)(s.Trial(t.Context(), job(right))).Samples)
	hopeless := job(slow)
	hopeless.Best = best
	if r := expect(t, Slow)(s.Trial(t.Context(), hopeless)); len(r.Samples) != 1 || r.Seconds < hopelessRatio*best {
		t.Errorf("beside a best of %g: %+v", best, r)
	}
}

// Both other passes do twenty times the work of the right one, so no load hides them.
func TestEveryPassIsTimed(t *testing.T) {
	for _, o := range []Options{{}, {Queues: 2, OutOfOrder: true}} {
		one, three := job(right), job(twoPasses)
		three.Queue = max(o.Queues-1, 0)
		results, err := open(t, o).Rounds(t.Context(), []Job{one, three}, 200*time.Millisecond, false)
		cltest.Check(t, err)
		a, b := expect(t, OK)(results[0], nil), expect(t, OK)(results[1], nil)
		if len(a.Samples) != len(b.Samples) || slices.Min(b.Samples) < 2*slices.Min(a.Samples) {
			t.Errorf("%+v: one pass takes %v and three take %v", o, a.Samples, b.Samples)
		}
	}
}

// onEngine readies a job in this process, as a benchmark would.
func onEngine(tb testing.TB, device *cl.Device, j Job) (enqueue func(engine.Sync) error) {
	e, err := engine.New(cltest.QueueOn(tb, cltest.Own(cl.NewContext(device))(tb), 0, cl.Profiling), engine.Options{
		Scratch: plan.DefaultScratch,
		Choose:  func(kernels.Device, kernels.Problem) []kernels.Variant { return []kernels.Variant{j.Variant} },
	})
	cltest.Check(tb, err)
	tb.Cleanup(func() { cltest.Check(tb, e.Close()) })
	call := cltest.Own(oracle.NewResident(e, oracle.Plain(j.Problem, oracle.Mantissas)))(tb).Repeatable()
	prepared, err := e.Choose(e.Request(&call))
	cltest.Check(tb, err)
	return func(s engine.Sync) error { return e.Run(prepared, &call, s) }
}

func TestColdTrials(t *testing.T) {
	if r := expect(t, OK)(open(t, Options{Cold: true}).Trial(t.Context(), job(right))); r.Seconds <= 0 {
		t.Errorf("%+v", r)
	}
}

// BenchmarkAgreement reports a session's time as a ratio to that of a plain loop
// over events in this process, and its cold time as a ratio to its warm one.
func BenchmarkAgreement(b *testing.B) {
	var sessions [2]*Session
	for i := range sessions {
		s, err := Open(b.Context(), Options{Device: cltest.Index(b), Cold: i == 1})
		cltest.Check(b, err)
		defer s.Close()
		sessions[i] = s
	}
	edge := map[bool]int{true: 512, false: 4096}[sessions[0].Device().CPU]
	for _, p := range []kernels.Problem{axpy(1 << 20), axpy(min(32*edge*edge, 1<<26)), {Op: kernels.Gemm, Precision: kernels.F32, Shape: kernels.MNK(edge, edge, edge)}} {
		b.Run(p.String(), func(b *testing.B) {
			enqueue := onEngine(b, cltest.Device(b), Job{Problem: p})
			var loop []float64
			var trials [2][]float64
			for b.Loop() {
				for i, s := range sessions {
					r, err := s.Trial(b.Context(), Job{Problem: p})
					cltest.Check(b, err)
					trials[i] = append(trials[i], r.Seconds)
				}
				for start := time.Now(); time.Since(start) < 150*time.Millisecond; {
					var first, done cl.Event
					cltest.Check(b, errors.Join(enqueue(engine.Sync{First: &first, Done: &done}), done.Wait()))
					from, errFrom := first.Times()
					to, errTo := done.Times()
					cltest.Check(b, errors.Join(errFrom, errTo, first.Release(), done.Release()))
					loop = append(loop, (to.End - from.Start).Seconds())
				}
			}
			warm := sampling.Median(trials[0]).Value
			b.ReportMetric(warm/sampling.Median(loop).Value, "trial/loop")
			b.ReportMetric(sampling.Median(trials[1]).Value/warm, "cold/warm")
		})
	}
}

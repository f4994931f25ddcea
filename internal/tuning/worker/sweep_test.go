package worker

import (
	"strings"
	"testing"
	"time"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/kernel/familytest"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/kernels"
)

func at(n int, j Job) Job {
	j.Problem = axpy(n)
	return j
}

func TestASweepKeepsTheResultsBeforeAFault(t *testing.T) {
	s := open(t, Options{})
	for fault, status := range map[int]Status{crashes: Crashed, wrong: Wrong} {
		results, err := s.Sweep(t.Context(), []Job{job(right), job(malformed), at(100, job(twoPasses)), job(fault), job(right)}, time.Hour, 0)
		if cltest.Check(t, err); len(results) != 4 {
			t.Fatalf("got %+v", results)
		}
		for i, want := range []Status{OK, BuildFailed, OK, status} {
			expect(t, want)(results[i], nil)
		}
		// The first variant brings the program; the next of that program only other arguments.
		if results[0].Cases != 2 || results[2].Cases != 1 || results[2].Launches != 3 {
			t.Errorf("got %+v", results)
		}
	}
}

func TestASweepScreensAVariantOnceAndStopsWithItsBudget(t *testing.T) {
	s, jobs := open(t, Options{Cold: true}), []Job{job(right), at(2*large, job(right))}
	if results, err := s.Sweep(t.Context(), jobs, 0, 0); err != nil || len(results) != 1 {
		t.Fatalf("got %+v, %v", results, err)
	}
	results, err := s.Sweep(t.Context(), jobs, time.Hour, 0)
	if err != nil || len(results) != 2 || results[0].Cases+results[1].Cases != 0 || results[1].Seconds <= 0 {
		t.Errorf("got %+v, %v", results, err)
	}
}

func TestBackgroundChecksFindTheirOwnFaults(t *testing.T) {
	s := open(t, Options{Compilers: 2})
	want := map[*Task]Status{
		{Step: CheckAwkward, Job: job(wrongAt33)}: Wrong, {Step: CheckOwnShape, Job: job(wrongAt33)}: OK,
		{Step: CheckAwkward, Job: job(wrongWhenLarge)}: OK, {Step: CheckOwnShape, Job: job(wrongWhenLarge)}: Wrong,
	}
	for task := range want {
		s.Submit(task)
	}
	for len(want) > 0 {
		for _, task := range s.Collect(t.Context(), time.Minute) {
			expect(t, want[task])(task.Result, task.Err)
			delete(want, task)
		}
	}
}

func TestAMixTimesEveryCallOfAPass(t *testing.T) {
	s := open(t, Options{})
	results, err := s.Mix(t.Context(), []Job{job(right), job(twoPasses), at(100, job(right))}, [][]int{{0, 2}, {1, 2, 1, 1}}, 0)
	if err != nil || len(results) != 2 || results[1].Low < 2*results[0].Low {
		t.Errorf("got %+v, %v", results, err)
	}
	if results, err := s.Mix(t.Context(), []Job{job(right), job(wrong)}, [][]int{{0, 1}}, 0); err != nil || results != nil {
		t.Errorf("with a wrong variant: %+v, %v", results, err)
	}
}

func TestColdCallsTakeOtherBytesUntilThePoolIsUsedUp(t *testing.T) {
	device, _ := cltest.PoCL(t)
	e, err := engine.New(cltest.QueueOn(t, cltest.Own(cl.NewContext(device))(t), 0, 0), engine.Options{})
	cltest.Check(t, err)
	defer e.Close()
	const cycle = 8 << 20
	p := pool{engine: e, room: 2 * cycle, arenas: map[arenaKind]*arena{}}
	request := plan.Dense(kernels.Problem{Op: kernels.Gemm, Precision: kernels.F32, Shape: kernels.MNK(32, 64, 128)})
	cltest.Check(t, p.reserve([]plan.Request{request}, true, func() {}))
	call := p.view(request)
	first, passed := call.Operands[1], 0.0
	for again := false; !again; again = call.Operands[1] == first {
		a, b := call.Operands[0], call.Operands[1]
		if b.Offset < a.Offset+32*128 || (b.Offset+128*64)*4 > b.Buffer.Size() || call.Operands[2].Buffer == b.Buffer {
			t.Fatalf("the operands overlap or overrun: %+v", call.Operands)
		}
		p.advance(&call)
		passed += request.Bytes()
	}
	if passed < 0.99*cycle {
		t.Errorf("B came again after %.0f bytes", passed)
	}
}

func TestMemoryBoundsTheWorkersAndTheProblems(t *testing.T) {
	if n := compilersFor(familytest.AVX512, 1<<30); n != 1 {
		t.Errorf("%d compilers in 1 GiB", n)
	}
	s := open(t, Options{Memory: 1 << 30})
	cltest.Check(t, s.Fits(axpy(1<<24)))
	if err := s.Fits(axpy(1 << 26)); err == nil || !strings.Contains(err.Error(), "512 MiB are free") {
		t.Errorf("got %v", err)
	}
}

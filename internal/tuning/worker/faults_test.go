package worker

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/kernels"
)

func TestAFaultyVariantIsRecordedAndTheSessionGoesOn(t *testing.T) {
	s := open(t, Options{Compilers: 1})
	unlisted := job(99)
	for _, test := range []struct {
		job     Job
		status  Status
		message string
	}{
		{job(crashes), Crashed, "the worker died while running"},
		{job(wrong), Wrong, "y[40008] is"},
		{job(wrongWhenLarge), Wrong, "y[65535] is"},
		{job(trustsScratch), Wrong, "y[0] is NaN"},
		{job(malformed), BuildFailed, "missing_name"},
		{job(hugeGroup), LaunchFailed, "work-groups of 1048576"},
		{unlisted, Invalid, "Fault is 99"},
	} {
		for _, ahead := range []bool{false, true} {
			if ahead {
				s.CompileAhead(Compile, test.job)
			}
			r := expect(t, test.status)(s.Trial(t.Context(), test.job))
			if !strings.Contains(r.Message, test.message) || r.Variant.String() != test.job.Variant.String() {
				t.Errorf("%s, compiled ahead %v: %+v lacks %q", test.job.Variant, ahead, r, test.message)
			}
		}
	}
	r := expect(t, OK)(s.Trial(t.Context(), job(right)))
	if r.Cases != 3 || len(r.Samples) < 3 || !(0 < r.Low && r.Low <= r.Seconds && r.Seconds <= r.High) || r.RelativeError == 0 {
		t.Errorf("a right variant: %+v", r)
	}
}

// warmDriver has the driver compile the test's program, which a short time-out would not allow.
func warmDriver(t *testing.T) {
	expect(t, OK)(open(t, Options{}).Trial(t.Context(), job(twoPasses)))
}

func TestAHangingVariantTimesOut(t *testing.T) {
	warmDriver(t)
	s := open(t, Options{Timeout: 2 * time.Second})
	hung := s.worker.process
	if r := expect(t, TimedOut)(s.Trial(t.Context(), job(hangs))); !strings.Contains(r.Message, "of running") || hung.alive() {
		t.Errorf("%q; the worker is alive: %v", r.Message, hung.alive())
	}
	expect(t, OK)(s.Trial(t.Context(), job(right)))
}

func TestAVariantThatIsWrongElsewhereFailsVerification(t *testing.T) {
	s := open(t, Options{})
	expect(t, OK)(s.Trial(t.Context(), job(wrongAt33)))
	if r := expect(t, Wrong)(s.Verify(t.Context(), job(wrongAt33))); !strings.Contains(r.Message, "axpy f32 33,") {
		t.Errorf("the message does not name the case: %s", r.Message)
	}
	alone := expect(t, OK)(s.Verify(t.Context(), job(right)))
	s.CompileAhead(CompileAwkward, job(right), job(wrongAt33))
	if ahead := expect(t, OK)(s.Verify(t.Context(), job(right))); alone.Cases < 30 || ahead.Cases != alone.Cases {
		t.Errorf("%d cases alone and %d with a compiler", alone.Cases, ahead.Cases)
	}
	expect(t, Wrong)(s.Verify(t.Context(), job(wrongAt33)))
}

func TestRoundsOutliveFaultyJobs(t *testing.T) {
	results, err := open(t, Options{}).Rounds(t.Context(), []Job{job(right), job(crashes), job(malformed), job(twoPasses), job(wrong)}, 0, false)
	cltest.Check(t, err)
	for i, want := range []Status{OK, Crashed, BuildFailed, OK, Wrong} {
		if r := expect(t, want)(results[i], nil); want == OK && len(r.Samples) != 6 {
			t.Errorf("job %d has %d samples", i, len(r.Samples))
		}
	}
}

func TestEndingAJobLeavesTheSessionUsable(t *testing.T) {
	s := open(t, Options{Compilers: 1})
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	if _, err := s.Trial(ctx, job(hangs)); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a trial past its deadline: %v", err)
	}
	// On a CPU no timing starts while a compiler is at work.
	s.CompileAhead(Compile, job(hangs), job(right))
	ctx, cancel = context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	if _, err := s.Trial(ctx, job(twoPasses)); !errors.Is(err, context.DeadlineExceeded) || s.Ready(job(right)) || s.worker.process != nil {
		t.Errorf("a trial beside a compiler: %v", err)
	}
	s.Discard()
	expect(t, OK)(s.Trial(t.Context(), job(right)))

	// A worker that dies between jobs is no variant's fault.
	cltest.Check(t, s.worker.process.cmd.Process.Kill())
	<-s.worker.process.exited
	expect(t, OK)(s.Trial(t.Context(), job(right)))

	time.AfterFunc(100*time.Millisecond, func() { _ = s.Close() })
	if _, err := s.Trial(t.Context(), job(hangs)); !errors.Is(err, ErrClosed) {
		t.Errorf("a trial during Close: %v", err)
	}
}

func TestJobsThatNoVariantCouldRunAreErrors(t *testing.T) {
	s := open(t, Options{})
	if _, err := s.Trial(t.Context(), Job{Problem: axpy(1 << 50)}); !errors.Is(err, kernels.ErrUnsupported) {
		t.Errorf("a problem that is too large: %v", err)
	}
	if _, err := s.Trial(t.Context(), Job{Problem: axpy(8), Queue: 1}); err == nil || !strings.Contains(err.Error(), "no queue 1") {
		t.Errorf("a queue that is not there: %v", err)
	}
	if _, err := s.Rounds(t.Context(), []Job{{Problem: axpy(8)}, {Problem: axpy(9)}}, 0, false); err == nil {
		t.Error("rounds of two problems succeeded")
	}
}

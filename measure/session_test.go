package measure

import (
	"errors"
	"os"
	"testing"

	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/kernels"
)

func TestMain(m *testing.M) {
	WorkerMain()
	os.Exit(m.Run())
}

// The faults of variants are tested in package worker.
func TestASessionTimesAndVerifiesTheDefault(t *testing.T) {
	_, device := cltest.PoCL(t)
	s, err := Open(t.Context(), Options{Device: device, Queues: 2, Compilers: 1})
	cltest.Check(t, err)
	job := Job{Problem: kernels.Problem{Op: kernels.Axpy, Precision: kernels.F32, Shape: kernels.N(1000)}, Queue: 1}
	s.Compile(job)
	trial, err := s.Trial(t.Context(), job, 0)
	if err != nil || trial.Status != OK || trial.Variant.Family == "" || trial.Low <= 0 || trial.Cases != 3 || !s.Ready(job) {
		t.Errorf("a trial: %+v, %v", trial, err)
	}
	s.CompileCases(job)
	s.Discard()
	if r, err := s.Verify(t.Context(), job); err != nil || r.Status != OK || r.Cases < 30 {
		t.Errorf("a verification: %+v, %v", r, err)
	}
	unknown := Job{Problem: job.Problem, Variant: kernels.Variant{Family: "unknown"}}
	if r, err := s.Rounds(t.Context(), []Job{job, unknown}, 0); err != nil || len(r[0].Samples) != 6 || r[1].Status != Invalid {
		t.Errorf("rounds: %+v, %v", r, err)
	}
	cltest.Check(t, s.Close())
	if _, err := s.Trial(t.Context(), job, 0); !errors.Is(err, ErrClosed) {
		t.Errorf("after Close: %v", err)
	}
}

package engine_test

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/internal/tuning/oracle"
	"github.com/blastune/blastune/kernels"
)

// slowSource is a gemm whose compile begins, and then lasts until the test lets it end.
type slowSource struct {
	begun, resume chan struct{}
	builds        atomic.Int32
}

// slowFirst gives family "first" such a source, and "second" a plain one.
func slowFirst() (_ *slowSource, resume func()) {
	s := &slowSource{begun: make(chan struct{}), resume: make(chan struct{})}
	fakeSources[0], fakeSources[1] = s, family.Literal(naiveGemm(0))
	return s, sync.OnceFunc(func() { close(s.resume) })
}

func (s *slowSource) Text() (string, error) {
	if s.builds.Add(1) == 1 {
		close(s.begun)
	}
	<-s.resume
	return naiveGemm(0), nil
}

// checkProduct runs a product with the plan that choose gives.
func checkProduct(t *testing.T, e *engine.Engine, choose func(plan.Request) (*engine.Prepared, error), p kernels.Problem) (name string) {
	t.Helper()
	_, err := oracle.Check(oracle.OnDevice(e.Queue(), func(c *engine.Call) error {
		prepared, err := choose(e.Request(c))
		cltest.Check(t, err)
		name = prepared.Variant.Family
		return e.Run(prepared, c, engine.Sync{})
	}), oracle.Plain(p, oracle.Integers))
	cltest.Check(t, err)
	return name
}

func TestOtherCallsRunDuringACompileAndEveryQueueGetsTheProgram(t *testing.T) {
	slow, resume := slowFirst()
	defer resume()
	q := onPoCL(t)
	o := engine.Options{Choose: preferFirst}
	e, other := newEngine(t, q, o), newEngine(t, cltest.QueueOn(t, q.Context(), 0, 0), o)
	var waiting sync.WaitGroup
	for _, each := range []*engine.Engine{e, other} {
		waiting.Go(func() {
			if p, err := each.Choose(plan.Dense(product(4, 4, 4))); err != nil || p.Variant.Family != "first" {
				t.Errorf("got %+v, %v", p, err)
			}
		})
	}
	<-slow.begun
	checkProduct(t, e, e.Choose, product(1, 5, 6))
	resume()
	waiting.Wait()

	cltest.Check(t, e.Close())
	if name := checkProduct(t, other, other.Choose, product(7, 5, 6)); name != "first" || slow.builds.Load() != 1 {
		t.Errorf("family %q serves, and was compiled %d times", name, slow.builds.Load())
	}
	cltest.Check(t, other.Close())
	if !cltest.Eventually(func() bool { return engine.OpenLibraries() == 0 }) {
		t.Error("a library stays open")
	}
}

func TestCloseDuringABackgroundCompileDoesNotWait(t *testing.T) {
	slow, resume := slowFirst()
	defer resume()
	q := onPoCL(t)
	e, other := newEngine(t, q, engine.Options{Choose: preferFirst}), newEngine(t, q, engine.Options{Choose: preferFirst})
	served(t, e.ChooseIfReady, product(3, 5, 6))
	<-slow.begun
	cltest.Check(t, e.Close())
	resume()
	if name := served(t, other.Compile, product(3, 5, 6)); name != "first" || slow.builds.Load() != 1 {
		t.Errorf("family %q serves, and was compiled %d times", name, slow.builds.Load())
	}
}

func TestAReadyVariantServesDuringACompile(t *testing.T) {
	slow, resume := slowFirst()
	defer resume()
	e := newEngine(t, onPoCL(t), engine.Options{Choose: preferFirst})
	// With nothing ready, it waits.
	checkProduct(t, e, e.ChooseOrStandIn, product(1, 5, 6))
	p := product(3, 5, 6)
	if ready := served(t, e.ChooseIfReady, p); ready != "" {
		t.Errorf("family %q is ready before its compile", ready)
	}
	<-slow.begun
	for range 2 {
		if name := checkProduct(t, e, e.ChooseOrStandIn, p); name != "second" {
			t.Errorf("family %q serves during the compile", name)
		}
	}
	resume()
	if name := served(t, e.Compile, p); name != "first" {
		t.Errorf("family %q was compiled", name)
	}
	if !cltest.Eventually(func() bool { return checkProduct(t, e, e.ChooseOrStandIn, p) == "first" }) {
		t.Error("the preferred variant never takes over")
	}
}

func TestCompileAllGoesOnAfterAFailureAndStopsWithItsContext(t *testing.T) {
	fakeSources[1] = family.Literal(naiveGemm(0))
	e := newEngine(t, onPoCL(t), engine.Options{Choose: preferFirst})
	good, huge := product(1, 2000, 3000), product(1, 1<<20, 1<<20)
	requests := []plan.Request{plan.Dense(huge), plan.Dense(good)}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	errs := map[int]error{}
	report := func(c engine.Compiled) { errs[c.Index] = c.Err }
	if err := e.CompileAll(ended, requests, report); !errors.Is(err, context.Canceled) || len(errs) > 0 {
		t.Errorf("got error %v, and the outcomes %v", err, errs)
	}
	if err := e.CompileAll(t.Context(), requests, report); err != nil || len(errs) != 2 || !errors.Is(errs[0], kernels.ErrUnsupported) || errs[1] != nil {
		t.Errorf("got error %v, and the outcomes %v", err, errs)
	}
	if ready := served(t, e.ChooseIfReady, product(1, 9, 9)); ready != "second" {
		t.Errorf("family %q is ready", ready)
	}
}

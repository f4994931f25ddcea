package bench

import (
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/blastune/blastune/cmd/tune/internal/bench/peers"
	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/formats/benchmark"
	"github.com/blastune/blastune/internal/tuning/oracle"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/profiles"
)

var axpy = kernels.Problem{Op: kernels.Axpy, Precision: kernels.F32, Shape: kernels.N(4099)}

func openSession(t *testing.T, o Options, problems ...kernels.Problem) *session {
	t.Helper()
	t.Setenv("BLASTUNE_HOME", t.TempDir())
	o.Time, o.Calls = time.Millisecond, max(o.Calls, 1)
	s := &session{Options: o}
	t.Cleanup(s.close)
	out, err := NewPrinter("table", io.Discard, t.Output())
	cltest.Check(t, err)
	cltest.Check(t, s.open(cltest.Index(t), problems, out))
	return s
}

func names(outcomes []Outcome) (list []string) {
	for _, o := range outcomes {
		list = append(list, o.Impl)
	}
	return list
}

// faulty is a library whose calls are passed through a fault.
type faulty struct {
	peers.Library
	fault func(start func() error) error
}

func (f faulty) Close() error { return nil }

func (f faulty) Bind(c peers.Call) (func() error, error) {
	start, err := f.Library.Bind(c)
	return func() error { return f.fault(start) }, err
}

func TestAFaultyPeerIsALine(t *testing.T) {
	s := openSession(t, Options{Against: []string{openblas, replay}, Calls: 3}, axpy)
	peer, calls := s.impls[1].library, 0
	s.add("idle", faulty{peer, func(func() error) error { return nil }})
	s.add("twice", faulty{peer, func(start func() error) error { return errors.Join(start(), start()) }})
	s.add("failing", faulty{peer, func(start func() error) error {
		if calls++; calls > 5 {
			return errors.New("device lost")
		}
		return start()
	}})
	outcomes, err := s.compare(t.Context(), axpy)
	cltest.Check(t, err)
	if want := []string{benchmark.Blastune, openblas, replay, "idle", "twice", "failing"}; !slices.Equal(names(outcomes), want) {
		t.Fatalf("got %v, want %v", names(outcomes), want)
	}
	for i, want := range []string{"", "", "", "wrong result", "wrong result", "device lost"} {
		o := outcomes[i]
		if (want == "") != (o.Seconds > 0) || (want == "") != (o.Failure == "") || !strings.Contains(o.Failure, want) {
			t.Errorf("%s: got %v s and %q, want %q", o.Impl, o.Seconds, o.Failure, want)
		}
	}
	if o := outcomes[0]; o.EventSeconds <= 0 || o.Error <= 0 || o.Error > 1e-6 || o.Roofline <= 0 || o.emptySeconds <= 0 {
		t.Errorf("a figure is missing from %+v", o)
	}
}

func TestEachProfileRunsAlone(t *testing.T) {
	plain := openSession(t, Options{Against: []string{none}})
	outcomes, err := plain.compare(t.Context(), axpy)
	cltest.Check(t, err)
	variant := plain.impls[0].ours().choice.Variant
	write := func(entries ...profiles.Entry) string {
		path := filepath.Join(t.TempDir(), "profile.json")
		cltest.Check(t, profiles.Update(path, &profiles.Profile{Device: plain.run.Device.Identity, Entries: entries}))
		return path
	}
	tuned := write(profiles.Entry{Key: profiles.Key{Problem: axpy}, Variant: variant, Seconds: 0.25})
	other := profiles.Entry{Key: profiles.Key{Problem: axpy}, Variant: variant, Seconds: 1}
	other.Precision = kernels.C64
	t.Setenv("BLASTUNE_PROFILE", tuned)
	s := openSession(t, Options{Against: []string{untuned}, Profiles: []string{write(other), tuned}, Cold: true})
	if len(outcomes) != 1 {
		t.Errorf("against none: %v", names(outcomes))
	}
	outcomes, err = s.compare(t.Context(), axpy)
	cltest.Check(t, err)
	for i, want := range []string{"environment profile", "(default)", "(default)", "program profile"} {
		o := outcomes[i]
		if !strings.Contains(o.Variant, want) || (o.ProfileSeconds == 0.25) != strings.Contains(want, "profile") {
			t.Errorf("%s ran %s, tuned to %v s; want %s", o.Impl, o.Variant, o.ProfileSeconds, want)
		}
	}
}

func TestAnotherDevicesProfileIsAMissingBaseline(t *testing.T) {
	path := filepath.Join(t.TempDir(), "other.json")
	entry := profiles.Entry{Key: profiles.Key{Problem: axpy}, Variant: kernels.Variant{Family: "map"}, Seconds: 1}
	cltest.Check(t, profiles.Update(path, &profiles.Profile{Device: kernels.Identity{Platform: "another", Name: "device"}, Entries: []profiles.Entry{entry}}))
	s := openSession(t, Options{Against: []string{none}, Profiles: []string{path}})
	outcomes, err := s.compare(t.Context(), axpy)
	cltest.Check(t, err)
	if last := s.run.Impls[len(s.run.Impls)-1]; len(outcomes) != 1 || !strings.Contains(last.Missing, "no profile for this device") {
		t.Errorf("timed %v, and the baseline is %+v", names(outcomes), last)
	}
}

// The check fails unless a view is the operand that the oracle and the peers see.
func TestViewsMatchTheProblem(t *testing.T) {
	problems, err := (&Request{Specs: viewSpecs}).Problems(gpu)
	cltest.Check(t, err)
	s := openSession(t, Options{Against: []string{openblas}})
	s.impls = s.impls[:2:2]
	for _, p := range problems {
		outcomes, err := s.compare(t.Context(), p)
		cltest.Check(t, err)
		if outcomes[0].Failure != "" || strings.Contains(outcomes[1].Failure, oracle.ErrWrong.Error()) {
			t.Errorf("%s: %q, %q", p, outcomes[0].Failure, outcomes[1].Failure)
		}
	}
}

var viewSpecs = []string{
	"gemm:c64:5x6x7:CT:batch=3", "gemm:f16:5x6x7:NT", "gbmv:c128:9x6x2:C", "dot:c64:5:R", "nrm2:c64:5", "iamax:5",
	"tpmv:5:T+upper+unit", "her2:c64:5:R+lower", "trmv:5:T+lower",
}

func TestAPeerMayNameAnyOfEqualElements(t *testing.T) {
	data, err := oracle.NewShared(kernels.Problem{Op: kernels.Iamax, Precision: kernels.F32, Shape: kernels.N(9)})
	cltest.Check(t, err)
	x := &data.Operands[0]
	x.Set(0, 2, 0, -7)
	x.Set(0, 6, 0, 7)
	for index, want := range map[int]int{2: 2, 6: 2, 7: 7, 9: 9, -1: -1} {
		if got := firstOfEquals(x, index); got != want {
			t.Errorf("%d: got %d, want %d", index, got, want)
		}
	}
}

func TestEveryRoutineHasACall(t *testing.T) {
	s := openSession(t, Options{Against: []string{none}})
	problems, err := (&Request{Specs: []string{"all:f16,f32,f64,c64,c128"}, Sweep: "8..8"}).Problems(gpu)
	cltest.Check(t, err)
	for _, p := range problems {
		data, err := oracle.NewShared(p)
		cltest.Check(t, err)
		o, err := upload(s.memory, data)
		cltest.Check(t, err)
		if _, err := s.impls[0].library.Bind(o.Call); err != nil {
			t.Errorf("%s: %v", p, err)
		}
		cltest.Check(t, o.release())
	}
}

func TestOurOwnFailureFailsTheRun(t *testing.T) {
	s := openSession(t, Options{Against: []string{openblas}})
	cltest.Check(t, s.impls[0].ours().handle.Close())
	outcomes, err := s.compare(t.Context(), axpy)
	if err == nil || len(outcomes) != 2 || outcomes[0].Failure == "" || outcomes[1].Seconds <= 0 || outcomes[1].Speedup.Ratio != 0 {
		t.Errorf("got %v and %+v", err, outcomes)
	}
}

func TestSplitTF32StandsBesideStrict(t *testing.T) {
	problems := []kernels.Problem{axpy, {Math: kernels.SplitTF32}}
	o := Options{CLBlastParameters: make([]peers.Parameters, 1)}
	if got, want := o.baselines(gpu, problems), []string{strict, untuned, clblast, cublas, cublasTF32, clblastTuned}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

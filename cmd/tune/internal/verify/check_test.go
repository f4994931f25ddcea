package verify

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/internal/tuning/selection"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/measure"
	"github.com/blastune/blastune/params"
	"github.com/blastune/blastune/profiles"
)

// idle is an axpy that does nothing.
var idle = family.Define(family.Spec[struct{}]{
	Name: "idle", Version: 1, Op: kernels.Axpy,
	Fit:    func(family.Target) family.Fit { return family.Fallback },
	Starts: func(family.Target) []struct{} { return nil },
	Plan:   func(kernels.Device, plan.Request, struct{}) (plan.Plan, error) { return plan.Plan{}, nil },
})

func TestMain(m *testing.M) {
	registry.Register(idle)
	measure.WorkerMain()
	os.Exit(m.Run())
}

func axpy(precision kernels.Precision, n int) kernels.Problem {
	return kernels.Problem{Op: kernels.Axpy, Precision: precision, Shape: kernels.N(n)}
}

func request(t *testing.T, flags selection.Flags) Request {
	t.Helper()
	t.Setenv("BLASTUNE_HOME", t.TempDir())
	t.Setenv("BLASTUNE_PROFILE", "")
	r, err := NewRequest(selection.Device{Index: cltest.Index(t), Device: engine.Describe(cltest.Device(t))}, flags, nil)
	cltest.Check(t, err)
	return r
}

func TestEveryEntryIsCheckedAndAWrongOneFails(t *testing.T) {
	r := request(t, selection.Flags{Ops: []string{"axpy"}, Precisions: []string{"f32"}})
	entry := func(p kernels.Problem, v kernels.Variant) profiles.Entry {
		return profiles.Entry{Key: profiles.Key{Problem: p}, Variant: v, Seconds: 1}
	}
	wrong, right := idle.Variant(params.Config{}), axpy(kernels.F32, 1<<23)
	path := filepath.Join(t.TempDir(), "profile.json")
	cltest.Check(t, profiles.Update(path, &profiles.Profile{Device: r.device.Identity, Entries: []profiles.Entry{
		entry(right, registry.Defaults(r.device.Device, right)[0]),
		entry(axpy(kernels.F32, 5), wrong),
		entry(axpy(kernels.F32, 6), kernels.Variant{Family: "gone\x1b[2J", Version: 1}),
		entry(axpy(kernels.F64, 5), wrong),
	}}))
	items, err := r.Run(t.Context(), []string{path}, io.Discard)
	cltest.Check(t, err)
	got := map[kernels.Problem]measure.Status{}
	for _, item := range items {
		if item.Profile == path {
			got[item.Problem] = item.Status
		}
	}
	if len(got) != 3 || got[right] != measure.OK || got[axpy(kernels.F32, 5)] != measure.Wrong || got[axpy(kernels.F32, 6)] != Skipped {
		t.Errorf("the entries: %v", got)
	}
	// A small call is served by the wrong entry.
	if called := items[0]; called.Origin != "" || called.Status != measure.Wrong {
		t.Errorf("the routine as called: %+v", called)
	}
	if err := Err(items); err == nil || !strings.Contains(err.Error(), "2 of") || !strings.Contains(err.Error(), "--fresh") {
		t.Errorf("the outcome: %v", err)
	}
	var out strings.Builder
	cltest.Check(t, Write(&out, items))
	if text := out.String(); !strings.Contains(text, path+": wrong result: y[0] is") || strings.Contains(text, "\x1b") {
		t.Errorf("the table:\n%s", text)
	}
}

// busy is a session on a machine where every launch takes half a minute.
type busy struct {
	session
	timeout time.Duration
}

func (b busy) Verify(ctx context.Context, job measure.Job) (measure.Result, error) {
	if b.timeout < 30*time.Second {
		return measure.Result{Status: measure.TimedOut, Message: "timed out"}, nil
	}
	return b.session.Verify(ctx, job)
}

func TestATimeOutIsTriedAgainWithMoreTime(t *testing.T) {
	r := request(t, selection.Flags{Ops: []string{"axpy"}, Precisions: []string{"f32"}, Shapes: []string{"77"}})
	r.open = func(ctx context.Context, o measure.Options) (session, error) {
		s, err := openSession(ctx, o)
		return busy{s, o.Timeout}, err
	}
	items, err := r.Run(t.Context(), nil, io.Discard)
	if err != nil || len(items) != 1 || items[0].Status != measure.OK || items[0].Cases == 0 {
		t.Errorf("got %+v, %v", items, err)
	}
	r.Timeout = time.Second
	items, err = r.Run(t.Context(), nil, io.Discard)
	if cltest.Check(t, err); Err(items) == nil || !strings.Contains(Err(items).Error(), "a larger --timeout") {
		t.Errorf("with a short time-out of the user's: %v", Err(items))
	}
}

func TestAnInterruptedRunClaimsNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if items, err := request(t, selection.Flags{}).Run(ctx, nil, io.Discard); len(items) > 0 || !errors.Is(err, context.Canceled) {
		t.Errorf("%v, %v", items, err)
	}
}

func TestFormsAreThinnedUnlessTyped(t *testing.T) {
	for trans, want := range map[string]int{"": 2, "NT": 1, "all": 12} {
		r := request(t, selection.Flags{Ops: []string{"gemm"}, Precisions: []string{"f32"}, Trans: strings.Fields(trans)})
		if len(r.problems) != want {
			t.Errorf("--trans %q selects %v", trans, r.problems)
		}
	}
}

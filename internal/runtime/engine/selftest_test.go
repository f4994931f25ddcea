package engine_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/kernels"
)

// patched is a right gemm whose patch gives another binary, or an error.
type patched struct {
	family.Literal
	binary []byte
	err    error
	calls  int
}

func (p *patched) Patch([]byte) ([]byte, error) {
	p.calls++
	return p.binary, p.err
}

func TestAPatchedProgramMustProveItself(t *testing.T) {
	q := onPoCL(t)
	binaryOf := func(source string) []byte {
		binary, err := cltest.Own(q.Context().BuildProgram(source, ""))(t).Binary(q.Device())
		cltest.Check(t, err)
		return binary
	}
	right, wrong := binaryOf(naiveGemm(0)), binaryOf(naiveGemm(1))
	for name, c := range map[string]struct {
		source  *patched
		limit   time.Duration
		warning string
	}{
		"right":          {&patched{binary: right}, time.Minute, ""},
		"does not apply": {&patched{err: errors.New("no such comment")}, time.Minute, "no such comment"},
		"wrong":          {&patched{binary: wrong}, time.Minute, "product is wrong"},
		"too slow":       {&patched{binary: right}, time.Nanosecond, "did not end within"},
	} {
		t.Run(name, func(t *testing.T) {
			c.source.Literal = family.Literal(naiveGemm(0) + "// patched")
			fakeSources[0], fakeSources[1] = c.source, family.Literal(naiveGemm(0))
			dir, want := t.TempDir(), map[bool]string{true: "first", false: "second"}[c.warning == ""]
			// The second start would fail every self-test, so it shows the first one's outcome.
			for _, limit := range []time.Duration{c.limit, time.Nanosecond} {
				e := newEngine(t, onPoCL(t), engine.Options{CacheDir: dir, Choose: preferFirst})
				e.SetTrialTime(limit)
				if got := served(t, e.Choose, product(5000, 20, 3001)); got != want {
					t.Errorf("family %q serves, want %q", got, want)
				}
				if warned := errors.Join(e.Warnings()...); (warned == nil) != (c.warning == "") || warned != nil && !strings.Contains(warned.Error(), c.warning) {
					t.Errorf("the warnings are %q, want %q", warned, c.warning)
				}
				cltest.Check(t, e.Close())
			}
			if c.source.calls != 1 {
				t.Errorf("the program was compiled and patched %d times", c.source.calls)
			}
			// A self-test that was given up may still be about to save its binary.
			if !cltest.Eventually(func() bool { return engine.OpenLibraries() == 0 }) {
				t.Error("a library stays open")
			}
		})
	}
}

func TestASelfTestKnowsATrianglesOtherHalf(t *testing.T) {
	q, p := onPoCL(t), product(50, 50, 30)
	p.Form = kernels.Lower
	lower := cltest.Replace(t, naiveGemm(0), "float sum = 0;", "if (col > row) return; float sum = 0;")
	for source, want := range map[string]string{lower: "first", naiveGemm(0): "second"} {
		binary, err := cltest.Own(q.Context().BuildProgram(source, ""))(t).Binary(q.Device())
		cltest.Check(t, err)
		fakeSources[0], fakeSources[1] = &patched{Literal: family.Literal(lower + "// patched"), binary: binary}, family.Literal(lower)
		if got := served(t, newEngine(t, onPoCL(t), engine.Options{Choose: preferFirst}).Choose, p); got != want {
			t.Errorf("family %q serves, want %q", got, want)
		}
	}
}

func TestATunedVariantThatDoesNotBuildIsReported(t *testing.T) {
	fakeSources[0], fakeSources[1] = family.Literal("no OpenCL"), family.Literal(naiveGemm(0))
	e := newEngine(t, onPoCL(t), engine.Options{Choose: preferFirst})
	for _, m := range []int{2, 3} {
		if got := served(t, e.Choose, product(m, 2, 2)); got != "second" {
			t.Errorf("family %q serves", got)
		}
	}
	if w := e.Warnings(); len(w) != 1 || !strings.Contains(w[0].Error(), "gemm f32: the tuned variant "+first.String()) {
		t.Errorf("the warnings are %q", w)
	}
}

func TestACacheThatCannotBeWrittenIsReported(t *testing.T) {
	fakeSources[1] = family.Literal(naiveGemm(0))
	file := filepath.Join(t.TempDir(), "file")
	cltest.Check(t, os.WriteFile(file, nil, 0o600))
	e := newEngine(t, onPoCL(t), engine.Options{CacheDir: file, Choose: preferFirst})
	served(t, e.Compile, product(1, 2, 2))
	if err := e.CacheError(); err == nil || !strings.Contains(err.Error(), file) {
		t.Errorf("got error %v", err)
	}
}

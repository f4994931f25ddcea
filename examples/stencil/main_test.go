package main

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/results"
	"github.com/blastune/blastune/spec"
	"github.com/blastune/blastune/tuner"
)

func TestMain(m *testing.M) {
	tuner.WorkerMain()
	os.Exit(m.Run())
}

// A variant that saves a load by taking a row for the one above it would be the
// fastest. It must not win.
func TestWrongVariantIsRejected(t *testing.T) {
	t.Setenv("BLASTUNE_HOME", t.TempDir())
	t.Setenv("TMPDIR", t.TempDir())
	t.Setenv("BLASTUNE_PROFILE", "")
	s, err := spec.LoadFS(files, "stencil.json")
	if err != nil {
		t.Fatal(err)
	}
	s.Source = cltest.Replace(t, s.Source, "max(top - 1, 0)", "max(top - !SHORTCUT, 0)")
	s.Parameters = append(s.Parameters, spec.Parameter{Name: "SHORTCUT", Values: "[0, 1]"})
	s.Constraints = append(s.Constraints, "(GROUP_X, GROUP_Y, WIDTH, ROWS) == (4, 1, 8, 4)")
	s.Sizes[0].Value, s.Sizes[1].Value, s.Checks = 203, 101, nil
	kernel, err := s.Compile()
	if err != nil {
		t.Fatal(err)
	}
	runs, err := tuner.Tune(t.Context(), tuner.Options{Budget: 2 * time.Minute}, tuner.Target{Kernels: []*spec.Kernel{kernel}})
	if err != nil || len(runs[0].Trials) != 2 {
		t.Fatalf("got %+v, %v", runs, err)
	}
	for _, trial := range runs[0].Trials {
		if want := []results.Status{results.OK, results.Wrong}[trial.Variant.Config["SHORTCUT"]]; trial.Status != want {
			t.Errorf("%s is %s, not %s: %s", trial.Variant, trial.Status, want, trial.Message)
		}
	}

	// After n steps, a point source keeps about 1/(4π·rate·n) of its heat: 20 + 3.9.
	var out strings.Builder
	if err := run(&out, s); err != nil || !strings.Contains(out.String(), "SHORTCUT=0 WIDTH=8 (tuned: true)") || !strings.Contains(out.String(), "23.9°") {
		t.Errorf("got %q, %v", &out, err)
	}
}

package doctor

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/internal/tuning/selection"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/measure"
)

const brokenSource = "__kernel void swap(void) { no_such_function(); }"

// broken is a default for swap that no compiler takes.
var broken = family.Define(family.Spec[struct{}]{
	Name: "broken", Version: 1, Op: kernels.Swap,
	Fit:    func(family.Target) family.Fit { return family.Best + 1 },
	Starts: func(family.Target) []struct{} { return []struct{}{{}} },
	Plan: func(kernels.Device, plan.Request, struct{}) (steps plan.Plan, _ error) {
		steps.Launch(family.Literal(brokenSource), "swap", 1, 1)
		return steps, nil
	},
})

func TestMain(m *testing.M) {
	registry.Register(broken)
	measure.WorkerMain()
	os.Exit(m.Run())
}

func TestABundleHasTheFailingKernelsAndNoPath(t *testing.T) {
	home := scratchHome(t)
	path := filepath.Join(t.TempDir(), "bundle.json")
	devices := []selection.Device{{Index: cltest.Index(t), Device: engine.Describe(cltest.Device(t))}}
	findings := []Finding{ok("cache", "%s can be written", home), warning("drivers", home+"/x.icd names no library", "remove it")}
	err := WriteBundle(t.Context(), path, devices, []string{"axpy:f32", "swap:f32"}, findings, io.Discard)
	if err == nil || !strings.Contains(err.Error(), "1 of 2 kernels failed") {
		t.Errorf("got error %v", err)
	}
	text, err := os.ReadFile(path)
	cltest.Check(t, err)
	var b Bundle
	cltest.Check(t, json.Unmarshal(text, &b))
	d := b.Devices[0]
	if d.Reported.Name != cltest.Device(t).Info().Name || d.Error != "" || len(d.Checks) != 2 || len(b.Findings) != 1 {
		t.Fatalf("the bundle:\n%s", text)
	}
	right, wrong := d.Checks[0], d.Checks[1]
	if right.Status != measure.OK || right.Programs != nil || wrong.Status != measure.BuildFailed ||
		len(wrong.Programs) != 1 || wrong.Programs[0].Source != brokenSource || !strings.Contains(wrong.Programs[0].BuildLog, "no_such_function") {
		t.Errorf("the checks: %+v", d.Checks)
	}
	userHome, err := os.UserHomeDir()
	cltest.Check(t, err)
	for _, private := range []string{home, userHome + "/", os.TempDir() + "/"} {
		if strings.Contains(string(text), private) {
			t.Errorf("the bundle names %s:\n%s", private, text)
		}
	}
	if err := WriteBundle(t.Context(), filepath.Join(path, "inside"), devices, nil, nil, io.Discard); err == nil || !strings.Contains(err.Error(), "another file") {
		t.Errorf("with a path that cannot be written: %v", err)
	}
}

func TestABundleCoversEveryRoutine(t *testing.T) {
	d := engine.Describe(cltest.Device(t))
	d.FP64 = true
	problems, err := BundleProblems(d, nil)
	cltest.Check(t, err)
	for _, op := range kernels.Ops() {
		if !slices.ContainsFunc(problems, func(p kernels.Problem) bool { return p.Op == op }) {
			t.Errorf("%s is left out", op)
		}
	}
}

func TestPathsAreTakenOutOfMessages(t *testing.T) {
	t.Setenv("POCL_CACHE_DIR", "/home/first last/cache")
	for text, want := range map[string]string{
		"error: /home/first last/cache/temp_1.cl:3:1: no": "error: <path>:3:1: no",
		`"C:\Users\name\a.cl", line 2`:                    `"<path>", line 2`,
		"/srv/a.cl: x = a / b; // c/d /* e */":            "<path>: x = a / b; // c/d /* e */",
	} {
		if got := withoutPaths(text); got != want {
			t.Errorf("%q becomes %q, want %q", text, got, want)
		}
	}
}

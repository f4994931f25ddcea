package examples

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/internal/runtime/trace"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/profiles"
)

const module = "github.com/blastune/blastune"

func output(t *testing.T, dir string, words ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), words[0], words[1:]...)
	cmd.Dir = dir
	text, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%q: %v\n%s", words, err, text)
	}
	return string(text)
}

func TestRuntimeHasNoTuningDependencies(t *testing.T) {
	unwanted := regexp.MustCompile(`(?m)^.*(cobra|gonum|stats|expr|/search|/measure|/report|/peers|/tuner|/results).*$`)
	if found := unwanted.FindAllString(output(t, "..", "go", "list", "-deps", "./blas", "./backend", "./capi"), -1); found != nil {
		t.Errorf("applications would link %q", found)
	}
	if !unwanted.MatchString(output(t, "..", "go", "list", "-deps", "./tuner")) {
		t.Error("the check finds nothing even in the tuner")
	}
}

// outside copies an example into a module of its own that requires ours.
func outside(t *testing.T, example string) (dir string) {
	dir = t.TempDir()
	cltest.Check(t, os.CopyFS(dir, os.DirFS(example)))
	root, err := filepath.Abs("..")
	cltest.Check(t, err)
	sums, err := os.ReadFile("../go.sum")
	cltest.Check(t, err)
	cltest.Check(t, os.WriteFile(filepath.Join(dir, "go.sum"), sums, 0o600))
	requires := fmt.Sprintf("module app\ngo 1.26.0\nrequire %s v0.0.0\nreplace %[1]s => %q\n", module, root)
	cltest.Check(t, os.WriteFile(filepath.Join(dir, "go.mod"), []byte(requires), 0o600))
	t.Setenv("BLASTUNE_HOME", t.TempDir())
	t.Setenv("BLASTUNE_PROFILE", "")
	return dir
}

// writeProfile gives each problem an entry with its default.
func writeProfile(t *testing.T, path string, problems ...kernels.Problem) {
	device := engine.Describe(cltest.Device(t))
	p := &profiles.Profile{Device: device.Identity}
	for _, problem := range problems {
		p.Put(profiles.Entry{Key: profiles.Key{Problem: problem}, Variant: registry.Defaults(device, problem)[0]})
	}
	cltest.Check(t, profiles.Update(path, p))
}

func run(t *testing.T, dir string, args ...string) string {
	t.Helper()
	return output(t, dir, append([]string{"go", "run", "-mod=mod", ".", "-device", strconv.Itoa(cltest.Index(t))}, args...)...)
}

func TestGemmOutsideTheCheckoutFindsTheUsersProfile(t *testing.T) {
	dir := outside(t, "gemm")
	path, err := profiles.UserPath(engine.Describe(cltest.Device(t)).Identity)
	cltest.Check(t, err)
	writeProfile(t, path, kernels.Problem{Op: kernels.Gemm, Precision: kernels.F32, Shape: kernels.MNK(99, 99, 99), Form: kernels.TransB})
	if text := run(t, dir, "-n", "99"); !strings.Contains(text, "is right") || !strings.Contains(text, "tuned at 99x99x99, user profile "+path) {
		t.Error(text)
	}
}

func TestNetworkIsTracedAndShipsItsProfile(t *testing.T) {
	dir := outside(t, "network")
	t.Setenv("BLASTUNE_TRACE", "trace.json")
	run(t, dir, "-time", "0", "-steps", "2")
	traced, err := trace.Load(filepath.Join(dir, "trace.json"))
	cltest.Check(t, err)
	var problems []kernels.Problem
	counts := map[string]int{}
	for _, call := range traced.Calls {
		problems, counts[call.String()] = append(problems, call.Problem), int(call.Count)
	}
	// Four layers run a checked step, and two sequences of two steps.
	if counts["gemm f32 4x3072x768 NT"] != 4*5 || counts["gemm f32 4x8x768 NT"] != 4*2 {
		t.Errorf("the calls were counted as %v", counts)
	}
	writeProfile(t, filepath.Join(dir, "profiles", "mine.json"), problems...)
	if text := run(t, dir, "-time", "0", "-steps", "2"); !strings.Contains(text, "program profile profiles/mine.json") || !strings.Contains(text, "µs") {
		t.Error(text)
	}
}

package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/formats/benchmark"
	"github.com/blastune/blastune/internal/kernel/familytest"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/profiles"
)

func TestBenchPrintsJSONAndStoresTheRun(t *testing.T) {
	home := scratchHome(t)
	r := tune(t, "bench", "--device", strconv.Itoa(cltest.Index(t)), "--op", "axpy", "--precision", "f32", "--shape", "4099",
		"--against", "default,openblas,clblast", "--clblast-lib", filepath.Join(home, "absent.so"), "--time", "10ms", "--json")
	var elements []struct {
		Op, Precision, Shape, Impl string
		Seconds                    float64
	}
	if err := json.Unmarshal([]byte(r.stdout), &elements); err != nil || r.status != exitDone || len(elements) != 3 {
		t.Fatalf("%v: %+v", err, r)
	}
	for i, impl := range []string{"blastune", "default", "openblas"} {
		if e := elements[i]; e.Op != "axpy" || e.Precision != "f32" || e.Shape != "4099" || e.Impl != impl || e.Seconds <= 0 {
			t.Errorf("got %+v for %s", e, impl)
		}
	}
	if !strings.Contains(r.stderr, "clblast is missing") {
		t.Errorf("no word of the missing peer in %q", r.stderr)
	}
	paths, err := benchmark.List(filepath.Join(home, "results"))
	if err != nil || len(paths) != 1 {
		t.Fatalf("stored %v, %v", paths, err)
	}
	run, err := benchmark.Load(paths[0])
	if err != nil || run.Results[2].Seconds != elements[2].Seconds || run.Limits.Bandwidth <= 0 || run.Limits.F32 <= 0 {
		t.Errorf("stored %+v, %v", run, err)
	}
}

// serveByDefault overrules the shipped profile for a problem, with an entry that holds the default.
func serveByDefault(t *testing.T, problem string) {
	t.Helper()
	d, p := engine.Describe(cltest.Device(t)), familytest.Problem(t, problem)
	entry := profiles.Entry{Key: profiles.Key{Problem: p}, Variant: registry.Defaults(d, p)[0], Seconds: 1}
	path := filepath.Join(t.TempDir(), "default.json")
	cltest.Check(t, profiles.Update(path, &profiles.Profile{Device: d.Identity, Entries: []profiles.Entry{entry}}))
	t.Setenv("BLASTUNE_PROFILE", path)
}

func TestBenchTimesEveryProblemOfAWorkload(t *testing.T) {
	path := filepath.Join(scratchHome(t), "calls.csv")
	cltest.Check(t, os.WriteFile(path, []byte("op,shape,count\naxpy,4099,30\nsaxpy,4099,1\n"), 0o644))
	// A gate of 0% is sure to pass only if both sides run the same variant.
	serveByDefault(t, "axpy f32 4099")
	r := tune(t, "bench", "--device", strconv.Itoa(cltest.Index(t)), "--workload", path, "--precision", "c64",
		"--against", "default,replay", "--time", "10ms", "--json", "--fail-slower", "0%")
	var elements []benchmark.Result
	if err := json.Unmarshal([]byte(r.stdout), &elements); err != nil || r.status != exitDone || len(elements) != 6 {
		t.Fatalf("%v: %+v", err, r)
	}
	if first, last := elements[0], elements[5]; first.String() != "axpy c64 4099" || first.Count != 30 || first.Calls < 1 || last.String() != "axpy f32 4099" {
		t.Errorf("got %+v and %+v", first, last)
	}
	if !strings.Contains(r.stderr, "blastune over default: geometric mean ") {
		t.Errorf("no summary in %q", r.stderr)
	}
}

func TestBenchRefusesBadInput(t *testing.T) {
	junk := filepath.Join(scratchHome(t), "junk.txt")
	cltest.Check(t, os.WriteFile(junk, []byte("junk"), 0o644))
	for _, c := range []struct {
		args   []string
		status int
		want   string
	}{
		{[]string{"--against", "mkl"}, exitUsage, `cannot compare against "mkl"`},
		{[]string{"--format", "xml"}, exitUsage, "unknown format"},
		{[]string{"--cache", "hot"}, exitUsage, "warm or cold"},
		{[]string{"--time", "0s"}, exitUsage, "--time must be positive"},
		{[]string{"--calls", "0"}, exitUsage, "--calls must be"},
		{[]string{"--calls", "2", "--cache", "cold"}, exitUsage, "leave out --calls"},
		{[]string{"--sweep", "8..16", "--shape", "8"}, exitUsage, "sweep"},
		{[]string{"gemm:9999999x9999999x9"}, exitUsage, "smaller shape"},
		{[]string{"--workload", junk, "dot"}, exitUsage, "separate runs"},
		{[]string{"--workload", junk, "--precision", "f31"}, exitUsage, "unknown precision"},
		{[]string{"--fail-slower", "5%", "--against", "none"}, exitUsage, "nothing to compare"},
		{[]string{"--workload", junk}, exitFailed, junk},
		{[]string{"--clblast-params", junk}, exitFailed, junk},
		{[]string{"--profile", junk, "--against", "none"}, exitFailed, junk},
	} {
		if r := tune(t, append([]string{"bench"}, c.args...)...); r.status != c.status || r.stdout != "" || !strings.Contains(r.stderr, c.want) {
			t.Errorf("%v: got %+v, want status %d and %q", c.args, r, c.status, c.want)
		}
	}
}

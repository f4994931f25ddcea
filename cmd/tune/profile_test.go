package main

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/cmd/tune/internal/profile"
	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/profiles"
)

// exportedProfile has an axpy entry of the given time for the test device, and one that is not valid.
func exportedProfile(t *testing.T, seconds float64) (path string) {
	device := engine.Describe(cltest.Device(t))
	problem := kernels.Problem{Op: kernels.Axpy, Precision: kernels.F32, Shape: kernels.N(1000)}
	good := profiles.Entry{Key: profiles.Key{Problem: problem}, Variant: registry.Defaults(device, problem)[1], Seconds: seconds, DefaultSeconds: 3}
	bad := good
	bad.Shape, bad.Variant = kernels.N(1200), kernels.Variant{Family: "\x1b[2Jgone"}
	path = filepath.Join(t.TempDir(), "exported.json")
	cltest.Check(t, profiles.Update(path, &profiles.Profile{Device: device.Identity, Entries: []profiles.Entry{good, bad}}))
	return path
}

// profileSays runs "tune profile" and requires a status and words in its output.
func profileSays(t *testing.T, status int, args []string, words ...string) reply {
	t.Helper()
	r := tune(t, append([]string{"profile"}, args...)...)
	for _, word := range words {
		if !strings.Contains(r.stdout+r.stderr, word) {
			t.Errorf("%q does not say %q", args, word)
		}
	}
	if r.status != status || t.Failed() || strings.Contains(r.stdout+r.stderr, "\x1b") {
		t.Fatalf("%q: %+v", args, r)
	}
	return r
}

func TestProfileImportListShowExport(t *testing.T) {
	home, device := scratchHome(t), "--device="+strconv.Itoa(cltest.Index(t))
	profileSays(t, exitFailed, []string{"export", device}, "tune run")
	slow, fast := exportedProfile(t, 2), exportedProfile(t, 1)
	profileSays(t, exitFailed, []string{"import", slow, "missing.json"}, "missing.json")
	profileSays(t, exitDone, []string{"import", slow, "--json"}, `"added": 2`)
	profileSays(t, exitDone, []string{"import", fast, slow, "--json"}, `"replaced": 2`, `"kept": 2`)
	profileSays(t, exitDone, []string{"show", device}, "axpy f32 1000", "3.00×", "skipped: kernel family")
	profileSays(t, exitDone, []string{"import", slow, "--replace"}, home)

	corrupt := filepath.Join(home, "profiles", "corrupt.json")
	cltest.Check(t, os.WriteFile(corrupt, []byte("{"), 0o600))
	var listed []profile.Summary
	cltest.Check(t, json.Unmarshal([]byte(profileSays(t, exitDone, []string{"list", "--json"}, corrupt).stdout), &listed))
	if first := listed[0]; first.Origin != profiles.FromUser || first.Entries != 2 || len(first.Serves) == 0 {
		t.Errorf("listed %+v", first)
	}

	out := filepath.Join(t.TempDir(), "new", "out.json")
	for range 2 {
		profileSays(t, exitDone, []string{"export", device, "--out", out})
	}
	profileSays(t, exitDone, []string{"show", out}, "1.50×")
	profileSays(t, exitDone, []string{"export", device}, `"version": 1`, `"seconds":2`)
	profileSays(t, exitFailed, []string{"export", device, "--out", corrupt}, "is kept")
	profileSays(t, exitDone, []string{"show", "../../profiles/testdata/v1.json"}, "serves no installed device", "cannot read, and keeps: 1")
	profileSays(t, exitUsage, []string{"lst"}, "unknown command")
}

func TestAProfileOfASimilarDeviceIsAdoptedAsStale(t *testing.T) {
	scratchHome(t)
	device := "--device=" + strconv.Itoa(cltest.Index(t))
	renamed := func(rename func(string) string) string {
		p, err := profiles.Load(exportedProfile(t, 1))
		cltest.Check(t, err)
		p.Device.Name = rename(p.Device.Name)
		path := filepath.Join(t.TempDir(), "other.json")
		cltest.Check(t, profiles.Update(path, p))
		return path
	}
	alike, unlike := renamed(func(name string) string { return name + " @ 3.14GHz" }), renamed(func(string) string { return "Other GPU" })
	explain := []string{"explain", device, "axpy:1000"}
	profileSays(t, exitDone, []string{"import", alike}, "serves no installed device. Device ", "--adopt")
	if r := profileSays(t, exitDone, explain); strings.Contains(r.stdout, "(user)") {
		t.Errorf("it serves before it is adopted: %s", r.stdout)
	}
	profileSays(t, exitDone, []string{"import", alike, "--adopt", device})
	profileSays(t, exitDone, explain, "(user) (stale: tuned with driver", "@ 3.14GHz")
	profileSays(t, exitDone, []string{"import", alike, "--adopt", "--json"}, `"kept": 2`)
	profileSays(t, exitFailed, []string{"import", unlike, "--adopt"}, "--device")
	profileSays(t, exitUsage, []string{"import", unlike, device}, "goes with --adopt")
}

func TestProfileRemoveTakesLists(t *testing.T) {
	scratchHome(t)
	device := "--device=" + strconv.Itoa(cltest.Index(t))
	profileSays(t, exitDone, []string{"import", exportedProfile(t, 1)})
	profileSays(t, exitUsage, []string{"remove", device, "axpy:1000,"}, "extra comma")
	profileSays(t, exitFailed, []string{"remove", device, "axpy:999,998"}, "no entry matches")
	profileSays(t, exitDone, []string{"remove", device, "dot,axpy:f64,f32:999,1000", "--json"}, `"shape": "1000"`, `"left": 1`)
}

func TestProfileRemove(t *testing.T) {
	home, device := scratchHome(t), "--device="+strconv.Itoa(cltest.Index(t))
	profileSays(t, exitDone, []string{"import", exportedProfile(t, 1)})
	profileSays(t, exitUsage, []string{"remove", device}, "--all")
	profileSays(t, exitUsage, []string{"remove", device, "axpy:12y"}, "malformed shape")
	profileSays(t, exitFailed, []string{"remove", device, "daxpy", "axpy:999", "stencil"}, "no entry matches")
	profileSays(t, exitDone, []string{"remove", device, "saxpy:1000", "--json"}, `"shape": "1000"`, `"left": 1`)
	if r := profileSays(t, exitDone, []string{"export", device}, `"1200"`); strings.Contains(r.stdout, `"1000"`) {
		t.Errorf("the entry is still there: %s", r.stdout)
	}
	own, err := profile.Own(engine.Describe(cltest.Device(t)).Identity)
	cltest.Check(t, err)
	own.PutSelectors(profiles.Selector{Problem: kernels.Problem{Op: kernels.Dot, Precision: kernels.F32}})
	path, err := profiles.UserPath(own.Device)
	cltest.Check(t, errors.Join(err, profiles.Update(path, own)))
	profileSays(t, exitFailed, []string{"remove", device, "dot:1000"}, "no entry matches")
	profileSays(t, exitDone, []string{"remove", device, "dot", "--json"}, `"op": "dot"`, `"left": 1`)
	profileSays(t, exitDone, []string{"remove", device, "--all"}, home)
	profileSays(t, exitFailed, []string{"export", device}, "no profile")

	notes := filepath.Join(home, "notes.json")
	cltest.Check(t, os.WriteFile(notes, []byte("{}"), 0o600))
	profileSays(t, exitFailed, []string{"remove", "--all", "--profile", notes}, "not a valid profile")
	cltest.Check(t, os.Remove(notes))
}

func TestProfileExplain(t *testing.T) {
	scratchHome(t)
	path := exportedProfile(t, 1)
	explain := func(shape string) []string {
		return []string{"explain", "--device", strconv.Itoa(cltest.Index(t)), "--profile", path, "--op", "axpy", "--shape", shape}
	}
	profileSays(t, exitDone, explain("1000"), "exactly this call", path)
	profileSays(t, exitDone, explain("1200"), "nearest usable entry, at a distance of 0.26", "skipped: kernel family")
	profileSays(t, exitDone, append(explain("10"), "--json"), `"match": null`, "farther than 2")
	profileSays(t, exitUsage, explain("1x"), "malformed shape")
}

func TestWarmFillsTheCacheThatApplicationsUse(t *testing.T) {
	cache, path := filepath.Join(scratchHome(t), "cache"), exportedProfile(t, 1)
	workload := filepath.Join(t.TempDir(), "shapes.csv")
	cltest.Check(t, os.WriteFile(workload, []byte("op,precision,shape\naxpy,f32,1000\n"), 0o600))
	r := tune(t, "warm", "--device", strconv.Itoa(cltest.Index(t)), "--profile", path, "--workload", workload)
	warmed, err := os.ReadDir(cache)
	if r.status != exitDone || !strings.Contains(r.stdout, "axpy f32 1000") || len(warmed) == 0 {
		t.Fatalf("%+v left %v, %v", r, warmed, err)
	}

	h, err := blas.Open(cltest.Index(t), blas.WithProfile(profiles.Path(path)))
	cltest.Check(t, err)
	x := cltest.Own(blas.MakeVector[float32](h, 1000))(t)
	cltest.Check(t, blas.Axpy(h, 1, x, x))
	cltest.Check(t, h.Close())
	if after, _ := os.ReadDir(cache); len(after) != len(warmed) {
		t.Errorf("the application compiled a program: the cache went from %v to %v", warmed, after)
	}

	// The folder takes an empty file and no binary, as a full disk does.
	for _, file := range warmed {
		taken := filepath.Join(cache, file.Name())
		cltest.Check(t, errors.Join(os.RemoveAll(taken), os.MkdirAll(filepath.Join(taken, "full"), 0o700)))
	}
	r = tune(t, "warm", "--device", strconv.Itoa(cltest.Index(t)), "--profile", path, "--workload", workload)
	if r.status != exitFailed || !strings.Contains(r.stderr, "cannot be stored") {
		t.Errorf("%+v", r)
	}

	t.Setenv("BLASTUNE_HOME", workload)
	if r := tune(t, "warm"); r.status != exitFailed || !strings.Contains(r.stderr, "cannot be written") {
		t.Errorf("%+v", r)
	}
}

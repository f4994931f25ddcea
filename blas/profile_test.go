package blas_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"testing/fstest"
	"time"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/internal/runtime/trace"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/profiles"
)

var tunedAxpy = kernels.Problem{Op: kernels.Axpy, Precision: kernels.F32, Shape: kernels.N(1000)}

// axpyProfile has one entry for the test device, which is not the default.
func axpyProfile(t *testing.T) *profiles.Profile {
	t.Setenv("BLASTUNE_HOME", t.TempDir())
	device := engine.Describe(cltest.Device(t))
	entry := profiles.Entry{Key: profiles.Key{Problem: tunedAxpy}, Variant: registry.Defaults(device, tunedAxpy)[1], Seconds: 1}
	return &profiles.Profile{Device: device.Identity, Entries: []profiles.Entry{entry}}
}

func saveAsUser(t *testing.T, p *profiles.Profile) string {
	path := must(profiles.UserPath(p.Device))
	cltest.Check(t, profiles.Update(path, p))
	return path
}

// axpyChoice checks an axpy of n elements, and says what served it.
func axpyChoice(t *testing.T, h *blas.Handle, n int) (choice blas.Choice) {
	t.Helper()
	y := vec(t, h, slices.Repeat([]float32{1}, n)...)
	cltest.Check(t, blas.Axpy(h, 2, y, y, blas.ServedBy(&choice)))
	expect(t, readVec(t, y), slices.Repeat([]float32{3}, n)...)
	return choice
}

func TestProfileServesFromAnyFolder(t *testing.T) {
	p := axpyProfile(t)
	// Far from the entry the default serves, or a shipped profile if the test device has one.
	const far = 10_000
	untuned := axpyChoice(t, open(t), far)
	path := saveAsUser(t, p)
	t.Chdir(t.TempDir())
	h := open(t)
	for n, distance := range map[int]float64{1000: 0, 2000: 1} {
		c := axpyChoice(t, h, n)
		if m := c.Match; m == nil || m.Path != path || m.Origin != profiles.FromUser || m.Distance != distance ||
			c.Variant.String() != p.Entries[0].Variant.String() {
			t.Errorf("served by %v, %+v", c, m)
		}
	}
	if c := axpyChoice(t, h, far); c.String() != untuned.String() {
		t.Errorf("served by %v, want %v as without the profile", c, untuned)
	}
	c := axpyChoice(t, open(t, blas.WithoutProfiles()), 1000)
	if c.Match != nil || c.Variant.String() != registry.Defaults(h.Device(), c.Problem)[0].String() {
		t.Errorf("served by %v, want the default", c)
	}
}

func TestEmbeddedProfileComesFirst(t *testing.T) {
	p := axpyProfile(t)
	saveAsUser(t, p)
	var text bytes.Buffer
	check(p.Write(&text))
	h := open(t, blas.WithProfile(profiles.FS(fstest.MapFS{"tuned/cpu.json": {Data: text.Bytes()}})))
	if m := axpyChoice(t, h, 1000).Match; m == nil || m.Origin != profiles.FromProgram || m.Path != "tuned/cpu.json" {
		t.Errorf("served by %+v", m)
	}
}

func TestDamagedProfilesGiveWay(t *testing.T) {
	p := axpyProfile(t)
	user := saveAsUser(t, p)
	corrupt, untrusted := filepath.Join(t.TempDir(), "corrupt.json"), filepath.Join(t.TempDir(), "untrusted.json")
	check(os.WriteFile(corrupt, []byte(`{"version": 1, "dev`), 0o600))
	p.Entries[0].Variant.Config["Unroll"] = 1 << 30
	check(profiles.Update(untrusted, p))

	t.Setenv("BLASTUNE_PROFILE", corrupt)
	h := open(t, blas.WithProfile(profiles.Path(untrusted)))
	refused(t, errors.Join(h.Warnings()...), profiles.ErrCorrupt, corrupt)
	if m := axpyChoice(t, h, 1000).Match; m == nil || m.Path != user {
		t.Errorf("served by %+v", m)
	}
	refused(t, errOf(blas.Open(cltest.Index(t), blas.WithProfile(profiles.Path(corrupt)))), profiles.ErrCorrupt, corrupt)
}

func TestMathModeIsForSingleGemm(t *testing.T) {
	h := open(t, blas.WithMath(kernels.SplitTF32))
	a, c := mat[float32](t, h, 2, 2, 1, 2, 3, 4), mat[float32](t, h, 2, 2)
	var split, strict blas.Choice
	cltest.Check(t, blas.Gemm(h, 1, a, a, 0, c, blas.ServedBy(&split)))
	cltest.Check(t, blas.Gemm(h, 1, a, a, 1, c, blas.ServedBy(&strict), blas.WithMath(kernels.Strict)))
	expect(t, readMat(t, c), 14, 20, 30, 44)
	expect(t, []kernels.Math{split.Problem.Math, strict.Problem.Math, axpyChoice(t, h, 4).Problem.Math}, kernels.SplitTF32, "", "")
}

func TestBinariesAreCachedAndRebuilt(t *testing.T) {
	dir := t.TempDir()
	start := func() (string, os.FileInfo) {
		h := open(t, blas.WithCacheDir(dir))
		axpyChoice(t, h, 100)
		cltest.Check(t, h.Close())
		files := must(filepath.Glob(filepath.Join(dir, "*")))
		if len(files) == 0 {
			t.Fatal("the cache is empty")
		}
		// A second name keeps the file's identity from being used again.
		kept := filepath.Join(t.TempDir(), "kept")
		check(os.Link(files[0], kept))
		return files[0], must(os.Stat(kept))
	}
	path, built := start()
	if _, loaded := start(); !os.SameFile(built, loaded) {
		t.Error("the second start built the program again")
	}
	check(os.Truncate(path, built.Size()/2))
	if _, rebuilt := start(); os.SameFile(built, rebuilt) || rebuilt.Size() <= built.Size()/2 {
		t.Error("a damaged binary was not built again")
	}
}

// A binary is fetched while calls run, and makes the driver compile if its own cache is cold.
func TestBinariesAreSavedWhileCallsRun(t *testing.T) {
	if !cltest.InChild(t) {
		cltest.Rerun(t, "POCL_CACHE_DIR="+t.TempDir())
		return
	}
	dir := t.TempDir()
	_, index := cltest.PoCL(t)
	h := closing(blas.Open(index, blas.WithCacheDir(dir)))(t)
	a, c := mat[float32](t, h, 768, 768), mat[float32](t, h, 768, 768)
	for deadline := time.Now().Add(time.Minute); len(must(os.ReadDir(dir))) == 0; cltest.Check(t, h.Finish()) {
		if time.Now().After(deadline) {
			t.Fatal("no binary was saved")
		}
		for range 20 {
			cltest.Check(t, blas.Gemm(h, 1, a, a, 0, c))
		}
	}
}

func TestTrace(t *testing.T) {
	path := filepath.Join(t.TempDir(), "trace.json")
	t.Setenv("BLASTUNE_TRACE", path)
	for _, h := range []*blas.Handle{open(t), open(t), open(t, blas.WithTrace(""))} {
		x := vec(t, h, make([]float32, 1000)...)
		axpy := func(h *blas.Handle) error { return blas.Axpy(h, 1, x, x) }
		recording := cltest.Own(blas.Record(h, axpy))(t)
		refused(t, blas.Axpy(h, 1, x.Slice(0, 1), x), blas.ErrShape, "")
		cltest.Check(t, errors.Join(axpy(h), recording.Replay(), recording.Replay(), h.Close()))
	}
	expect(t, must(trace.Load(path)).Calls, trace.Call{Problem: tunedAxpy, Count: 6})

	check(os.WriteFile(path, []byte("notes"), 0o600))
	refused(t, errors.Join(open(t).Warnings()...), trace.ErrNotTrace, "BLASTUNE_TRACE")
	refused(t, errOf(blas.Open(cltest.Index(t), blas.WithTrace(path))), trace.ErrNotTrace, path)
}

func TestServedByHoldsLittleForEachShape(t *testing.T) {
	const shapes = 1000
	p := axpyProfile(t)
	for n := 1001; n < 6000; n++ {
		p.Entries = append(p.Entries, p.Entries[0])
		p.Entries[len(p.Entries)-1].Shape = kernels.N(n)
	}
	saveAsUser(t, p)
	h := open(t)
	y := vec(t, h, make([]float32, 3000)...)
	heldAfter := func(options ...blas.Option) int {
		for n := 2000; n < 2000+shapes; n++ {
			cltest.Check(t, blas.Axpy(h, 1, y.Slice(0, n), y.Slice(0, n), options...))
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	var choice blas.Choice
	before := heldAfter()
	if each := (heldAfter(blas.ServedBy(&choice)) - before) / shapes; each > 1024 || choice.Match == nil {
		t.Errorf("it holds %d bytes a shape, and the last was served by %v", each, choice)
	}
}

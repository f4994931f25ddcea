package gonumblas_test

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	gonum "gonum.org/v1/gonum/blas"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/blas/gonumblas"
	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/runtime/trace"
)

// callsOnDevice runs products of the given orders and an axpy in a new implementation, checks
// their results, and counts the calls of each order that the device ran.
func callsOnDevice(t *testing.T, dir string, orders []int, options ...blas.Option) map[int]int {
	t.Helper()
	path := filepath.Join(t.TempDir(), "trace.json")
	h, err := blas.Open(cltest.Index(t), append(options, blas.WithoutProfiles(), blas.WithCacheDir(dir), blas.WithTrace(path))...)
	cltest.Check(t, err)
	im := gonumblas.New(h)
	for _, n := range orders {
		ones, c := slices.Repeat([]float32{1}, n*n), make([]float32, n*n)
		im.Sgemm(gonum.NoTrans, gonum.NoTrans, n, n, n, 1, ones, n, ones, n, 0, c, n)
		if im.Saxpy(n*n, 1, ones, 1, c, 1); slices.Min(c) != float32(n+1) || slices.Max(c) != float32(n+1) {
			t.Errorf("at order %d the results are %g to %g", n, slices.Min(c), slices.Max(c))
		}
	}
	cltest.Check(t, errors.Join(im.Release(), h.Close()))
	counts := map[int]int{}
	if traced, err := trace.Load(path); !errors.Is(err, fs.ErrNotExist) {
		cltest.Check(t, err)
		for _, call := range traced.Calls {
			counts[call.Shape.N()] += int(call.Count)
		}
	}
	return counts
}

func TestTheCrossoverIsMeasuredOnceAndThenObeyed(t *testing.T) {
	dir := t.TempDir()
	stored := func() []string {
		files, err := filepath.Glob(filepath.Join(dir, "gonum", "*float32.json"))
		cltest.Check(t, err)
		return files
	}
	if calls := callsOnDevice(t, dir, []int{2, 60}); len(calls) > 0 || len(stored()) > 0 {
		t.Errorf("small calls ran %v on the device, and stored %q", calls, stored())
	}
	// While the program compiles, the host serves.
	if calls := callsOnDevice(t, "", []int{200}, blas.WithBackgroundCompile()); len(calls) > 0 {
		t.Errorf("before any compile, the device ran %v", calls)
	}
	const measuredAt = 512
	if calls := callsOnDevice(t, dir, []int{200}); calls[measuredAt] == 0 || len(stored()) != 1 {
		t.Fatalf("the device ran %v, and the files are %q", calls, stored())
	}
	// A round trip of this cost is repaid from an order of 215.
	costs := `{"round_trip": 16e-3, "per_byte": 1e-15, "device_gemm": 1e-15, "host_gemm": 1e-9, "host_structured": 1e-9}`
	cltest.Check(t, os.WriteFile(stored()[0], []byte(costs), 0o600))
	if calls := callsOnDevice(t, dir, []int{210, 220}); !maps.Equal(calls, map[int]int{220: 1}) {
		t.Errorf("the device ran %v", calls)
	}
	cltest.Check(t, os.WriteFile(stored()[0], []byte(costs[:30]), 0o600))
	if calls := callsOnDevice(t, dir, []int{200}); calls[measuredAt] == 0 {
		t.Errorf("with a damaged file the device ran %v, and was not measured again", calls)
	}
}

package benchmark

import (
	"bytes"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/blastune/blastune/kernels"
)

func TestVersion1SurvivesARoundTrip(t *testing.T) {
	run, err := Load("testdata/v1.json")
	if err != nil {
		t.Fatal(err)
	}
	want := kernels.Problem{Op: kernels.Axpy, Precision: kernels.F32, Shape: kernels.N(1000000)}
	if r := run.Results[2]; r.Problem != want || r.Impl != "openblas" || !r.Speedup.Tie || run.Impls[3].Missing == "" || run.Limits.F32 == 0 {
		t.Errorf("misread %+v", run)
	}
	dir := t.TempDir()
	if paths, err := List(dir); len(paths) != 0 || err != nil {
		t.Errorf("an empty folder lists %v, %v", paths, err)
	}
	paths := []string{NewPath(dir, &Run{Started: run.Started.Add(-time.Hour)}), NewPath(dir, run)}
	for _, path := range slices.Backward(paths) {
		if err := Save(path, run); err != nil {
			t.Fatal(err)
		}
	}
	if listed, err := List(dir); err != nil || !slices.Equal(listed, paths) {
		t.Errorf("got %v, %v; want %v", listed, err, paths)
	}
	if again, err := Load(paths[0]); err != nil || !reflect.DeepEqual(again, run) {
		t.Errorf("got %+v, %v; want %+v", again, err, run)
	}
}

func TestRefusals(t *testing.T) {
	const head = `{"format":"blastune-bench","version":1,`
	for text, want := range map[string]string{
		"":             "not a run",
		head:           "not a run",
		`{"cache":{}}`: "not a run",
		`{"format":"blastune-bench","version":2}`:                         "later Blastune",
		head + `"results":[{"shape":"big"}]}`:                             "damaged",
		head + `"a":` + strings.Repeat("[", 1e6):                          "not a run",
		head + `"results":[` + strings.Repeat("{},", maxObjects) + "{}]}": "entries",
		strings.Repeat(" ", maxSize+1):                                    "MiB",
	} {
		if _, err := read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %q", text, err, want)
		}
	}
}

func TestFloor(t *testing.T) {
	limits := Limits{Bandwidth: 1e9, F32: 1e10, F64: 1e9}
	for want, p := range map[float64]kernels.Problem{
		0.012: {Op: kernels.Axpy, Precision: kernels.F32, Shape: kernels.N(1e6)},
		0.2:   {Op: kernels.Gemm, Precision: kernels.F32, Shape: kernels.MNK(1000, 1000, 1000)},
		8:     {Op: kernels.Gemm, Precision: kernels.C128, Shape: kernels.MNK(1000, 1000, 1000)},
	} {
		if got := limits.Floor(p); got != want || (Limits{}).Floor(p) != 0 {
			t.Errorf("%s: got %v, want %v", p, got, want)
		}
	}
	limits.TensorCores = true
	if got := limits.Floor(kernels.Problem{Op: kernels.Gemm, Precision: kernels.F16, Shape: kernels.MNK(9, 9, 9)}); got != 0 {
		t.Errorf("half on tensor cores has the floor %v", got)
	}
}

func FuzzRead(f *testing.F) {
	data, err := os.ReadFile("testdata/v1.json")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		if run, err := read(bytes.NewReader(data)); (run == nil) == (err == nil) {
			t.Errorf("got %v and %v", run, err)
		}
	})
}

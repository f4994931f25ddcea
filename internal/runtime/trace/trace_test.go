package trace

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/blastune/blastune/kernels"
)

func axpy(n int) *kernels.Problem {
	return &kernels.Problem{Op: kernels.Axpy, Precision: kernels.F32, Shape: kernels.N(n)}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestFixture(t *testing.T) {
	data := must(os.ReadFile("testdata/v1.json"))
	want := &Trace{Dropped: 3, Calls: []Call{
		{kernels.Problem{Op: kernels.Gemm, Precision: kernels.F32, Shape: kernels.MNK(16, 1000, 784), Form: kernels.TransB}, 200},
		{kernels.Problem{Op: kernels.Gemm, Precision: kernels.F32, Math: kernels.SplitTF32, Shape: kernels.MNK(64, 64, 64), Batch: 12}, 7},
		{kernels.Problem{Op: kernels.Dot, Precision: kernels.C128, Shape: kernels.N(4096), Form: kernels.ConjA}, 1},
	}}
	for _, text := range []string{string(data), "\ufeff" + strings.ReplaceAll(string(data), "\n", "\r\n")} {
		if got, err := Read(strings.NewReader(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v", got, err)
		}
	}
	if got := must(want.encode()); !bytes.Equal(got, data) {
		t.Errorf("written as\n%s", got)
	}
}

func TestBadTraces(t *testing.T) {
	const head, call = `{"blastune_trace":1,"calls":[`, `{"op":"dot","precision":"f32","shape":"1","count":1}`
	for text, want := range map[string]string{
		"op,shape\ngemm,1x1x1\n":                                ErrNotTrace.Error(),
		`{"blastune_trace":2}`:                                  "upgrade",
		`{"blastune_trace":1}`:                                  `no list of "calls"`,
		head + call:                                             "record it again",
		head + call + `,{"op":"mm","count":1}]}`:                `call 2: unknown routine "mm"`,
		head + strings.Replace(call, ":1}", ":-1}", 1) + "]}":   "not positive",
		head + strings.Repeat(call+",", maxCalls) + call + "]}": "more than 10000",
		head + strings.Repeat(" ", maxFileSize) + "]}":          "limit of 4 MiB",
		head + strings.Repeat("[", 1<<20):                       "depth",
	} {
		if _, err := Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %q", text, err, want)
		}
	}
}

func TestCountersShareAFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "trace.json")
	var group sync.WaitGroup
	for range 4 {
		c := must(NewCounter(path))
		for range 2 {
			group.Go(func() {
				for i := range 300 {
					c.Count(axpy(i % 3 / 2))
					if i%100 == 99 {
						if err := c.Flush(); err != nil {
							t.Error(err)
						}
					}
				}
			})
		}
	}
	group.Wait()
	if got, want := must(Load(path)).Calls, []Call{{*axpy(0), 1600}, {*axpy(1), 800}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestCounterIsBoundedAndWritesByItself(t *testing.T) {
	path := filepath.Join(t.TempDir(), "trace.json")
	c, known := must(NewCounter(path)), axpy(0)
	for n := range maxCalls + 5 {
		c.Count(axpy(n))
	}
	for deadline := time.Now().Add(time.Minute); must(Load(path)).Dropped != 5; time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the trace was never written")
		}
	}
	if n := len(must(Load(path)).Calls); n != maxCalls {
		t.Errorf("the trace has %d problems", n)
	}
	if n := testing.AllocsPerRun(1000, func() { c.Count(known) }); n != 0 {
		t.Errorf("counting allocates %v times", n)
	}
	if err := c.Flush(); err != nil {
		t.Error(err)
	}
}

func TestOtherFilesAreKept(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "notes.txt")
	if err := os.WriteFile(path, []byte("notes"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := NewCounter(path); !errors.Is(err, ErrNotTrace) || string(must(os.ReadFile(path))) != "notes" {
		t.Errorf("got %v", err)
	}
	if _, err := NewCounter(dir); err == nil {
		t.Error("a folder was taken for a trace")
	}
}

func FuzzRead(f *testing.F) {
	f.Add(must(os.ReadFile("testdata/v1.json")))
	f.Fuzz(func(t *testing.T, data []byte) {
		first, err := Read(bytes.NewReader(data))
		if err != nil {
			return
		}
		if second, err := Read(bytes.NewReader(must(first.encode()))); err != nil || !reflect.DeepEqual(first, second) {
			t.Errorf("%+v came back as %+v, %v", first, second, err)
		}
	})
}

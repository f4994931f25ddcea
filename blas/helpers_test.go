package blas_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/cltest"
)

// TestMain keeps the user's own profiles, cache and trace out of the tests.
func TestMain(m *testing.M) {
	home := must(os.MkdirTemp("", "blastune"))
	defer os.RemoveAll(home)
	check(errors.Join(os.Setenv("BLASTUNE_HOME", home), os.Unsetenv("BLASTUNE_PROFILE"), os.Unsetenv("BLASTUNE_TRACE")))
	m.Run()
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// open gives a handle on the test device. It keeps no binaries, since fetching one
// makes PoCL compile again.
func open(tb testing.TB, options ...blas.Option) *blas.Handle {
	tb.Helper()
	return closing(blas.Open(cltest.Index(tb), append([]blas.Option{blas.WithCacheDir("")}, options...)...))(tb)
}

func openOn(tb testing.TB, q *cl.Queue, options ...blas.Option) *blas.Handle {
	tb.Helper()
	return closing(blas.OpenQueue(q, append(options, blas.WithCacheDir(""))...))(tb)
}

func closing(h *blas.Handle, err error) func(testing.TB) *blas.Handle {
	return func(tb testing.TB) *blas.Handle {
		tb.Helper()
		cltest.Check(tb, err)
		tb.Cleanup(func() { cltest.Check(tb, h.Close()) })
		return h
	}
}

func vec[T blas.Element](tb testing.TB, h *blas.Handle, values ...T) blas.Vector[T] {
	tb.Helper()
	return cltest.Own(blas.NewVector(h, values))(tb)
}

func mat[T blas.Element](tb testing.TB, h *blas.Handle, rows, cols int, values ...T) blas.Matrix[T] {
	tb.Helper()
	return cltest.Own(blas.NewMatrix(h, rows, cols, values))(tb)
}

func readVec[T blas.Element](tb testing.TB, v blas.Vector[T]) []T {
	tb.Helper()
	values := make([]T, v.Len())
	cltest.Check(tb, v.Read(values))
	return values
}

func readMat[T blas.Element](tb testing.TB, m blas.Matrix[T]) []T {
	tb.Helper()
	rows, cols := m.Dims()
	values := make([]T, rows*cols)
	cltest.Check(tb, m.Read(values))
	return values
}

// expect compares exactly, but takes one NaN for another.
func expect[T comparable](tb testing.TB, got []T, want ...T) {
	tb.Helper()
	if len(got) != len(want) {
		tb.Fatalf("got %d elements, want %d", len(got), len(want))
	}
	for i, g := range got {
		if w := want[i]; g != w && (g == got[i] || w == want[i]) {
			tb.Fatalf("element %d of %d is %v, want %v", i, len(got), g, w)
		}
	}
}

// refused requires an error of a kind, with the given words.
func refused(tb testing.TB, err, kind error, words string) {
	tb.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), words) {
		tb.Errorf("got error %q, want %q with %q", err, kind, words)
	}
}

// narrow converts to T, dropping the imaginary part of a real one.
func narrow[T blas.Number](v complex128) (out T) {
	switch p := any(&out).(type) {
	case *blas.Float16:
		*p = blas.NewFloat16(float32(real(v)))
	case *float32:
		*p = float32(real(v))
	case *float64:
		*p = real(v)
	case *complex64:
		*p = complex64(v)
	case *complex128:
		*p = v
	}
	return out
}

func narrowAll[T blas.Number](values []complex128) []T {
	out := make([]T, len(values))
	for i, v := range values {
		out[i] = narrow[T](v)
	}
	return out
}

// integers gives values of T so small that their sums are exact in any order.
func integers[T blas.Number](random *rand.Rand, n int) []complex128 {
	values := make([]complex128, n)
	for i := range values {
		values[i] = complex(float64(random.IntN(7)-3), 0)
		if narrow[T](1i) != narrow[T](0) {
			values[i] += complex(0, float64(random.IntN(7)-3))
		}
	}
	return values
}

var nan = float32(math.NaN())

// gate is an event that holds back work until the returned function is called.
func gate(tb testing.TB, h *blas.Handle) (_ *cl.Event, lift func()) {
	tb.Helper()
	event := cltest.Own(h.Context().NewUserEvent())(tb)
	lift = sync.OnceFunc(func() { check(event.Signal(0)) })
	tb.Cleanup(lift)
	return event, lift
}

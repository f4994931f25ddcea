package cl_test

import (
	"slices"
	"testing"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/cltest"
)

// source holds every test kernel, so that the driver's cache serves all tests.
const source = `
// affine does not commute with itself, so a wrong order shows.
__kernel void affine(__global int *y, __global const int *x, int a, int b) {
	size_t i = get_global_id(0);
	y[i] = a * x[i] + b;
}
__kernel void kinds(__global float *out, __global float *null, __local float *tmp, float2 z, float8 v, char c) {
	tmp[get_local_id(0)] = z.y + v.s7 + c + (null ? 1000 : 0);
	barrier(CLK_LOCAL_MEM_FENCE);
	out[get_global_id(1) * 2 + get_global_id(0)] = tmp[1 - get_local_id(0)] + get_global_id(1);
}`

var four = cl.Range1D(4, 1)

func affine(y, x *cl.Buffer, a, b int32) []cl.Arg {
	return []cl.Arg{cl.BufferArg(y), cl.BufferArg(x), cl.ScalarArg(a), cl.ScalarArg(b)}
}

// fixture is a queue, the affine kernel and a buffer that holds 1, 2, 3, 4.
func fixture(tb testing.TB, properties cl.QueueProperties) (*cl.Queue, *cl.Kernel, *cl.Buffer) {
	tb.Helper()
	q := cltest.Queue(tb, properties)
	return q, cltest.Kernel(tb, q.Context(), source, "affine"), cltest.Buffer(tb, q.Context(), []int32{1, 2, 3, 4})
}

func expect[T cl.Scalar](t *testing.T, q *cl.Queue, b *cl.Buffer, want []T) {
	t.Helper()
	if got := cltest.Read[T](t, q, b); !slices.Equal(got, want) {
		t.Errorf("buffer holds %v, want %v", got, want)
	}
}

func TestArgumentKinds(t *testing.T) {
	q := cltest.Queue(t, 0)
	k := cltest.Kernel(t, q.Context(), source, "kinds")
	out := cltest.Buffer(t, q.Context(), make([]float32, 4))
	args := []cl.Arg{
		cl.BufferArg(out), cl.BufferArg(nil), cl.LocalArg(8), cl.ScalarArg(complex64(1 + 20i)),
		cl.RawArg(cl.Bytes([]float32{7: 300})), cl.RawArg([]byte{5}),
	}
	cltest.Check(t, q.Launch(k, cl.Range{Dims: 2, Global: [3]int{2, 2}, Local: [3]int{2, 1}}, args, nil, nil))
	expect(t, q, out, []float32{325, 325, 326, 326})
}

func TestOneEventChainsAnOutOfOrderQueue(t *testing.T) {
	q, k, x := fixture(t, cl.OutOfOrder)
	var last cl.Event
	defer last.Release()
	want := []int32{1, 2, 3, 4}
	for step := range int32(100) {
		cltest.Check(t, q.Launch(k, four, affine(x, x, 3, step), []*cl.Event{&last}, &last))
		for i := range want {
			want[i] = 3*want[i] + step
		}
	}
	expect(t, q, x, want)
}

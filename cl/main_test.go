package cl_test

import (
	"errors"
	"os"
	"slices"
	"testing"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/cltest"
)

func TestMain(m *testing.M) {
	if os.Getenv("POCL_DEVICES") == "" {
		_ = os.Setenv("POCL_DEVICES", "pthread pthread") // TestSupportOfKnownDrivers notices a failure
	}
	os.Exit(m.Run())
}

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

// twoQueues returns queues of one context: on two devices if the test device's
// platform has them, else both on the test device.
func twoQueues(t *testing.T, properties cl.QueueProperties) (first, second *cl.Queue) {
	t.Helper()
	devices := []*cl.Device{cltest.Device(t)}
	for _, d := range devices[0].Platform().Devices() {
		if d != devices[0] && len(devices) == 1 {
			devices = append(devices, d)
		}
	}
	c := cltest.Own(cl.NewContext(devices...))(t)
	return cltest.QueueOn(t, c, 0, properties), cltest.QueueOn(t, c, len(devices)-1, properties)
}

// refusal is an error that a call gave, with the one that it should wrap.
type refusal struct{ got, want error }

func expectRefusals(t *testing.T, cases map[string]refusal) {
	t.Helper()
	for name, c := range cases {
		if !errors.Is(c.got, c.want) {
			t.Errorf("%s: got error %v, want %v", name, c.got, c.want)
		}
	}
}

func failure[T any](_ T, err error) error { return err }

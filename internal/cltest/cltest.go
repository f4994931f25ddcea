// Package cltest gives tests real OpenCL objects. A missing driver fails the test.
package cltest

import (
	"cmp"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/blastune/blastune/cl"
)

// Index returns the number of the test device: BLASTUNE_TEST_DEVICE, or 0.
func Index(tb testing.TB) int {
	tb.Helper()
	index, err := strconv.Atoi(cmp.Or(os.Getenv("BLASTUNE_TEST_DEVICE"), "0"))
	if err != nil {
		tb.Fatalf("BLASTUNE_TEST_DEVICE must be a device's number: %v", err)
	}
	return index
}

// Device returns the test device. Its driver's version must begin with
// BLASTUNE_TEST_DRIVER, so that a run meant for one driver cannot pass on another.
func Device(tb testing.TB) *cl.Device {
	tb.Helper()
	device, err := cl.DeviceByIndex(Index(tb))
	Check(tb, err)
	if want, got := os.Getenv("BLASTUNE_TEST_DRIVER"), device.Info().Driver; !strings.HasPrefix(got, want) {
		tb.Fatalf("the test device's driver is %s, not %s", got, want)
	}
	return device
}

// PoCL returns PoCL's CPU device and its number, for kernels that hang or crash.
func PoCL(tb testing.TB) (device *cl.Device, index int) {
	tb.Helper()
	devices, err := cl.Devices()
	Check(tb, err)
	for i, d := range devices {
		if info := d.Info(); info.Platform == "Portable Computing Language" && info.Type&cl.CPU != 0 {
			return d, i
		}
	}
	tb.Fatal("this test needs PoCL's CPU device; run scripts/setup.sh")
	return nil, 0
}

// Context returns a new context on the test device, released when the test ends.
func Context(tb testing.TB) *cl.Context {
	tb.Helper()
	return Own(cl.NewContext(Device(tb)))(tb)
}

// Queue returns a queue in a new context on the test device.
func Queue(tb testing.TB, properties cl.QueueProperties) *cl.Queue {
	tb.Helper()
	return QueueOn(tb, Context(tb), 0, properties)
}

// QueueOn returns a queue for a context's device at index. It is finished and
// released when the test ends.
func QueueOn(tb testing.TB, context *cl.Context, index int, properties cl.QueueProperties) *cl.Queue {
	tb.Helper()
	q := Own(context.NewQueueAt(index, properties))(tb)
	tb.Cleanup(func() { _ = q.Finish() }) // the test may have released it
	return q
}

// Buffer returns a buffer with a copy of values, released when the test ends.
func Buffer[T cl.Scalar](tb testing.TB, context *cl.Context, values []T) *cl.Buffer {
	tb.Helper()
	return Own(context.NewBufferFrom(cl.ReadWrite, cl.Bytes(values)))(tb)
}

// Read finishes q and returns the whole of b.
func Read[T cl.Scalar](tb testing.TB, q *cl.Queue, b *cl.Buffer) []T {
	tb.Helper()
	values := make([]T, b.Size()/len(cl.Bytes(make([]T, 1))))
	Check(tb, q.Finish())
	Check(tb, q.Read(b, 0, cl.Bytes(values), nil))
	return values
}

// Kernel builds source and returns its named kernel, released when the test ends.
func Kernel(tb testing.TB, context *cl.Context, source, name string) *cl.Kernel {
	tb.Helper()
	return Own(Own(context.BuildProgram(source, ""))(tb).NewKernel(name))(tb)
}

// Own wraps a constructor's results, as in Own(cl.NewContext(d))(t). It stops
// the test on an error, and releases the object when the test ends.
func Own[T interface{ Release() error }](object T, err error) func(testing.TB) T {
	return func(tb testing.TB) T {
		tb.Helper()
		Check(tb, err)
		tb.Cleanup(func() {
			if err := object.Release(); err != nil {
				tb.Errorf("release: %v", err)
			}
		})
		return object
	}
}

// Check stops the test on an error.
func Check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

package cltest

import (
	"testing"
	"time"
)

// Counted is an object whose reference count the driver reports.
type Counted interface{ RefCount() (int, error) }

// SameReferences notes the objects' reference counts. When the test ends, after
// the clean-ups that are registered later, they must be the same again.
func SameReferences(tb testing.TB, objects ...Counted) {
	tb.Helper()
	for _, object := range objects {
		before, err := object.RefCount()
		Check(tb, err)
		tb.Cleanup(func() {
			tb.Helper()
			var after int
			if !Eventually(func() bool { after, err = object.RefCount(); return err == nil && after == before }) {
				tb.Errorf("%T began with %d references and ends with %d (error: %v)", object, before, after, err)
			}
		})
	}
}

// Eventually reports whether ok holds within five seconds. Drivers drop their
// own references a little after a command has ended.
func Eventually(ok func() bool) bool {
	for deadline := time.Now().Add(5 * time.Second); !ok(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

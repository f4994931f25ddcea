package bridge

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"

	"github.com/blastune/blastune/cl"
)

// ErrShape reports a value that is not laid out as the go-opencl type is.
var ErrShape = errors.New("not a go-opencl object")

// Context adopts a go-opencl *Context.
func Context[T any](context *T) (*cl.Context, error) {
	return adopt(context, shape{"Context", "clContext", "devices", reflect.Slice}, cl.AdoptContext)
}

// Queue adopts a go-opencl *CommandQueue.
func Queue[T any](queue *T) (*cl.Queue, error) {
	return adopt(queue, shape{"CommandQueue", "clQueue", "device", reflect.Pointer}, cl.AdoptQueue)
}

// Buffer adopts a go-opencl *MemObject that is a buffer.
func Buffer[T any](memObject *T) (*cl.Buffer, error) {
	return adopt(memObject, shape{"MemObject", "clMem", "size", reflect.Int}, cl.AdoptBuffer)
}

// Device returns the device of a go-opencl *Device.
func Device[T any](device *T) (*cl.Device, error) {
	return adopt(device, shape{name: "Device", handle: "id"}, cl.AdoptDevice)
}

// Kernel adopts a go-opencl *Kernel.
func Kernel[T any](kernel *T) (*cl.Kernel, error) {
	return adopt(kernel, shape{"Kernel", "clKernel", "name", reflect.String}, cl.AdoptKernel)
}

// Event adopts a go-opencl *Event.
func Event[T any](event *T) (*cl.Event, error) {
	return adopt(event, shape{name: "Event", handle: "clEvent"}, cl.AdoptEvent)
}

// shape describes a go-opencl struct: a handle, and at most one more field.
type shape struct {
	name, handle string
	other        string
	otherKind    reflect.Kind
}

func (s shape) String() string {
	if s.other == "" {
		return fmt.Sprintf("%s{%s}", s.name, s.handle)
	}
	return fmt.Sprintf("%s{%s, %s}", s.name, s.handle, s.other)
}

func (s shape) fits(t reflect.Type) bool {
	if t.Kind() != reflect.Struct || t.NumField() == 0 || t.Field(0).Name != s.handle || !isHandle(t.Field(0).Type) {
		return false
	}
	if s.other == "" {
		return t.NumField() == 1
	}
	return t.NumField() == 2 && t.Field(1).Name == s.other && t.Field(1).Type.Kind() == s.otherKind
}

// isHandle reports whether t is what cgo makes of a pointer to an incomplete C struct.
func isHandle(t reflect.Type) bool {
	return t.Kind() == reflect.UnsafePointer ||
		t.Kind() == reflect.Pointer && t.Elem().Kind() == reflect.Struct && t.Elem().Size() == 0
}

func adopt[T, Object any](original *T, s shape, wrap func(handle uintptr) (*Object, error)) (*Object, error) {
	// Its finalizer would release the handle before it is retained.
	defer runtime.KeepAlive(original)
	if !s.fits(reflect.TypeFor[T]()) {
		return nil, fmt.Errorf("bridge: %T is %w; pass a *%s, whose first field is a C pointer", original, ErrShape, s)
	}
	if original == nil {
		return nil, fmt.Errorf("bridge: the %s is nil: %w", s.name, cl.ErrInvalidValue)
	}
	handle := reflect.ValueOf(original).Elem().Field(0).Pointer()
	if handle == 0 {
		return nil, fmt.Errorf("bridge: the %s has no handle: %w", s.name, cl.ErrReleased)
	}
	return wrap(handle)
}

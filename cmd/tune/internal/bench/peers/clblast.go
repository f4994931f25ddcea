package peers

import (
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"unsafe"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/dtype"
	"github.com/blastune/blastune/kernels"
)

const (
	overrideSymbol = "CLBlastOverrideParameters"
	notImplemented = -1024
)

type clblast struct {
	library
	memory *OpenCL
	detail string
	// tuned is nil for CLBlast as shipped.
	tuned []Parameters
	// temporary is the work space of the gemm that was bound last, or nil.
	temporary *cl.Buffer
}

// OpenCLBlast loads CLBlast from path or, if that is empty, from the system's
// folders. With parameters it loads a copy of its own, since CLBlast keeps them
// for the whole process: tuned and as shipped can then be used in turn.
func OpenCLBlast(path string, memory *OpenCL, tuned []Parameters) (Library, error) {
	l, err := find(path, overrideSymbol, fileNames("clblast", "1")...)
	if err != nil {
		return nil, fmt.Errorf("%w; install CLBlast (Debian: libclblast-dev) or give --clblast-lib", err)
	}
	c := &clblast{library: l, memory: memory, detail: l.path + ", as shipped"}
	if len(tuned) == 0 {
		return c, nil
	}
	if c.library, err = l.loadCopy(overrideSymbol); err != nil {
		return nil, err
	}
	var names []string
	c.tuned = merged(tuned)
	for _, p := range c.tuned {
		if err := c.override(p); err != nil {
			return nil, fmt.Errorf("parameters for %s: %w", p.Kernel, err)
		}
		names = append(names, p.Kernel+" "+string(p.Precision))
	}
	c.detail = l.path + ", with parameters for " + strings.Join(names, ", ")
	return c, nil
}

var clblastPrecisions = map[kernels.Precision]int{kernels.F16: 16, kernels.F32: 32, kernels.F64: 64, kernels.C64: 3232, kernels.C128: 6464}

func (c *clblast) override(p Parameters) error {
	override, err := function[func(uintptr, string, int32, uintptr, []uintptr, []uintptr) int32](c.library, overrideSymbol)
	if err != nil {
		return err
	}
	var pinner runtime.Pinner
	defer pinner.Unpin()
	var names, values []uintptr
	for name, value := range p.Values {
		text := &append([]byte(name), 0)[0]
		pinner.Pin(text)
		names, values = append(names, uintptr(unsafe.Pointer(text))), append(values, uintptr(value))
	}
	device := c.memory.Queue.Device().Handle()
	return clblastError(override(device, p.Kernel, int32(clblastPrecisions[p.Precision]), uintptr(len(names)), names, values))
}

func (c *clblast) Detail() string { return c.detail }
func (c *clblast) Memory() Memory { return c.memory }
func (c *clblast) Wait() error    { return c.memory.Queue.Finish() }
func (c *clblast) Rest()          {}

func (c *clblast) Index(result []byte) int { return int(binary.NativeEndian.Uint32(result)) }

// Close drops CLBlast's programs, which it files under the address of their context.
func (c *clblast) Close() error {
	clearCache, err := function[func() int32](c.library, "CLBlastClearCache")
	if err != nil {
		return err
	}
	return errors.Join(c.releaseTemporary(), clblastError(clearCache()))
}

func (c *clblast) releaseTemporary() error {
	if c.temporary == nil {
		return nil
	}
	defer func() { c.temporary = nil }()
	return c.temporary.Release()
}

// allocateTemporary gives a gemm the work space that CLBlast would otherwise allocate
// in every call, inside the clock. Its other routines take none from the caller.
func (c *clblast) allocateTemporary(p kernels.Problem) error {
	if err := c.releaseTemporary(); err != nil || p.Op != kernels.Gemm || p.Batch > 0 {
		return err
	}
	size, err := c.temporarySize(p, 0)
	if err == nil && size > 0 {
		c.temporary, err = c.memory.Queue.Context().NewBuffer(cl.ReadWrite, int(size))
	}
	return err
}

func (c *clblast) Bind(call Call) (func() error, error) {
	if clblastPrecisions[call.Precision] == 0 {
		return nil, ErrNoRoutine
	}
	name, args, err := describe(call, false)
	if err != nil {
		return nil, err
	}
	name = "CLBlast" + capital(name, strings.IndexAny(name, "hsdcz"))
	// CLBlast takes a reduction's result straight after the length.
	if last := len(args) - 1; args[last].kind == resultKind {
		args = slices.Concat(args[:1], args[last:], args[1:last])
	}
	var f frame
	for _, a := range args {
		switch {
		case a.kind == optionKind && a.value == conjNoTrans:
			return nil, errForm
		case a.kind == rotationKind:
			return nil, clblastError(notImplemented)
		}
		f.pushCLBlast(a, call.Problem)
	}
	if err := c.checkTuned(call.Problem); err != nil {
		return nil, err
	}
	if err := c.allocateTemporary(call.Problem); err != nil {
		return nil, err
	}
	if call.Batch > 0 {
		name += "StridedBatched"
		push(&f, uintptr(call.Batch))
	}
	push(&f, new(c.memory.Queue.Handle()), nil)
	if c.temporary != nil {
		name += "WithTempBuffer"
		push(&f, c.temporary.Handle())
	}
	run, err := f.bind(c.library, name, reflect.TypeFor[int32]())
	return func() error { return clblastError(int32(run()[0].Int())) }, err
}

// pair is cl_float2 or cl_double2.
type pair[T float32 | float64] struct{ Re, Im T }

func (f *frame) pushCLBlast(a argument, p kernels.Problem) {
	switch {
	case a.kind == sizeKind:
		push(f, uintptr(a.value))
	case a.kind == optionKind:
		push(f, int32(a.value))
	case a.kind == arrayKind:
		push(f, a.buffer.Handle(), 0, uintptr(a.value))
		if p.Batch > 0 {
			push(f, uintptr(a.elements))
		}
	case a.kind != scalarKind:
		push(f, a.buffer.Handle(), 0)
	case dtype.Of(p.Precision).Half():
		push(f, uint16(dtype.Of(p.Precision).Encode(real(a.scalars[0]))))
	case a.precision == kernels.C64:
		push(f, pair[float32]{float32(real(a.scalars[0])), float32(imag(a.scalars[0]))})
	case a.precision == kernels.C128:
		push(f, pair[float64]{real(a.scalars[0]), imag(a.scalars[0])})
	default:
		f.pushReal(a)
	}
}

func clblastError(status int32) error {
	const firstOwn = -1000
	switch {
	case status == 0:
		return nil
	case status > firstOwn:
		return cl.Status(status)
	case status == notImplemented:
		return fmt.Errorf("%w: CLBlast has not implemented it", ErrNoRoutine)
	case status == -2044 || status == -2045:
		return fmt.Errorf("%w: CLBlast lacks this precision on this device", ErrNoRoutine)
	case status == -2046:
		return fmt.Errorf("CLBlast's kernel needs more local memory than the device has (%d)", status)
	case status == -2047:
		return fmt.Errorf("CLBlast needs every parameter of the kernel, and one is missing (%d)", status)
	case status == -2048 || status == -2041:
		return fmt.Errorf("CLBlast knows no such kernel (%d)", status)
	}
	return fmt.Errorf("CLBlast failed with status %d", status)
}

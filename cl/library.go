package cl

import (
	"fmt"
	"strconv"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
)

// proc is an entry point of the OpenCL library.
type proc struct {
	name string
	addr uintptr
}

// procs lists what load resolves: OpenCL 1.2 only, which every driver has.
var procs []*proc

func declare(name string) *proc {
	p := &proc{name: name}
	procs = append(procs, p)
	return p
}

// load opens the library once. Every function that can be a program's first
// call into the package calls it.
var load = sync.OnceValue(func() error {
	if strconv.IntSize != 64 {
		return fmt.Errorf("cl: %w: a 64-bit program is needed", ErrNoDriver)
	}
	defer guardSignals()()
	library, err := openLibrary()
	if err != nil {
		return fmt.Errorf("cl: %w (%w); %s", ErrNoLoader, err, installAdvice)
	}
	for _, p := range procs {
		if p.addr, err = findSymbol(library, p.name); err != nil {
			return fmt.Errorf("cl: %w (it predates OpenCL 1.2: %w); %s", ErrNoLoader, err, installAdvice)
		}
	}
	return nil
})

// check turns a returned cl_int into an error.
func (p *proc) check(code int32) error {
	if code == 0 {
		return nil
	}
	return fmt.Errorf("cl: %s: %w", p.name, Status(code))
}

// call calls a function that returns a status. The directive keeps Go memory
// alive and in place, provided that its pointer is converted to uintptr in the
// argument list itself. It allocates; see frame for the path that does not.
//
//go:uintptrescapes
func (p *proc) call(args ...uintptr) error {
	code, _, _ := purego.SyscallN(p.addr, args...)
	return p.check(int32(code))
}

// create calls a function that returns an object and ends in errcode_ret.
//
//go:uintptrescapes
func (p *proc) create(args ...uintptr) (uintptr, error) {
	f := newFrame()
	defer f.free()
	f.code = 0
	n := copy(f.args[:], args)
	f.args[n] = uintptr(unsafe.Pointer(&f.code))
	handle, _, _ := purego.SyscallN(p.addr, f.args[:n+1]...)
	return handle, p.check(f.code)
}

// callOn calls a function of one handle without allocating.
func (p *proc) callOn(handle uintptr) error {
	f := newFrame()
	defer f.free()
	return f.call(p, handle)
}

// cString returns s with a terminating zero.
func cString(s string) *byte { return &append([]byte(s), 0)[0] }

// first returns the address of s[0], or nil if s is empty, as OpenCL wants lists.
func first[T any](s []T) *T {
	if len(s) == 0 {
		return nil
	}
	return &s[0]
}

package peers

import (
	"cmp"
	"fmt"
	"reflect"
	"runtime"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/kernels"
)

// library is a shared library. One that has run stays loaded, since its threads
// and exit handlers may outlive any use.
type library struct {
	handle uintptr
	path   string
}

// load opens the first of the paths that it can, or else reports why the first failed.
func load(paths ...string) (library, error) {
	var firstErr error
	for _, path := range paths {
		handle, err := dlopen(path)
		if err == nil {
			return library{handle, path}, nil
		}
		firstErr = cmp.Or(firstErr, err)
	}
	return library{}, firstErr
}

// find loads the library at path or, if that is empty, one of the usual names.
// It must define the required symbol.
func find(path, required string, usual ...string) (library, error) {
	if path != "" {
		usual = []string{path}
	}
	l, err := load(usual...)
	if err == nil && !l.has(required) {
		err = fmt.Errorf("%s is another library: it lacks %s", l.path, required)
	}
	return l, err
}

func (l library) has(name string) bool {
	_, err := l.symbol(name)
	return err == nil
}

func (l library) symbol(name string) (uintptr, error) {
	address, err := dlsym(l.handle, name)
	if err != nil || address == 0 {
		return 0, fmt.Errorf("%w: %s", ErrNoRoutine, name)
	}
	return address, nil
}

// function returns the named C function as an F.
func function[F any](l library, name string) (f F, err error) {
	address, err := l.symbol(name)
	if err == nil {
		purego.RegisterFunc(&f, address)
	}
	return f, err
}

// frame is the argument list of a C function whose type is known only at run time.
type frame []reflect.Value

func push[T any](f *frame, values ...T) {
	for _, v := range values {
		*f = append(*f, reflect.ValueOf(v))
	}
}

// bind returns a function that calls the named one with the frame. The C function
// returns the given type, or nothing if that is nil.
func (f frame) bind(l library, name string, returns reflect.Type) (func() []reflect.Value, error) {
	address, err := l.symbol(name)
	if err != nil {
		return nil, err
	}
	var in, out []reflect.Type
	for _, v := range f {
		in = append(in, v.Type())
	}
	if returns != nil {
		out = append(out, returns)
	}
	fn := reflect.New(reflect.FuncOf(in, out, false))
	purego.RegisterFunc(fn.Interface(), address)
	return func() []reflect.Value { return fn.Elem().Call(f) }, nil
}

// pushReal passes a real scalar by value.
func (f *frame) pushReal(a argument) {
	if a.precision == kernels.F32 {
		push(f, float32(real(a.scalars[0])))
	} else {
		push(f, real(a.scalars[0]))
	}
}

// pointer gives the address of the scalars, for passing by reference.
func (a argument) pointer() unsafe.Pointer {
	var singles []float32
	var doubles []float64
	for _, s := range a.scalars {
		parts := []float64{real(s), imag(s)}[:a.precision.Size()/a.precision.Real().Size()]
		for _, part := range parts {
			singles, doubles = append(singles, float32(part)), append(doubles, part)
		}
	}
	if a.precision.Real() == kernels.F32 {
		return aligned(cl.Bytes(singles))
	}
	return aligned(cl.Bytes(doubles))
}

// aligned copies data to where a vector load may read it.
func aligned(data []byte) unsafe.Pointer { return unsafe.Pointer(&newHostBuffer(data)[0]) }

// fileNames lists the files that a library may be on this system.
func fileNames(stem, version string) []string {
	switch runtime.GOOS {
	case "windows":
		return []string{stem + ".dll", "lib" + stem + ".dll"}
	case "darwin":
		file := "lib" + stem + ".dylib"
		return []string{file, "/opt/homebrew/opt/" + stem + "/lib/" + file, "/usr/local/opt/" + stem + "/lib/" + file}
	}
	return []string{"lib" + stem + ".so." + version, "lib" + stem + ".so"}
}

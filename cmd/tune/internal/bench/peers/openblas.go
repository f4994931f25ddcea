package peers

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"time"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/blastune/blastune/kernels"
)

const (
	threadsSymbol = "openblas_set_num_threads"
	// spinCycles is the base-2 logarithm of the cycles for which OpenBLAS's idle
	// threads spin: about 2 ms. That spans the gap between calls in one turn. The
	// default, a tenth of a second, would run through the next implementation's turn.
	spinCycles = "22"
	restTime   = 6 * time.Millisecond
)

type openblas struct {
	library
	setThreads func(int32)
	empty      func() error
}

// OpenOpenBLAS loads OpenBLAS from path or, if that is empty, from the system's
// folders, and gives it all cores and its best kernels for this processor.
func OpenOpenBLAS(path string) (Library, error) {
	// KMP_BLOCKTIME is the spin time of builds on LLVM's OpenMP, in milliseconds.
	if err := errors.Join(os.Setenv("OPENBLAS_THREAD_TIMEOUT", spinCycles), os.Setenv("KMP_BLOCKTIME", "2")); err != nil {
		return nil, err
	}
	l, err := find(path, threadsSymbol, fileNames("openblas", "0")...)
	if err != nil {
		return nil, fmt.Errorf("%w; install OpenBLAS (Debian: libopenblas-dev) or give --openblas-lib", err)
	}
	o := &openblas{library: l}
	if strings.Contains(o.text("openblas_get_config"), "USE64BITINT") {
		return nil, fmt.Errorf("%s takes 64-bit sizes; give --openblas-lib an ordinary build", l.path)
	}
	if err := o.useBestCore(); err != nil {
		return nil, err
	}
	if o.setThreads, err = function[func(int32)](o.library, threadsSymbol); err != nil {
		return nil, err
	}
	o.setThreads(int32(runtime.NumCPU()))
	one := newHostBuffer(make([]byte, 4))
	nothing := kernels.Problem{Op: kernels.Axpy, Precision: kernels.F32, Shape: kernels.N(0)}
	o.empty, err = o.Bind(Call{Problem: nothing, Buffers: []Buffer{one, one}})
	return o, err
}

// bestCores lists OpenBLAS's kernel sets that use this processor's widest vectors.
func bestCores() []string {
	switch x := cpu.X86; {
	case x.HasAVX512F && x.HasAVX512VL && x.HasAVX512BW && x.HasAVX512DQ:
		return []string{"skylakex", "cooperlake", "sapphirerapids"}
	case x.HasAVX2 && x.HasFMA:
		return []string{"haswell", "zen"}
	}
	return nil
}

// useBestCore loads OpenBLAS again if it chose older kernels than the processor
// can run. It goes by model numbers, and so misjudges new and virtual processors.
func (o *openblas) useBestCore() (err error) {
	best := bestCores()
	if best == nil || slices.Contains(best, strings.ToLower(o.text("openblas_get_corename"))) {
		return nil
	}
	if err := errors.Join(dlclose(o.handle), os.Setenv("OPENBLAS_CORETYPE", best[0])); err != nil {
		return err
	}
	o.library, err = load(o.path)
	return err
}

// text calls a function that returns a string, if the library has it.
func (o *openblas) text(name string) string {
	get, err := function[func() string](o.library, name)
	if err != nil {
		return ""
	}
	return get()
}

func (o *openblas) Detail() string {
	release := strings.Fields(o.text("openblas_get_config"))
	detail := fmt.Sprintf("%s, %s kernels", strings.Join(release[:min(len(release), 2)], " "), o.text("openblas_get_corename"))
	if threads, err := function[func() int32](o.library, "openblas_get_num_threads"); err == nil {
		detail += fmt.Sprintf(", %d threads", threads())
	}
	return detail
}

func (o *openblas) Memory() Memory                     { return o }
func (o *openblas) Upload(data []byte) (Buffer, error) { return newHostBuffer(data), nil }
func (o *openblas) Empty() error                       { return o.empty() }
func (o *openblas) Wait() error                        { return nil }
func (o *openblas) Rest()                              { time.Sleep(restTime) }
func (o *openblas) Close() error                       { return nil }

func (o *openblas) Index(result []byte) int { return int(binary.NativeEndian.Uint64(result)) }

// Bind runs a batch, for which OpenBLAS has no call, as a program would: each
// core takes whole products if there are enough of them.
func (o *openblas) Bind(c Call) (func() error, error) {
	name, args, err := describe(c, false)
	if err != nil {
		return nil, err
	}
	products := make([]func(), max(c.Batch, 1))
	for i := range products {
		if products[i], err = o.bindProduct(c.Problem, "cblas_"+name, args, i); err != nil {
			return nil, err
		}
	}
	run := func(from, to int) {
		for _, product := range products[from:to] {
			product()
		}
	}
	return func() error {
		if len(products) < max(runtime.NumCPU(), 2) {
			run(0, len(products))
			return nil
		}
		o.setThreads(1)
		OnAllCores(len(products), run)
		o.setThreads(int32(runtime.NumCPU()))
		return nil
	}, nil
}

func (o *openblas) bindProduct(p kernels.Problem, name string, args []argument, product int) (func(), error) {
	var f frame
	var returned reflect.Value
	var returns reflect.Type
	for _, a := range args {
		var address unsafe.Pointer
		if b, ok := a.buffer.(hostBuffer); ok {
			address = unsafe.Pointer(&b[product*a.elements*a.size])
		} else if a.buffer != nil {
			return nil, errOtherMemory
		}
		switch {
		case a.kind == sizeKind || a.kind == optionKind:
			push(&f, int32(a.value))
		case a.kind == rotationKind || a.kind == scalarKind && a.precision.IsComplex():
			push(&f, a.pointer())
		case a.kind == scalarKind:
			f.pushReal(a)
		case a.kind == arrayKind:
			push(&f, address)
			push(&f, int32(a.value))
		case a.kind == packedKind:
			push(&f, address)
		case p.Op == kernels.Dot && p.Precision.IsComplex():
			name += "_sub"
			push(&f, address)
		default:
			returns = returnType(p, a)
			returned = reflect.NewAt(returns, address).Elem()
		}
	}
	run, err := f.bind(o.library, name, returns)
	return func() {
		if out := run(); returns != nil {
			returned.Set(out[0])
		}
	}, err
}

// returnType is the type in which CBLAS returns a reduction's result.
func returnType(p kernels.Problem, result argument) reflect.Type {
	switch {
	case p.Op == kernels.Iamax:
		return reflect.TypeFor[uint64]()
	case result.size == 4:
		return reflect.TypeFor[float32]()
	}
	return reflect.TypeFor[float64]()
}

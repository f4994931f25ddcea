package gonumblas

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/cl"
)

// A routine computes on the device's copies of a call's operands. A vector's copy is
// a matrix of one column; see [blas.Matrix.Vector].
type routine[T blas.Scalar] func(h *blas.Handle, copies []blas.Matrix[T]) error

// run makes a call on the device. Its arguments have been checked.
func run[T blas.Scalar](im *Implementation, compute routine[T], operands ...operand[T]) {
	if err := roundTrip(im, compute, operands, false); err != nil {
		panic(fmt.Errorf("gonumblas: %w", err))
	}
}

// runLevel3 is run for a call that may be left to im.host, in which case it reports false.
func runLevel3[T blas.Scalar](im *Implementation, w work, compute routine[T], operands ...operand[T]) bool {
	if im.host == nil {
		run(im, compute, operands...)
		return true
	}
	if isComplex[T]() {
		w.flops *= 4
	}
	if im.fixedCrossover && !repaysByFixedRule(w.flops, sizeOfAll(operands)) || !im.fixedCrossover && !repays(im, w, operands) {
		return false
	}
	err := roundTrip(im, compute, operands, true)
	switch {
	case err == nil:
		return true
	case errors.Is(err, errCompiling), !im.fixedCrossover && errors.Is(err, errNotStarted) && isBeyondDevice(err):
		return false
	}
	panic(fmt.Errorf("gonumblas: %w", err))
}

var (
	errCompiling = errors.New("the call's programs are being compiled")
	// errNotStarted marks a failure that has left the caller's operands as they were.
	errNotStarted = errors.New("the call cannot start")
)

// isBeyondDevice reports whether an error says that the device lacks the precision or the memory.
func isBeyondDevice(err error) bool {
	return errors.Is(err, blas.ErrUnsupported) || errors.Is(err, cl.ErrAllocationFailure) || errors.Is(err, cl.ErrOutOfHostMemory)
}

func sizeOfAll[T blas.Scalar](operands []operand[T]) (bytes int) {
	for i := range operands {
		bytes += operands[i].elements() * sizeOf[T]()
	}
	return bytes
}

// roundTrip copies the operands to the device, computes, and copies the results back. If
// hostCanServe is set and the programs are being compiled in the background, it fails with
// errCompiling before any copy.
func roundTrip[T blas.Scalar](im *Implementation, compute routine[T], operands []operand[T], hostCanServe bool) error {
	h := im.handle
	if h.Queue() == nil {
		return h.Finish() // says what is wrong with the handle
	}
	// Up to this size a transfer costs more than a copy on the host, so operands share one.
	const small = 256 << 10
	transfers := []transfer[T]{{operands: operands}}
	if sizeOfAll(operands) > small {
		transfers = make([]transfer[T], len(operands))
		for i := range operands {
			transfers[i].operands = operands[i : i+1]
		}
	}
	im.mu.Lock()
	defer im.mu.Unlock()
	var copies []blas.Matrix[T]
	for i := range transfers {
		if err := transfers[i].open(h, &im.workspaces[i]); err != nil {
			return fmt.Errorf("%w: %w", errNotStarted, err)
		}
		copies = transfers[i].appendCopies(copies)
	}
	if hostCanServe {
		ready, err := blas.CompileCalls(h, func(dry *blas.Handle) error { return compute(dry, copies) })
		if err != nil {
			return fmt.Errorf("%w: %w", errNotStarted, err)
		}
		if !ready {
			return errCompiling
		}
	}
	err := sendAndCompute(im, transfers, func() error { return compute(h, copies) })
	if err != nil {
		err = fmt.Errorf("%w: %w", errNotStarted, err)
	}
	for i := 0; i < len(transfers) && err == nil; i++ {
		err = transfers[i].fetch(h.Queue(), im.pinned)
	}
	if err != nil {
		_ = h.Finish() // no transfer may outlive the call; its failure says nothing new
	}
	return err
}

func sendAndCompute[T blas.Scalar](im *Implementation, transfers []transfer[T], compute func() error) error {
	for i := range transfers {
		if err := transfers[i].send(im.handle.Queue(), im.pinned); err != nil {
			return err
		}
	}
	if err := inOrder(im.handle); err != nil {
		return err
	}
	return errors.Join(compute(), inOrder(im.handle))
}

// inOrder makes the next command follow the earlier ones on any queue.
func inOrder(h *blas.Handle) error {
	if h.Queue().Properties()&cl.OutOfOrder == 0 {
		return nil
	}
	return h.Finish()
}

func sizeOf[T blas.Scalar]() int {
	var element T
	return int(unsafe.Sizeof(element))
}

func isComplex[T blas.Scalar]() bool {
	switch any((*T)(nil)).(type) {
	case *complex64, *complex128:
		return true
	}
	return false
}

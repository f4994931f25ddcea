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

// run makes a call whose arguments have been checked, and reports true. It reports false
// if the call is left to im.host. Flops are counted as for real elements.
func run[T blas.Scalar](im *Implementation, flops float64, compute routine[T], operands ...operand[T]) bool {
	bytes := 0
	for i := range operands {
		bytes += operands[i].elements() * sizeOf[T]()
	}
	if isComplex[T]() {
		flops *= 4
	}
	if im.host != nil && !repays(flops, bytes) {
		return false
	}
	// Up to this size a transfer costs more than a copy on the host, so operands share one.
	const small = 256 << 10
	shipments := [][]operand[T]{operands}
	if bytes > small {
		shipments = shipments[:0]
		for i := range operands {
			shipments = append(shipments, operands[i:i+1])
		}
	}
	im.mu.Lock()
	defer im.mu.Unlock()
	if err := roundTrip(im, compute, shipments); err != nil {
		_ = im.handle.Finish() // no transfer may outlive the call; its failure says nothing new
		panic(fmt.Errorf("gonumblas: %w", err))
	}
	return true
}

func roundTrip[T blas.Scalar](im *Implementation, compute routine[T], groups [][]operand[T]) error {
	h := im.handle
	if h.Queue() == nil {
		return h.Finish() // says what is wrong with the handle
	}
	shipments := make([]shipment[T], len(groups))
	var copies []blas.Matrix[T]
	for i, operands := range groups {
		s := &shipments[i]
		if err := s.open(h, &im.depots[i], operands); err != nil {
			return err
		}
		defer s.whole.Release()
		if err := s.send(h.Queue()); err != nil {
			return err
		}
		copies = s.appendCopies(copies)
	}
	err := inOrder(h)
	if err == nil {
		err = errors.Join(compute(h, copies), inOrder(h))
	}
	for i := 0; i < len(shipments) && err == nil; i++ {
		err = shipments[i].fetch(h.Queue())
	}
	return err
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

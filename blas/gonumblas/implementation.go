package gonumblas

import (
	"errors"
	"sync"

	gonum "gonum.org/v1/gonum/blas"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/internal/kernel/plan"
)

// Host is a BLAS that computes in host memory, such as gonum's own.
type Host interface {
	gonum.Float32
	gonum.Float64
	gonum.Complex64
	gonum.Complex128
}

// Implementation is a BLAS on a device. It is safe from many goroutines, whose calls
// take turns.
type Implementation struct {
	handle *blas.Handle
	host   Host

	mu sync.Mutex
	// The operands of a small call share the first depot. Those of another have one each.
	depots [plan.MaxOperands]depot
}

var _ Host = (*Implementation)(nil)

// Option changes an [Implementation].
type Option func(*Implementation)

// WithHost sends to host the calls that are too small to repay their transfers: all
// of levels 1 and 2, and products up to about 80×80×80.
func WithHost(host Host) Option { return func(im *Implementation) { im.host = host } }

// New makes an implementation that computes through h, which must stay open while it
// is used. Without [WithHost], only rotg and rotmg compute on the host.
func New(h *blas.Handle, options ...Option) *Implementation {
	im := &Implementation{handle: h}
	for _, option := range options {
		option(im)
	}
	return im
}

// Release frees the memory that the implementation keeps from call to call, which
// grows to the size of the largest operands. A later call allocates it again.
func (im *Implementation) Release() (err error) {
	im.mu.Lock()
	defer im.mu.Unlock()
	for i := range im.depots {
		err = errors.Join(err, im.depots[i].release())
	}
	return err
}

// repays reports whether a call is worth the trip. Both costs are stated as the
// floating-point operations that a host does in the same time.
func repays(flops float64, bytes int) bool {
	const perCall, perByte = 1 << 19, 3
	return flops > perCall+perByte*float64(bytes)
}

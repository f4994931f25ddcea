package gonumblas

import (
	"errors"
	"sync"

	gonum "gonum.org/v1/gonum/blas"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/runtime/staging"
	"github.com/blastune/blastune/internal/runtime/team"
)

// Host is a BLAS that computes in host memory, such as gonum's own.
type Host interface {
	gonum.Float32
	gonum.Float64
	gonum.Complex64
	gonum.Complex128
}

// Implementation is a BLAS on a device. It is safe from many goroutines, whose calls
// on the device take turns.
type Implementation struct {
	handle *blas.Handle
	// host serves levels 1 and 2 and small calls. It is nil with DeviceOnly.
	host Host
	// fixedCrossover is set by WithHost. Otherwise crossovers decide what is small.
	fixedCrossover bool
	crossovers     crossovers

	mu sync.Mutex
	// The operands of a small call share the first workspace. Those of another have one each.
	workspaces [plan.MaxOperands]workspace
	pinned     *staging.Pool
}

var _ Host = (*Implementation)(nil)

// Option changes an [Implementation].
type Option func(*Implementation)

// WithHost sends to host the calls that are too small to repay their transfers: all
// of levels 1 and 2, and products up to about 80×80×80. Nothing is measured.
func WithHost(host Host) Option {
	return func(im *Implementation) { im.host, im.fixedCrossover = host, true }
}

// DeviceOnly runs every call on the device, however small. Only rotg and rotmg, which take
// no vector, compute on the host.
func DeviceOnly() Option { return func(im *Implementation) { im.host = nil } }

// New makes an implementation that computes through h, which must stay open while it is used.
//
// Without an option, a call runs on the device only if that is faster than gonum's own BLAS,
// transfers included. The first large call in a precision measures both, which takes a
// fraction of a second. The outcome is stored in h's cache folder, so later runs place each
// call as the first did, and get the same results. The host also serves the calls for which
// the device lacks the precision or the memory and, if h has [blas.WithBackgroundCompile],
// those whose programs are not compiled yet.
func New(h *blas.Handle, options ...Option) *Implementation {
	threads := team.New(team.Threads())
	im := &Implementation{handle: h, host: threadedHost{team: threads}}
	if q := h.Queue(); q != nil {
		im.pinned = staging.For(q.Device(), threads, staging.FrequentThreshold)
	}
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
	for i := range im.workspaces {
		err = errors.Join(err, im.workspaces[i].release())
	}
	return errors.Join(err, im.pinned.Release())
}

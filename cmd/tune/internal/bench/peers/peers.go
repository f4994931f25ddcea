package peers

import (
	"errors"

	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// ErrNoRoutine marks a problem that a library has no call for.
var ErrNoRoutine = errors.New("no such call")

var errOtherMemory = errors.New("a buffer belongs to another memory")

// Call is a problem with its arguments.
type Call struct {
	kernels.Problem
	// Buffers follows the order of Problem.Operands. Each is stored without gaps.
	Buffers []Buffer
	// Scalars holds alpha, then beta.
	Scalars [plan.MaxScalars]complex128
}

// Library is a loaded BLAS, for one goroutine at a time.
type Library interface {
	// Detail gives its version and the settings that decide its speed.
	Detail() string
	// Memory is where its operands live.
	Memory() Memory
	// Bind prepares a call, so that start does no more than an application would.
	// The next Bind may release what it holds. The goroutine that calls start must call Wait.
	Bind(c Call) (start func() error, err error)
	// Index reads the result of its iamax, and counts from 0.
	Index(result []byte) int
	// Wait returns when all that was started has ended.
	Wait() error
	// Rest returns when none of its threads uses a processor.
	Rest()
	Close() error
}

// Memory is the address space of one API.
type Memory interface {
	// Upload makes a buffer with a copy of data, which is not empty.
	Upload(data []byte) (Buffer, error)
	// Empty starts the least work that the API has: a kernel that does nothing.
	Empty() error
}

// Buffer is an array in a [Memory]. Its methods wait for their work.
type Buffer interface {
	// Handle is the cl_mem or the address.
	Handle() uintptr
	Read(dst []byte) error
	// CopyFrom copies a buffer of the same size and memory.
	CopyFrom(src Buffer) error
	Release() error
}

package backend

import (
	"errors"
	"sync"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/cl"
)

// Errors to test for with errors.Is.
var (
	// ErrInUse marks the setup of a context that has been used.
	ErrInUse = errors.New("already in use")
	// ErrNotFound marks a device, queue, program or kernel that a context lacks.
	ErrNotFound = errors.New("not found")
	// ErrDuplicate marks a program whose name is taken.
	ErrDuplicate = errors.New("the name is taken")
)

var registry struct {
	sync.Mutex
	current int
	slots   map[int]*slot
}

// slot is a number's setup, and its context from the first use on.
type slot struct {
	setup   setup
	options []blas.Option
	context *Context
}

// slotOf needs the registry's lock.
func slotOf(id int) *slot {
	if registry.slots[id] == nil {
		if registry.slots == nil {
			registry.slots = map[int]*slot{}
		}
		registry.slots[id] = &slot{}
	}
	return registry.slots[id]
}

// Switch makes context id the current one. That is no use of it yet.
func Switch(id int) {
	registry.Lock()
	defer registry.Unlock()
	registry.current = id
}

// CurrentID is the number of the current context.
func CurrentID() int {
	registry.Lock()
	defer registry.Unlock()
	return registry.current
}

// Get returns context id, which it makes on first use.
func Get(id int) (_ *Context, err error) {
	registry.Lock()
	defer registry.Unlock()
	s := slotOf(id)
	if s.context == nil {
		s.context, err = newContext(id, &s.setup, s.options)
	}
	return s.context, err
}

// Current returns the current context, which it makes on first use.
func Current() (*Context, error) { return Get(CurrentID()) }

func ofCurrent[T any](get func(*Context) (T, error)) (none T, _ error) {
	c, err := Current()
	if err != nil {
		return none, err
	}
	return get(c)
}

// CurrentDevice returns the current device of the current context.
func CurrentDevice() (*cl.Device, error) {
	return ofCurrent(func(c *Context) (*cl.Device, error) { return c.Device(), nil })
}

// CurrentQueue returns the current queue of the current context.
func CurrentQueue() (*cl.Queue, error) { return ofCurrent((*Context).Queue) }

// CurrentBLAS returns the handle on the current queue of the current context.
func CurrentBLAS() (*blas.Handle, error) { return ofCurrent((*Context).BLAS) }

// Release waits for the work of all handles, gives up every context and setup, and
// makes context 0 current. The numbers can then be set up again.
func Release() (err error) {
	registry.Lock()
	defer registry.Unlock()
	for _, s := range registry.slots {
		if s.context != nil {
			err = errors.Join(err, s.context.release())
		}
		err = errors.Join(err, s.setup.release())
	}
	registry.slots, registry.current = nil, 0
	return err
}

package cl

import (
	"errors"
	"fmt"
	"sync/atomic"
)

// class describes one type of reference-counted OpenCL object.
type class struct {
	name                  string
	retain, release, info *proc
	refCount              uintptr // the query for its reference count
	invalid               Status
}

func (c *class) query(handle uintptr) *query { return &query{proc: c.info, handle: handle} }

func (c *class) references(handle uintptr) (int, error) {
	q := c.query(handle)
	n := q.count(c.refCount)
	return n, q.err
}

func (c *class) errReleased() error { return fmt.Errorf("cl: %s %w", c.name, ErrReleased) }

func (c *class) errNil() error { return fmt.Errorf("cl: the %s is nil: %w", c.name, c.invalid) }

// inspect starts an adoption: it returns a query of a handle from outside.
func (c *class) inspect(handle uintptr) *query {
	q := c.query(handle)
	if q.err = load(); q.err == nil && handle == 0 {
		q.err = c.errNil()
	}
	return q
}

// object owns one OpenCL reference. It gives that up when the last holder
// leaves: the owner (by Release), children, and calls in progress.
type object struct {
	class  *class
	handle uintptr
	parent *object
	state  atomic.Int64 // holders times oneHolder, plus ownerBit until Release
	lent   atomic.Bool  // code outside this package has the handle
}

const (
	ownerBit  = 1
	oneHolder = 2
)

// init takes over a reference to handle. The caller holds parent, if there is one.
func (o *object) init(c *class, handle uintptr, parent *object) {
	o.class, o.handle, o.parent = c, handle, parent
	o.state.Store(ownerBit)
	if parent != nil {
		parent.share()
	}
}

// hold keeps the handle valid until drop. It fails after Release.
func (o *object) hold() error { return o.holdIf(ownerBit) }

// holdAlive is hold that also succeeds after Release, while other holders remain.
func (o *object) holdAlive() error { return o.holdIf(-1) }

func (o *object) holdIf(mask int64) error {
	for {
		state := o.state.Load()
		if state&mask == 0 {
			return o.errGone()
		}
		if o.state.CompareAndSwap(state, state+oneHolder) {
			return nil
		}
	}
}

func (o *object) errGone() error {
	if o.class == nil {
		return fmt.Errorf("cl: a zero value is no OpenCL object: %w", ErrInvalidValue)
	}
	return o.class.errReleased()
}

// share adds a holder to an object that is already held.
func (o *object) share() { o.state.Add(oneHolder) }

// drop undoes hold or share. If it is the last holder, nobody is left to hear of an error.
func (o *object) drop() {
	if o.state.Add(-oneHolder) == 0 {
		_ = o.destroy()
	}
}

func (o *object) destroy() error {
	if o.class.release == nil {
		return nil // the handle is borrowed
	}
	err := o.class.release.callOn(o.handle)
	if o.parent != nil {
		o.parent.drop()
	}
	return err
}

func (o *object) release() error {
	if o.state.And(^ownerBit) == ownerBit {
		return o.destroy()
	}
	return nil
}

// holder is an object with its own rule for when it may be used.
type holder interface {
	acquire() (*object, error)
}

func lend(h holder) uintptr {
	o, err := h.acquire()
	if err != nil {
		return 0
	}
	defer o.drop()
	o.lent.Store(true)
	return o.handle
}

func retain(h holder) (uintptr, error) {
	o, err := h.acquire()
	if err != nil {
		return 0, err
	}
	defer o.drop()
	o.lent.Store(true)
	if err := o.class.retain.callOn(o.handle); err != nil {
		return 0, err
	}
	return o.handle, nil
}

func references(h holder) (int, error) {
	o, err := h.acquire()
	if err != nil {
		return 0, err
	}
	defer o.drop()
	return o.class.references(o.handle)
}

// adoptChild makes o the owner of a new reference to the object under query,
// and returns that object's context, which o keeps alive.
func (o *object) adoptChild(c *class, q *query, contextParam uintptr) (*Context, error) {
	handle := q.pointer(contextParam)
	if q.err != nil {
		return nil, q.err
	}
	context, err := AdoptContext(handle)
	if err != nil {
		return nil, err
	}
	if err := c.retain.callOn(q.handle); err != nil {
		return nil, errors.Join(err, context.Release())
	}
	o.init(c, q.handle, &context.core.object)
	o.lent.Store(true)
	return context.borrow(), context.Release()
}

package cl

import (
	"fmt"
	"sync"
)

var (
	clCreateUserEvent = declare("clCreateUserEvent")

	eventClass = &class{
		name: "event", refCount: 0x11D2, invalid: ErrInvalidEvent,
		retain: declare("clRetainEvent"), release: declare("clReleaseEvent"), info: declare("clGetEventInfo"),
	}
)

const (
	eventQueue   = 0x11D0
	eventContext = 0x11D4
)

// Event is a slot for an OpenCL event. The zero value is empty: it counts as
// complete, and wait lists skip it, as they skip nil.
//
// A command that is given an Event as done stores its event there and releases
// the one before. So one Event chains commands without allocating:
//
//	var last cl.Event
//	defer last.Release()
//	chain := []*cl.Event{&last}
//	err = q.Launch(first, r, args, chain, &last)
//	err = q.Launch(second, r, args, chain, &last)
//
// An Event must not be copied; see [Event.Set].
type Event struct {
	mu       sync.Mutex
	ref      eventRef
	released bool
	users    int        // calls that are using a handle from this slot
	retired  []eventRef // replaced while there were users
}

// eventRef is one reference to a cl_event, with a hold on its parent.
type eventRef struct {
	handle  uintptr
	context *Context
	queue   *Queue // nil for user events and adopted ones
}

func (r eventRef) parent() *object {
	if r.queue != nil {
		return &r.queue.object
	}
	return &r.context.core.object
}

func (r eventRef) release() error {
	if r.handle == 0 {
		return nil
	}
	defer r.parent().drop()
	return eventClass.release.callOn(r.handle)
}

// NewUserEvent makes an event that ends when [Event.Signal] is called.
func (c *Context) NewUserEvent() (*Event, error) {
	o, err := c.acquire()
	if err != nil {
		return nil, err
	}
	defer o.drop()
	handle, err := clCreateUserEvent.create(o.handle)
	if err != nil {
		return nil, err
	}
	e := new(Event)
	return e, e.store(eventRef{handle: handle, context: c.borrow()}, false)
}

// AdoptEvent wraps an existing cl_event, which it retains until Release.
func AdoptEvent(handle uintptr) (*Event, error) {
	var adopted object
	context, err := adopted.adoptChild(eventClass, eventClass.inspect(handle), eventContext)
	if err != nil {
		return nil, err
	}
	// The slot takes over the reference and the hold on the context.
	return &Event{ref: eventRef{handle: handle, context: context}}, nil
}

// store takes over the reference in ref, whose parent the caller holds.
func (e *Event) store(ref eventRef, released bool) error {
	if ref.handle != 0 {
		ref.parent().share()
	}
	e.mu.Lock()
	old := e.ref
	e.ref, e.released = ref, released
	if e.users > 0 {
		e.retired = append(e.retired, old)
		old = eventRef{}
	}
	e.mu.Unlock()
	return old.release()
}

// hold returns the slot's event. Unless that is empty, it stays valid until drop.
func (e *Event) hold() (eventRef, error) {
	if e == nil {
		return eventRef{}, nil
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.released {
		return eventRef{}, eventClass.errReleased()
	}
	if e.ref.handle != 0 {
		e.users++
	}
	return e.ref, nil
}

// holdFilled is hold for calls that make no sense on an empty slot.
func (e *Event) holdFilled() (eventRef, error) {
	ref, err := e.hold()
	if err == nil && ref.handle == 0 {
		err = fmt.Errorf("cl: the event is empty; pass it to a command first: %w", ErrInvalidEvent)
	}
	return ref, err
}

func (e *Event) drop() {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.users--; e.users > 0 {
		return
	}
	for _, ref := range e.retired {
		_ = ref.release() // its owner has left
	}
	e.retired = nil
}

// Set makes e stand for the event that src holds now, with a reference of its
// own. A nil or empty src makes e empty.
func (e *Event) Set(src *Event) error {
	if e == nil {
		return eventClass.errNil()
	}
	ref, err := src.hold()
	if err != nil {
		return err
	}
	if ref.handle != 0 {
		defer src.drop()
		if err := eventClass.retain.callOn(ref.handle); err != nil {
			return err
		}
	}
	return e.store(ref, false)
}

// Release gives up the event. A command or Set may fill the slot again.
func (e *Event) Release() error {
	if e == nil {
		return nil
	}
	return e.store(eventRef{}, true)
}

// Handle lends the cl_event. It is zero if e is empty or released.
func (e *Event) Handle() uintptr {
	ref, _ := e.hold()
	if ref.handle != 0 {
		e.drop()
	}
	return ref.handle
}

// Retain returns the cl_event with a new reference, which the caller must release.
func (e *Event) Retain() (uintptr, error) {
	ref, err := e.holdFilled()
	if err != nil {
		return 0, err
	}
	defer e.drop()
	if err := eventClass.retain.callOn(ref.handle); err != nil {
		return 0, err
	}
	return ref.handle, nil
}

// RefCount returns the driver's reference count, for finding leaks.
func (e *Event) RefCount() (int, error) {
	ref, err := e.holdFilled()
	if err != nil {
		return 0, err
	}
	defer e.drop()
	return eventClass.references(ref.handle)
}

var errForeignEvent = fmt.Errorf("cl: an event in the wait list %w", ErrWrongContext)

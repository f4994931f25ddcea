package cl

import (
	"errors"
	"fmt"
)

var (
	clCreateCommandQueue = declare("clCreateCommandQueue")
	clFlush              = declare("clFlush")
	clFinish             = declare("clFinish")
	clEnqueueMarker      = declare("clEnqueueMarkerWithWaitList")
	clEnqueueBarrier     = declare("clEnqueueBarrierWithWaitList")

	queueClass = &class{
		name: "queue", refCount: 0x1092, invalid: ErrInvalidQueue,
		retain: declare("clRetainCommandQueue"), release: declare("clReleaseCommandQueue"), info: declare("clGetCommandQueueInfo"),
	}
)

const (
	queueContext    = 0x1090
	queueDevice     = 0x1091
	queueProperties = 0x1093
)

// QueueProperties is a set of options for a queue. Zero is an in-order queue without profiling.
type QueueProperties uint64

// The properties of a queue.
const (
	OutOfOrder QueueProperties = 1 << 0 // only events and barriers order the commands
	Profiling  QueueProperties = 1 << 1 // events record times
)

// Queue is an OpenCL command queue.
type Queue struct {
	object
	context    *Context
	device     *Device
	properties QueueProperties
	transfers  transfers
}

// NewQueue makes a queue for one of the context's devices.
func (c *Context) NewQueue(device *Device, properties QueueProperties) (*Queue, error) {
	o, err := c.acquire()
	if err != nil {
		return nil, err
	}
	defer o.drop()
	if err := c.checkDevice(device); err != nil {
		return nil, err
	}
	handle, err := clCreateCommandQueue.create(o.handle, device.handle, uintptr(properties))
	if err != nil {
		return nil, err
	}
	q := &Queue{context: c.borrow(), device: device, properties: properties}
	q.init(queueClass, handle, o)
	return q, nil
}

// NewQueueAt makes a queue for the device at the given index of [Context.Devices].
func (c *Context) NewQueueAt(index int, properties QueueProperties) (*Queue, error) {
	o, err := c.acquire()
	if err != nil {
		return nil, err
	}
	defer o.drop()
	if index < 0 || index >= len(c.core.devices) {
		return nil, fmt.Errorf("cl: %w: %d; the context has devices 0 to %d", ErrNoDevice, index, len(c.core.devices)-1)
	}
	return c.NewQueue(c.core.devices[index], properties)
}

// NewQueues makes one queue for each of the context's devices.
func (c *Context) NewQueues(properties QueueProperties) ([]*Queue, error) {
	o, err := c.acquire()
	if err != nil {
		return nil, err
	}
	defer o.drop()
	var queues []*Queue
	for _, device := range c.core.devices {
		q, err := c.NewQueue(device, properties)
		if err != nil {
			for _, made := range queues {
				err = errors.Join(err, made.Release())
			}
			return nil, err
		}
		queues = append(queues, q)
	}
	return queues, nil
}

// AdoptQueue wraps an existing cl_command_queue, which it retains until Release.
func AdoptQueue(handle uintptr) (*Queue, error) {
	info := queueClass.inspect(handle)
	q := &Queue{properties: queryValue[QueueProperties](info, queueProperties)}
	device := info.pointer(queueDevice)
	if info.err != nil {
		return nil, info.err
	}
	var err error
	if q.device, err = AdoptDevice(device); err != nil {
		return nil, err
	}
	if q.context, err = q.adoptChild(queueClass, info, queueContext); err != nil {
		return nil, err
	}
	return q, nil
}

// Context returns the queue's context, borrowed.
func (q *Queue) Context() *Context { return q.context }

// Device returns the queue's device.
func (q *Queue) Device() *Device { return q.device }

// Properties returns the queue's properties.
func (q *Queue) Properties() QueueProperties { return q.properties }

// Flush hands the enqueued commands to the device.
func (q *Queue) Flush() error { return q.drain(clFlush) }

// Finish waits until the enqueued commands have ended.
func (q *Queue) Finish() error { return q.drain(clFinish) }

func (q *Queue) drain(p *proc) error {
	if _, err := q.acquire(); err != nil {
		return err
	}
	defer q.drop()
	defer q.transfers.reap()
	return p.callOn(q.handle)
}

// Marker enqueues a command that ends when the events in wait have, or, without
// any, when all earlier commands have.
func (q *Queue) Marker(wait []*Event, done *Event) error {
	return q.submit(clEnqueueMarker, wait, done)
}

// Barrier is a [Queue.Marker] that also holds back all later commands.
func (q *Queue) Barrier(wait []*Event, done *Event) error {
	return q.submit(clEnqueueBarrier, wait, done)
}

func (q *Queue) submit(p *proc, wait []*Event, done *Event) error {
	if _, err := q.acquire(); err != nil {
		return err
	}
	defer q.drop()
	f := newFrame()
	defer f.free()
	return f.enqueue(q, p, wait, done, q.handle)
}

// Release gives up the queue. It does not wait: enqueued commands still run.
func (q *Queue) Release() error {
	if q == nil {
		return nil
	}
	var err error
	if q.hold() == nil {
		// The driver flushes at the last release, which events and transfers may put off.
		if q.state.Load() != ownerBit+oneHolder {
			err = clFlush.callOn(q.handle)
		}
		q.transfers.reap()
		q.drop()
	}
	return errors.Join(err, q.release())
}

// Handle lends the cl_command_queue. It is zero after Release.
func (q *Queue) Handle() uintptr { return lend(q) }

// Retain returns the cl_command_queue with a new reference, which the caller must release.
func (q *Queue) Retain() (uintptr, error) { return retain(q) }

// RefCount returns the driver's reference count, for finding leaks.
func (q *Queue) RefCount() (int, error) { return references(q) }

func (q *Queue) acquire() (*object, error) {
	if q == nil {
		return nil, queueClass.errNil()
	}
	return &q.object, q.hold()
}

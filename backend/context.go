package backend

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/cl"
)

// Context is a numbered context, with its devices, queues and programs. One device
// is current, and each device has a current queue.
type Context struct {
	id      int
	context *cl.Context
	options []blas.Option

	mu       sync.Mutex
	devices  []*device
	current  *device
	programs map[string]*program
}

type device struct {
	*cl.Device
	queues  []*queueHandle
	current int
}

// queueHandle is a queue with its handle, which is opened on first use.
type queueHandle struct {
	queue  *cl.Queue
	handle *blas.Handle
}

func newContext(id int, s *setup, options []blas.Option) (*Context, error) {
	c := &Context{id: id, options: options, programs: map[string]*program{}}
	var err error
	if c.context, err = s.open(); err != nil {
		return nil, c.wrap(err)
	}
	for _, d := range c.context.Devices() {
		c.devices = append(c.devices, &device{Device: d})
	}
	c.current = c.devices[0]
	for i, q := range s.queues {
		d, err := c.find(q.Device())
		if err != nil {
			return nil, err
		}
		d.queues = append(d.queues, &queueHandle{queue: q})
		if i == 0 {
			c.current = d
		}
	}
	return c, nil
}

func (c *Context) wrap(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("backend: context %d: %w", c.id, err)
}

func (c *Context) find(wanted *cl.Device) (*device, error) {
	i := slices.IndexFunc(c.devices, func(d *device) bool { return d.Handle() == wanted.Handle() })
	if i < 0 {
		return nil, c.wrap(fmt.Errorf("the device was %w; take one of Devices", ErrNotFound))
	}
	return c.devices[i], nil
}

// ID is the context's number.
func (c *Context) ID() int { return c.id }

// CL lends the OpenCL context.
func (c *Context) CL() *cl.Context { return c.context }

// Devices lists the context's devices.
func (c *Context) Devices() []*cl.Device { return c.context.Devices() }

// Device is the current device.
func (c *Context) Device() *cl.Device {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.current.Device
}

// SwitchDevice makes one of the context's devices current, with its current queue.
func (c *Context) SwitchDevice(device *cl.Device) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	d, err := c.find(device)
	if err == nil {
		c.current = d
	}
	return err
}

// queuesOf gives a device's queues, of which there is at least one.
func (c *Context) queuesOf(d *device) ([]*queueHandle, error) {
	if c.context.Handle() == 0 {
		return nil, c.wrap(cl.ErrReleased)
	}
	if len(d.queues) == 0 {
		if _, err := c.addQueue(d, 0); err != nil {
			return nil, err
		}
	}
	return d.queues, nil
}

func (c *Context) addQueue(d *device, properties cl.QueueProperties) (*cl.Queue, error) {
	q, err := c.context.NewQueue(d.Device, properties)
	if err != nil {
		return nil, c.wrap(err)
	}
	d.queues = append(d.queues, &queueHandle{queue: q})
	return q, nil
}

// AddQueue gives a device a further queue, and lends it. The first queue that a
// device gets is its current one.
func (c *Context) AddQueue(device *cl.Device, properties cl.QueueProperties) (*cl.Queue, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	d, err := c.find(device)
	if err != nil {
		return nil, err
	}
	return c.addQueue(d, properties)
}

// Queues lends a device's queues.
func (c *Context) Queues(device *cl.Device) ([]*cl.Queue, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	d, err := c.find(device)
	if err != nil {
		return nil, err
	}
	own, err := c.queuesOf(d)
	var queues []*cl.Queue
	for _, q := range own {
		queues = append(queues, q.queue)
	}
	return queues, err
}

// SwitchQueue makes current the queue at index among the current device's [Context.Queues].
func (c *Context) SwitchQueue(index int) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	queues, err := c.queuesOf(c.current)
	if err != nil {
		return err
	}
	if index < 0 || index >= len(queues) {
		return c.wrap(fmt.Errorf("queue %d was %w; %s has queues 0 to %d", index, ErrNotFound, c.current, len(queues)-1))
	}
	c.current.current = index
	return nil
}

// Queue lends the current queue.
func (c *Context) Queue() (*cl.Queue, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	queues, err := c.queuesOf(c.current)
	if err != nil {
		return nil, err
	}
	return queues[c.current.current].queue, nil
}

// BLAS lends the handle on the current queue; do not close it. Vectors and matrices
// serve every handle of their context.
func (c *Context) BLAS() (*blas.Handle, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	queues, err := c.queuesOf(c.current)
	if err != nil {
		return nil, err
	}
	q := queues[c.current.current]
	if q.handle == nil {
		q.handle, err = blas.OpenQueue(q.queue, c.options...)
	}
	return q.handle, c.wrap(err)
}

func (c *Context) release() (err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, d := range c.devices {
		for _, q := range d.queues {
			err = errors.Join(err, q.handle.Close(), q.queue.Release())
		}
	}
	for _, p := range c.programs {
		err = errors.Join(err, p.release())
	}
	clear(c.programs)
	return errors.Join(err, c.context.Release())
}

package backend

import (
	"errors"
	"fmt"
	"slices"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/cl"
)

// setup says how a context is to be made: of devices, or of references to the
// application's objects. The zero setup stands for device 0.
type setup struct {
	devices []*cl.Device
	context *cl.Context
	queues  []*cl.Queue
}

func (s *setup) release() error {
	err := s.context.Release()
	for _, q := range s.queues {
		err = errors.Join(err, q.Release())
	}
	return err
}

func setupError(id int, err error) error {
	return fmt.Errorf("backend: setting up context %d: %w", id, err)
}

// change edits a slot whose context has not been used.
func change(id int, edit func(*slot) error) error {
	registry.Lock()
	defer registry.Unlock()
	s := slotOf(id)
	if s.context != nil {
		return setupError(id, fmt.Errorf("it is %w; set it up before its first use, or take another number", ErrInUse))
	}
	return edit(s)
}

// install replaces an earlier setup.
func install(id int, next setup) error {
	return change(id, func(s *slot) error {
		previous := s.setup
		s.setup = next
		return previous.release()
	})
}

// SetupDevices says that context id is to hold the devices, which must be of one platform.
func SetupDevices(id int, devices ...*cl.Device) error {
	if len(devices) == 0 {
		return setupError(id, fmt.Errorf("the list of devices is empty: %w", cl.ErrNoDevice))
	}
	for i, d := range devices {
		if d.Handle() == 0 || d.Platform() != devices[0].Platform() || slices.Contains(devices[:i], d) {
			return setupError(id, fmt.Errorf("device %d of the list is nil, repeated or of another platform: %w", i, cl.ErrInvalidDevice))
		}
	}
	return install(id, setup{devices: slices.Clone(devices)})
}

// SetupType says that context id is to hold the devices of a type, from the platform
// of the first one that [cl.Devices] lists.
func SetupType(id int, kind cl.DeviceType) error {
	all, err := cl.Devices()
	if err != nil {
		return setupError(id, err)
	}
	var devices []*cl.Device
	for _, d := range all {
		if d.Info().Type&kind != 0 && (devices == nil || d.Platform() == devices[0].Platform()) {
			devices = append(devices, d)
		}
	}
	if devices == nil {
		return setupError(id, fmt.Errorf(`%w of type %s; "tune devices" lists those there are`, cl.ErrNoDevice, kind))
	}
	return install(id, setup{devices: devices})
}

// SetupExisting says that context id is the application's own, with any number of
// its queues for each device. They are retained until [Release]. The first queue is
// current; a device without any gets one on first use.
func SetupExisting(id int, context *cl.Context, queues ...*cl.Queue) error {
	var s setup
	err := s.adopt(context, queues)
	if err != nil {
		err = setupError(id, err)
	} else {
		err = install(id, s)
	}
	if err != nil {
		return errors.Join(err, s.release())
	}
	return nil
}

func (s *setup) adopt(context *cl.Context, queues []*cl.Queue) (err error) {
	if context.Handle() == 0 {
		return fmt.Errorf("the context is nil or %w", cl.ErrReleased)
	}
	if s.context, err = cl.AdoptContext(context.Handle()); err != nil {
		return err
	}
	for i, q := range queues {
		if q.Handle() == 0 {
			return fmt.Errorf("queue %d is nil or %w", i, cl.ErrReleased)
		}
		if !q.Context().Same(context) {
			return fmt.Errorf("queue %d %w", i, cl.ErrWrongContext)
		}
		own, err := cl.AdoptQueue(q.Handle())
		if err != nil {
			return err
		}
		s.queues = append(s.queues, own)
	}
	return nil
}

// SetupOptions gives the options with which context id opens its [blas.Handle]s.
func SetupOptions(id int, options ...blas.Option) error {
	return change(id, func(s *slot) error {
		s.options = slices.Clone(options)
		return nil
	})
}

// open gives the setup's context, which it makes if there is none.
func (s *setup) open() (_ *cl.Context, err error) {
	if s.context != nil {
		return s.context, nil
	}
	devices := s.devices
	if devices == nil {
		first, err := cl.DeviceByIndex(0)
		if err != nil {
			return nil, err
		}
		devices = []*cl.Device{first}
	}
	s.context, err = cl.NewContext(devices...)
	return s.context, err
}

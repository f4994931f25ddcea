package profile

import (
	"errors"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/fsutil/home"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/profiles"
)

// Device is a device as an application sees it: with its profiles, its probed
// capabilities and the user's cache of binaries.
type Device struct {
	*engine.Engine
	Set *profiles.Set
}

func open(index int, files []string) (*Device, error) {
	device, err := cl.DeviceByIndex(index)
	if err != nil {
		return nil, err
	}
	var sources []profiles.Source
	for _, file := range files {
		sources = append(sources, profiles.Path(file))
	}
	set, err := profiles.Discover(engine.Describe(device).Identity, sources...)
	if err != nil {
		return nil, err
	}
	context, err := cl.NewContext(device)
	if err != nil {
		return nil, err
	}
	defer context.Release()
	queue, err := context.NewQueue(device, 0)
	if err != nil {
		return nil, err
	}
	defer queue.Release()
	cache, _ := home.Cache() // without one, programs are compiled again
	e, err := engine.New(queue, engine.Options{Scratch: plan.DefaultScratch, CacheDir: cache, Choose: set.Variants})
	if err != nil {
		return nil, err
	}
	return &Device{e, set}, nil
}

// With opens the device with the given number for as long as use runs. The files
// precede its other profiles.
func With(index int, files []string, use func(*Device) error) error {
	d, err := open(index, files)
	if err != nil {
		return err
	}
	return errors.Join(use(d), d.Close())
}

// Plan compiles what serves a problem whose operands are aligned and have no gaps.
func (d *Device) Plan(p kernels.Problem) (*engine.Prepared, error) {
	return d.Choose(d.Dense(p))
}

// installed lists the devices by their numbers. Without a driver there are none.
func installed() []kernels.Identity {
	devices, _ := cl.Devices()
	identities := make([]kernels.Identity, len(devices))
	for i, d := range devices {
		identities[i] = engine.Describe(d).Identity
	}
	return identities
}

// served lists the numbers of the devices that a profile serves.
func served(p *profiles.Profile, devices []kernels.Identity) []int {
	numbers := []int{}
	for i, d := range devices {
		if p.Serves(d) {
			numbers = append(numbers, i)
		}
	}
	return numbers
}

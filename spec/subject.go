package spec

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/blastune/blastune/internal/tuning/custom"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/params"
	"github.com/blastune/blastune/profiles"
)

// subjects lets [custom.Ready] call [Kernel.subject].
type subjects = custom.Source

// subject readies the kernel for package tuner.
func (k *Kernel) subject(d kernels.Device) (*custom.Subject, error) {
	defaults, err := k.defaultConfig(d)
	if err != nil {
		return nil, err
	}
	var cases []*testCase
	for i, shape := range slices.Concat([]kernels.Shape{k.shape, k.shape}, k.spec.Checks) {
		c, err := k.newCase(d, shape, defaults, i)
		if err != nil {
			return nil, err
		}
		cases = append(cases, c)
	}
	return &custom.Subject{
		Problem: k.Problem(), SourceHash: k.sourceHash(), Space: cases[0].space, Verified: k.verified,
		Default: kernels.Variant{Family: k.family(), Version: k.version(), Config: defaults},
		Lookup:  func(set *profiles.Set) (profiles.Match, bool) { return k.lookup(d, set) },
		Job: func(config params.Config) *custom.Job {
			job := &custom.Job{Timed: cases[0].run(config), Second: cases[1].run(config)}
			for _, c := range cases[2:] {
				if c.space.Allows(config) {
					job.Checks = append(job.Checks, c.run(config))
				}
			}
			return job
		},
	}, nil
}

// newCase makes the kernel's index-th case. Each has other random data.
func (k *Kernel) newCase(d kernels.Device, shape kernels.Shape, defaults params.Config, index int) (c *testCase, err error) {
	c = &testCase{kernel: k, shape: shape, space: k.space(d, shape, func(error) {}), defaults: defaults}
	c.ID, c.Name, c.Content = fmt.Sprint(k.Problem(), k.version(), index), shape.String(), c.content
	if c.Buffers, err = k.buffers(shape); err != nil {
		return nil, err
	}
	// Expected bytes hold for one set of inputs only.
	fixed := slices.ContainsFunc(k.arguments, func(a argument) bool { return a.Expect.isStored() })
	for i := range c.Buffers {
		if b := &c.Buffers[i]; b.Size() > d.MaxBuffer || c.Size() > d.GlobalMemory {
			return nil, k.scope.errorAt(argumentPart(b.Name), fmt.Errorf("it takes %d MiB, of %d MiB for all buffers, which is %w: use a smaller shape",
				b.Size()>>20, c.Size()>>20, kernels.ErrUnsupported))
		} else if !fixed {
			b.Fill.Seed += uint64(index) << 32
		}
	}
	if index == 1 && (fixed || !slices.ContainsFunc(c.Buffers, func(b custom.Buffer) bool { return b.Fill.Kind == custom.Random })) {
		c.ID = fmt.Sprint(k.Problem(), k.version(), 0)
	}
	return c, c.addReference(d)
}

// addReference launches the reference kernel with the default configuration, or
// with another if the default does not suit the case's shape.
func (c *testCase) addReference(d kernels.Device) error {
	k, r := c.kernel, c.kernel.spec.Reference
	if !c.space.Allows(c.defaults) {
		other := *k
		other.shape = c.shape
		var err error
		if c.defaults, err = other.defaultConfig(d); err != nil {
			return err
		}
	}
	if r.Kernel == "" {
		return nil
	}
	l, err := k.launch(k.reference, k.scope.at(c.shape, c.defaults))
	c.ReferenceBorrowsLaunch = len(r.Global) == 0
	c.Reference = new(l.of(r.Kernel, cmp.Or(r.Source, k.spec.Source), k.spec.Options))
	if err != nil || r.Kernel == k.spec.Kernel && r.Source == "" {
		return err // a kernel that is its own reference is trusted only with its defaults
	}
	c.addFallbacks()
	return nil
}

// addFallbacks prepares the reference under a few other configurations. It often
// shares a file with the tuned kernel, which a parameter's default may keep from compiling.
func (c *testCase) addFallbacks() {
	const tries = 8
	k := c.kernel
	for _, config := range sampleConfigs(c.space, 1+tries, c.defaults) {
		if maps.Equal(config, c.defaults) {
			continue
		}
		if l, err := k.launch(k.reference, k.scope.at(c.shape, config)); err == nil {
			c.Fallbacks = append(c.Fallbacks, l.of(k.spec.Reference.Kernel, "", k.spec.Options))
		}
	}
}

package spec

import (
	"fmt"
	"maps"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/params"
	"github.com/blastune/blastune/profiles"
)

// Variant is a kernel with a value for each parameter, ready to build and launch.
type Variant struct {
	// Kernel, Source and Options are what to build. Source begins with the Macros.
	Kernel  string `json:"kernel"`
	Source  string `json:"source"`
	Options string `json:"options"`
	// Config holds the parameters as journals and profiles do: one whose values are
	// not all integers has the position of its value in the list, from 0.
	Config params.Config     `json:"config"`
	Macros map[string]string `json:"macros"`
	// Range is the launch size at the kernel's shape.
	Range cl.Range `json:"-"`
	// Args holds the scalars and the local memory as the Spec gives them. The places
	// of the buffers are left for the caller to set.
	Args []cl.Arg `json:"-"`
	// Tuned is set if the variant is a profile's winner, and Verified if it also
	// passed a reference.
	Tuned    bool `json:"tuned"`
	Verified bool `json:"verified"`
}

// Best gives the device's winner, or the default if no profile has one. It looks in
// the sources, and then where package blas does. If the Spec has Checks, the winner of
// the nearest tuned shape that meets the constraints serves any other shape.
func (k *Kernel) Best(device *cl.Device, sources ...profiles.Source) (Variant, error) {
	d := engine.Describe(device)
	set, err := profiles.Discover(d.Identity, sources...)
	if err != nil {
		return Variant{}, err
	}
	if m, found := k.lookup(d, set); found {
		v, err := k.variant(m.Entry.Variant.Config)
		v.Tuned, v.Verified = true, m.Entry.Verified()
		return v, err
	}
	defaults, err := k.defaultConfig(d)
	if err != nil {
		return Variant{}, err
	}
	return k.variant(defaults)
}

// Variant gives the default, with the parameters that c holds changed.
func (k *Kernel) Variant(c params.Config) (Variant, error) {
	config, err := k.defaultConfig(kernels.Device{})
	if err != nil {
		return Variant{}, err
	}
	maps.Copy(config, c)
	if err := k.declaredSpace(k.shape, func(error) {}).Check(config); err != nil {
		return Variant{}, fmt.Errorf("%s: %w", config, err)
	}
	return k.variant(config)
}

func (k *Kernel) variant(c params.Config) (Variant, error) {
	l, err := k.launch(k.grid, k.scope.at(k.shape, c))
	if err != nil {
		return Variant{}, err
	}
	built := l.of(k.spec.Kernel, k.spec.Source, k.spec.Options)
	v := Variant{
		Kernel: built.Kernel, Source: built.Source, Options: built.Options, Config: c,
		Macros: map[string]string{}, Range: l.size,
	}
	for _, m := range l.macros {
		v.Macros[m[0]] = m[1]
	}
	for _, a := range l.args {
		v.Args = append(v.Args, a.Value())
	}
	return v, nil
}

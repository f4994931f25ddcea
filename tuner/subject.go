package tuner

import (
	"slices"

	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/measure"
	"github.com/blastune/blastune/params"
	"github.com/blastune/blastune/profiles"
)

// A subject is a thing to tune. It is all that the loop knows of a routine or kernel.
type subject struct {
	key    profiles.Key
	spaces []space
	// defaults lists what runs without a profile: the default, then its fallbacks.
	defaults []kernels.Variant
	// previous is what the profiles choose now, or zero.
	previous kernels.Variant
	// stored is set if previous is up to date in the profile that the run writes.
	stored bool
	// hints are worth an early try if they lie in a space.
	hints []kernels.Variant
	// calls is how often a workload runs the subject, or 0.
	calls float64
	// composite is set if other subjects account for its time in a workload.
	composite bool
	// job says how to run a variant.
	job func(kernels.Variant) measure.Job
}

// A space holds the variants of one family.
type space struct {
	params.Space
	family  string
	version int
	// starts lists promising configurations, best first.
	starts []params.Config
}

func (s space) variant(c params.Config) kernels.Variant {
	return kernels.Variant{Family: s.family, Version: s.version, Config: c}
}

// current reports whether a variant from a journal has today's source.
func (s subject) current(v kernels.Variant) bool {
	same := func(w kernels.Variant) bool { return w.Family == v.Family && w.Version == v.Version }
	return same(s.previous) || slices.ContainsFunc(s.defaults, same) ||
		slices.ContainsFunc(s.spaces, func(s space) bool { return same(s.variant(nil)) })
}

package tuner

import (
	"slices"

	"github.com/blastune/blastune/internal/tuning/worker"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/params"
	"github.com/blastune/blastune/profiles"
)

// A subject is a routine or a user's kernel at one shape, as far as the loop knows it.
type subject struct {
	key profiles.Key
	// spaces holds the families that are searched.
	spaces []space
	// defaults lists what runs without a profile: the default, then its fallbacks.
	defaults []kernels.Variant
	// previousVariant is what the profiles chose before the run, or zero.
	previousVariant kernels.Variant
	// stored is set if that is up to date in the profile that the run writes.
	stored bool
	// hints are worth an early try if they lie in a space.
	hints []kernels.Variant
	// calls is how often a workload runs the subject, or 0.
	calls float64
	// composite is set if other subjects account for its time in a workload.
	composite bool
	// wraps is the one problem to which the default hands all of its work, or zero.
	wraps kernels.Problem
	// footprint says what a variant would compile and launch, or why it cannot run.
	footprint func(kernels.Variant) (footprint, error)
	// job says how to run a variant that has a footprint.
	job func(kernels.Variant) worker.Job
}

// A space holds the variants of one family that are worth trying at one shape.
type space struct {
	params.Space
	family  string
	version int
	// starts lists promising configurations, best first.
	starts func() []params.Config
}

func (s space) variant(c params.Config) kernels.Variant {
	return kernels.Variant{Family: s.family, Version: s.version, Config: c}
}

// spaceOf finds a variant's space, or returns nil if its family is not searched here.
func (s *subject) spaceOf(v kernels.Variant) *space {
	if i := slices.IndexFunc(s.spaces, func(s space) bool { return s.family == v.Family }); i >= 0 {
		return &s.spaces[i]
	}
	return nil
}

// upToDate reports whether a variant from a journal has today's source.
func (s *subject) upToDate(v kernels.Variant) bool {
	same := func(w kernels.Variant) bool { return w.Family == v.Family && w.Version == v.Version }
	return same(s.previousVariant) || slices.ContainsFunc(s.defaults, same) ||
		slices.ContainsFunc(s.spaces, func(s space) bool { return same(s.variant(nil)) })
}

package foreign

import (
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/params"
	"github.com/blastune/blastune/results"
)

// maxListed is the largest space whose invalid points are written out: some 30 MiB of cache.
const maxListed = 100_000

// invalidPoints gives a trial for each untried configuration that is known to break a
// constraint. Kernel Tuner's simulation mode needs every point of the space.
func (s Space) invalidPoints() (trials []results.Trial) {
	points := params.Space{Params: s.Params}
	if points.Size() > maxListed {
		return nil
	}
	isInvalid := s.invalidity(int(points.Size()))
	if isInvalid == nil {
		return nil
	}
	tried := make(map[string]bool, len(s.Trials))
	for _, t := range s.Trials {
		tried[t.Variant.Config.String()] = true
	}
	for config := range points.All() {
		if !tried[config.String()] && isInvalid(config) {
			trials = append(trials, results.Trial{Status: results.Constraint, Variant: kernels.Variant{Config: config}})
		}
	}
	return trials
}

// invalidity gives a test for untried configurations, or nil if the journal cannot tell.
// It holds the constraints' names and counts, but not the constraints themselves.
func (s Space) invalidity(points int) func(params.Config) bool {
	rejected := 0
	for _, r := range s.Rejections {
		rejected += r.Count
	}
	if s.Examined == points && len(s.Trials)+rejected == points {
		return func(params.Config) bool { return true } // The run tried every valid one.
	}
	if f, ok := registry.Lookup(s.Family); ok && f.Version == s.Version && s.Problem.Validate() == nil && f.Fit(s.Run.Device, s.Problem) > 0 {
		space := f.Space(s.Run.Device, s.Problem)
		return func(c params.Config) bool { return space.Check(c) != nil }
	}
	return nil
}

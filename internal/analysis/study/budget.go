package study

import (
	"slices"

	"github.com/blastune/blastune/params"
	"github.com/blastune/blastune/results"
)

// Verdict says whether a search had time enough.
type Verdict string

// The verdicts.
const (
	Exhausted Verdict = "all variants tried"
	Levelled  Verdict = "levelled off"
	Improving Verdict = "still improving"
	TooFew    Verdict = "too few trials to tell"
)

const (
	// Near is how close to the best time counts as having found it.
	Near = 0.02
	// EnoughTrials is the fewest from which a levelling off is believed.
	EnoughTrials = 50
	// lateShare is the part of a search after which a gain suggests that more were to come.
	lateShare = 0.75
)

// Sample is a timed trial of a search.
type Sample struct {
	// Trial counts from 1.
	Trial            int
	Elapsed, Seconds float64
}

// Convergence describes how quickly a search found its best variant.
type Convergence struct {
	// Timed holds the trials with a time, and Improvements those that beat all before them.
	Timed, Improvements []Sample
	// Found is the first that came [Near] the best.
	Found Sample
	// Trials and Elapsed count to the last trial. Elapsed is 0 if the tuner recorded no wall time.
	Trials  int
	Elapsed float64
	// Size estimates the number of valid variants, or is 0.
	Size    float64
	Verdict Verdict
}

// Convergence follows the case's search, less the variants that were later found faulty.
// It reports false if no trial has a time.
func (c *Case) Convergence() (Convergence, bool) {
	if c.Search == nil || c.Basis == NotSearched {
		return Convergence{}, false
	}
	convergence := Convergence{Trials: len(c.Search.Trials)}
	for i, t := range c.Search.Trials {
		if c.Search.hasWallTime && Plausible(t.Elapsed) {
			convergence.Elapsed = max(convergence.Elapsed, t.Elapsed)
		}
		m := Sample{i + 1, convergence.Elapsed, Seconds(t)}
		if m.Seconds == 0 || !c.valid[i] {
			continue
		}
		if n := len(convergence.Improvements); n == 0 || m.Seconds < convergence.Improvements[n-1].Seconds {
			convergence.Improvements = append(convergence.Improvements, m)
		}
		convergence.Timed = append(convergence.Timed, m)
	}
	if len(convergence.Improvements) == 0 {
		return convergence, false
	}
	best := convergence.Improvements[len(convergence.Improvements)-1].Seconds
	convergence.Found = convergence.Improvements[slices.IndexFunc(convergence.Improvements, func(m Sample) bool { return m.Seconds <= best*(1+Near) })]
	for _, s := range c.Search.Spaces {
		convergence.Size += validSize(s)
	}
	switch {
	case convergence.Size > 0 && float64(len(c.Variants)) >= convergence.Size:
		convergence.Verdict = Exhausted
	case convergence.Trials < EnoughTrials:
		convergence.Verdict = TooFew
	// If the default held its place in the final round, a late gain was only noise.
	case float64(convergence.Found.Trial) > lateShare*float64(convergence.Trials) && !c.Kept():
		convergence.Verdict = Improving
	default:
		convergence.Verdict = Levelled
	}
	return convergence, true
}

func validSize(s *results.Space) float64 {
	if s.Examined <= 0 {
		return 0
	}
	valid := s.Examined
	for _, r := range s.Rejections {
		valid -= r.Count
	}
	return params.Space{Params: s.Params}.Size() * float64(max(valid, 1)) / float64(s.Examined)
}

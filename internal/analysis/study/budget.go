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

// Moment is a timed trial in the course of a search.
type Moment struct {
	// Trial counts from 1.
	Trial            int
	Elapsed, Seconds float64
}

// Course is how a search went.
type Course struct {
	// Timed holds the trials with a time, and Records those that beat all before them.
	Timed, Records []Moment
	// Found is the first that came [Near] the best.
	Found Moment
	// Trials and Elapsed count to the last trial. Elapsed is 0 if the tuner kept no clock.
	Trials  int
	Elapsed float64
	// Size estimates the number of valid variants, or is 0.
	Size    float64
	Verdict Verdict
}

// Course follows the case's search, less the variants that were later found faulty.
// It reports false if no trial has a time.
func (c *Case) Course() (Course, bool) {
	if c.Search == nil || c.Basis == NotSearched {
		return Course{}, false
	}
	course := Course{Trials: len(c.Search.Trials)}
	for i, t := range c.Search.Trials {
		if c.Search.clocked && Plausible(t.Elapsed) {
			course.Elapsed = max(course.Elapsed, t.Elapsed)
		}
		m := Moment{i + 1, course.Elapsed, Seconds(t)}
		if m.Seconds == 0 || !c.valid[i] {
			continue
		}
		if n := len(course.Records); n == 0 || m.Seconds < course.Records[n-1].Seconds {
			course.Records = append(course.Records, m)
		}
		course.Timed = append(course.Timed, m)
	}
	if len(course.Records) == 0 {
		return course, false
	}
	best := course.Records[len(course.Records)-1].Seconds
	course.Found = course.Records[slices.IndexFunc(course.Records, func(m Moment) bool { return m.Seconds <= best*(1+Near) })]
	for _, s := range c.Search.Spaces {
		course.Size += validSize(s)
	}
	switch {
	case course.Size > 0 && float64(len(c.Variants)) >= course.Size:
		course.Verdict = Exhausted
	case course.Trials < EnoughTrials:
		course.Verdict = TooFew
	case float64(course.Found.Trial) > lateShare*float64(course.Trials):
		course.Verdict = Improving
	default:
		course.Verdict = Levelled
	}
	return course, true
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

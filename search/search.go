package search

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/blastune/blastune/params"
)

// Strategy searches one space. It is not safe for concurrent use. The same
// options and the same sequence of calls give the same proposals.
type Strategy interface {
	// Ask proposes up to n configurations of the space that were never proposed
	// or told before. Earlier proposals may still be pending. Fewer than n means
	// that the space is exhausted.
	Ask(n int) []params.Config
	// Tell reports the time of c, in any one unit, or [Failed]. Results may come
	// in any order, and for configurations that were never proposed. A second
	// result replaces the first. A configuration outside the space is ignored.
	Tell(c params.Config, time float64)
}

// Failed is the time of a configuration that gave no valid result. Any other
// time that is not positive and finite means the same.
const Failed = -1.0

// Default names the strategy to use when the user names none.
const Default = "model"

// Options holds what every strategy takes.
type Options struct {
	Seed uint64
	// Start is proposed first, in order, except for entries that are outside the
	// space or already told.
	Start []params.Config
	// Trials, if known, is how many trials there will be in all. It is no limit:
	// the model strategy spends the last of them on local refinement.
	Trials int
	// Among, if not empty, narrows the space to these configurations. It suits a
	// recorded run, which may be too small a part of its space for sampling to find.
	Among []params.Config
}

// A proposer is the part in which strategies differ.
type proposer interface {
	// propose returns a point for which h.open holds, or nil when none is left.
	propose(h *history) point
}

type kind struct {
	name string
	make func() proposer
}

var kinds = []kind{
	{"model", func() proposer { return &model{} }},
	{"annealing", func() proposer { return &annealing{} }},
	{"genetic", func() proposer { return genetic{} }},
	{"local", func() proposer { return local{} }},
	{"random", func() proposer { return random{} }},
	{"exhaustive", func() proposer { return &exhaustive{} }},
}

// Names lists the strategies that [New] knows, the default first.
func Names() []string {
	names := make([]string, len(kinds))
	for i, k := range kinds {
		names[i] = k.name
	}
	return names
}

// New returns the named strategy over space. An empty name means [Default].
func New(name string, space params.Space, opts Options) (Strategy, error) {
	if name == "" {
		name = Default
	}
	i := slices.Index(Names(), name)
	if i < 0 {
		return nil, fmt.Errorf("unknown strategy %q: choose one of %s", name, strings.Join(Names(), ", "))
	}
	if err := space.Validate(); err != nil {
		return nil, err
	}
	s := &strategy{history: newHistory(space, opts), proposer: kinds[i].make()}
	for _, c := range opts.Start {
		if p := s.history.locate(c); p != nil {
			s.start, s.history.guided = append(s.start, p), true
		}
	}
	return s, nil
}

type strategy struct {
	history   *history
	proposer  proposer
	start     []point
	exhausted bool
}

func (s *strategy) Ask(n int) []params.Config {
	var batch []params.Config
	for len(batch) < n && !s.exhausted {
		p := s.next()
		if s.exhausted = p == nil; !s.exhausted {
			s.history.add(p)
			batch = append(batch, s.history.config(p))
		}
	}
	return batch
}

func (s *strategy) next() point {
	for len(s.start) > 0 {
		p := s.start[0]
		if s.start = s.start[1:]; s.history.open(p) {
			return p
		}
	}
	return s.proposer.propose(s.history)
}

func (s *strategy) Tell(c params.Config, time float64) {
	p := s.history.locate(c)
	if p == nil {
		return
	}
	cost := math.Inf(1)
	if time > 0 {
		cost = math.Log(time)
	}
	s.history.record(p, cost)
}

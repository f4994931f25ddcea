package blas

import (
	"fmt"
	"maps"

	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/profiles"
)

// Choice says what served a call; see [ServedBy].
type Choice struct {
	// Problem is the call, reduced to row-major storage.
	Problem kernels.Problem `json:"problem"`
	Variant kernels.Variant `json:"variant"`
	// Match is the profile's entry or selector that named the variant, or nil if none did and the default served.
	Match *profiles.Match `json:"match,omitempty"`
	// Launches counts the call's kernels, and Scratch the bytes of scratch memory they use.
	Launches int `json:"launches"`
	Scratch  int `json:"scratch"`
}

// String gives the choice in one line for people.
func (c Choice) String() string {
	if c.Match == nil {
		return fmt.Sprintf("%s: %s (default)", c.Problem, c.Variant)
	}
	if c.Match.Selected {
		return fmt.Sprintf("%s: %s (picked by the selector of %s profile %s)", c.Problem, c.Variant, c.Match.Origin, c.Match.Path)
	}
	if c.Match.TakesDefault {
		return fmt.Sprintf("%s: %s (default, which won when tuned at %s, %s profile %s)", c.Problem, c.Variant, c.Match.Entry.Shape, c.Match.Origin, c.Match.Path)
	}
	return fmt.Sprintf("%s: %s (tuned at %s, %s profile %s)", c.Problem, c.Variant, c.Match.Entry.Shape, c.Match.Origin, c.Match.Path)
}

// maxChoices bounds the memory of a program whose shapes never repeat.
const maxChoices = 4096

// choiceOf describes a plan. The caller holds s.mu.
func (s *session) choiceOf(problem kernels.Problem, p *engine.Prepared) Choice {
	c, ok := s.choices[p]
	if ok {
		return c
	}
	c = Choice{Problem: problem, Variant: p.Variant, Launches: p.Launches(), Scratch: p.Scratch}
	if len(s.choices) >= maxChoices {
		clear(s.choices)
		clear(s.configs)
	}
	// Many shapes share a few variants, and a Config is larger than all the rest.
	name := c.Variant.String()
	if s.configs[name] == nil {
		s.configs[name] = maps.Clone(c.Variant.Config)
	}
	c.Variant.Config = s.configs[name]
	if p.Choice >= 0 {
		match := s.profiles.Preferred(s.engine.Device(), problem)[p.Choice]
		match.Entry.Variant.Config, c.Match = c.Variant.Config, &match
	}
	s.choices[p] = c
	return c
}

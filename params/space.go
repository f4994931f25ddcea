package params

import (
	"fmt"
	"iter"
	"maps"
	"slices"
)

// Param is one thing that can vary.
type Param struct {
	Name string `json:"name"`
	// Values lists what it may be, in ascending order.
	Values []int `json:"values"`
	// Labels, if set, holds the text that each value stands for. It serves
	// parameters that are not integers, such as a type name.
	Labels []string `json:"labels,omitempty"`
}

// Constraint rules out combinations of values. Its name says what must hold,
// so that a report can tell why a variant was left out.
type Constraint struct {
	Name string
	// Holds must neither keep nor change its argument.
	Holds func(Config) bool
}

// Space is the set of configurations that meet all constraints.
type Space struct {
	Params      []Param
	Constraints []Constraint
}

// Violation is the error for a configuration that breaks a constraint.
type Violation struct{ Constraint string }

func (v *Violation) Error() string { return "breaks the constraint: " + v.Constraint }

// Validate reports a space that is malformed: a parameter that has no name, no
// values or the name of another, a value listed twice, labels that do not match
// the values, or a constraint without a function.
func (s Space) Validate() error {
	for i, p := range s.Params {
		switch {
		case p.Name == "":
			return fmt.Errorf("parameter %d has no name", i+1)
		case slices.ContainsFunc(s.Params[:i], func(q Param) bool { return q.Name == p.Name }):
			return fmt.Errorf("parameter %q is declared twice: keep one", p.Name)
		case len(p.Values) == 0:
			return fmt.Errorf("parameter %q has no values: give it at least one", p.Name)
		case len(slices.Compact(slices.Sorted(slices.Values(p.Values)))) < len(p.Values):
			return fmt.Errorf("parameter %q lists a value twice: keep one", p.Name)
		case len(p.Labels) > 0 && len(p.Labels) != len(p.Values):
			return fmt.Errorf("parameter %q has %d labels for %d values", p.Name, len(p.Labels), len(p.Values))
		}
	}
	for _, k := range s.Constraints {
		if k.Holds == nil {
			return fmt.Errorf("constraint %q has no function", k.Name)
		}
	}
	return nil
}

// Check reports why c is not in the space: a missing or unknown parameter, a
// value that is not listed, or a [*Violation].
func (s Space) Check(c Config) error {
	for _, p := range s.Params {
		v, ok := c[p.Name]
		if !ok {
			return fmt.Errorf("parameter %s is missing", p.Name)
		}
		if !slices.Contains(p.Values, v) {
			return fmt.Errorf("parameter %s is %d, not one of %v", p.Name, v, p.Values)
		}
	}
	if len(c) > len(s.Params) {
		for _, name := range slices.Sorted(maps.Keys(c)) {
			if !slices.ContainsFunc(s.Params, func(p Param) bool { return p.Name == name }) {
				return fmt.Errorf("parameter %q is unknown", name)
			}
		}
	}
	if i := s.firstBroken(c); i >= 0 {
		return &Violation{s.Constraints[i].Name}
	}
	return nil
}

// Allows reports whether c, which holds a listed value for each parameter,
// meets every constraint.
func (s Space) Allows(c Config) bool { return s.firstBroken(c) < 0 }

func (s Space) firstBroken(c Config) int {
	return slices.IndexFunc(s.Constraints, func(k Constraint) bool { return !k.Holds(c) })
}

// Size counts the combinations of values, before constraints.
func (s Space) Size() float64 {
	size := 1.0
	for _, p := range s.Params {
		size *= float64(len(p.Values))
	}
	return size
}

// All yields every configuration of the space. The last parameter varies fastest.
func (s Space) All() iter.Seq[Config] {
	return func(yield func(Config) bool) {
		c := make(Config, len(s.Params))
		var walk func(depth int) bool
		walk = func(depth int) bool {
			if depth == len(s.Params) {
				return !s.Allows(c) || yield(maps.Clone(c))
			}
			for _, v := range s.Params[depth].Values {
				c[s.Params[depth].Name] = v
				if !walk(depth + 1) {
					return false
				}
			}
			return true
		}
		walk(0)
	}
}

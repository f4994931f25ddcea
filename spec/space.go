package spec

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/params"
	"github.com/blastune/blastune/search"
)

// declaredSpace holds the Spec's own constraints. One that cannot be evaluated counts as
// broken, and its error is passed to failed.
func (k *Kernel) declaredSpace(shape kernels.Shape, failed func(error)) (s params.Space) {
	for _, p := range k.scope.parameters {
		s.Params = append(s.Params, p.Param)
	}
	at := k.scope.at(shape, nil)
	for _, f := range k.constraints {
		s.Constraints = append(s.Constraints, params.Constraint{
			Name: strings.Join(strings.Fields(string(f.text)), " "),
			Holds: func(c params.Config) bool {
				v, err := point{at.scope, at.sizes, c}.eval(f)
				if err != nil {
					failed(err)
				}
				return err == nil && v.Holds()
			},
		})
	}
	return s
}

// space adds the constraint that a variant can be launched. With a zero device, it skips
// the device's limits.
func (k *Kernel) space(d kernels.Device, shape kernels.Shape, failed func(error)) params.Space {
	s := k.declaredSpace(shape, failed)
	s.Constraints = append(s.Constraints, params.Constraint{
		Name: "the launch has whole, positive sizes and fits the device",
		Holds: func(c params.Config) bool {
			l, err := k.launch(k.grid, k.scope.at(shape, c))
			if err == nil && d.MaxWorkGroup > 0 {
				err = l.fits(d)
			}
			if err != nil {
				failed(err)
			}
			return err == nil
		},
	})
	return s
}

const (
	longestSearch = 20 * time.Second
	// listable is the number of combinations up to which a search tries them all.
	listable = 1 << 20
)

var errNoneFound = fmt.Errorf("no configuration that meets them was found in %v: give defaults that do", longestSearch)

// defaultConfig gives the default configuration: the parameters' defaults if they meet
// the constraints, or else one that does, and always the same.
func (k *Kernel) defaultConfig(d kernels.Device) (params.Config, error) {
	var specErr, exclusion error
	s := k.space(d, k.shape, func(err error) {
		if excludes(err) {
			exclusion = cmp.Or(exclusion, err)
		} else {
			specErr = cmp.Or(specErr, err)
		}
	})
	// After an error in the Spec, every configuration passes, which ends the search.
	start := time.Now()
	for i, c := range s.Constraints {
		s.Constraints[i].Holds = func(config params.Config) bool {
			if specErr == nil && time.Since(start) > longestSearch {
				specErr = k.scope.errorAt("constraints", errNoneFound)
			}
			return specErr != nil || c.Holds(config)
		}
	}
	defaults := params.Config{}
	for _, p := range k.scope.parameters {
		defaults[p.Name] = p.defaultValue
	}
	starts := []params.Config{defaults}
	if sparse := probe(s) == 0 && s.Size() > listable; sparse && !s.Allows(defaults) {
		starts = sampleConfigs(corners(s), 1)
	}
	found := sampleConfigs(s, 1, starts...)
	switch {
	case specErr != nil:
		return nil, specErr
	case len(found) == 0 && s.Size() > listable:
		err := fmt.Errorf("no configuration that meets them all was found at the shape %q, though the %.3g combinations are too many to try each: give a \"default\" that does",
			k.shape, s.Size())
		return nil, errors.Join(k.scope.errorAt("constraints", err), exclusion)
	case len(found) == 0 && exclusion != nil && k.declaredSpace(k.shape, func(error) {}).Allows(defaults):
		return nil, fmt.Errorf("%w; no configuration can be launched at the shape %q", exclusion, k.shape)
	case len(found) == 0:
		err := fmt.Errorf("no configuration meets them all at the shape %q; the default %w", k.shape, s.Check(defaults))
		return nil, errors.Join(k.scope.errorAt("constraints", err), exclusion)
	}
	return found[0], nil
}

// sampleConfigs gives up to n configurations of the space, always the same ones: first those
// of the starts that it allows, then random ones.
func sampleConfigs(s params.Space, n int, starts ...params.Config) []params.Config {
	strategy, err := search.New("random", s, search.Options{Start: starts})
	if err != nil {
		return nil // only for a malformed space, which Compile refuses
	}
	return strategy.Ask(n)
}

// corners keeps only the least and the greatest value of each parameter. A bound on
// a sum or a product that few configurations meet is met at a corner, if anywhere.
func corners(s params.Space) params.Space {
	ends := params.Space{Constraints: s.Constraints}
	for _, p := range s.Params {
		values := slices.Compact([]int{slices.Min(p.Values), slices.Max(p.Values)})
		ends.Params = append(ends.Params, params.Param{Name: p.Name, Values: values})
	}
	return ends
}

// probe checks some random configurations, to meet mistakes that the defaults do not
// reach. It counts those that the space allows.
func probe(s params.Space) (allowed int) {
	const probes = 64
	random, c := rand.New(rand.NewPCG(1, 1)), params.Config{}
	for range int(min(probes, 2*s.Size())) {
		for _, p := range s.Params {
			c[p.Name] = p.Values[random.IntN(len(p.Values))]
		}
		if s.Allows(c) {
			allowed++
		}
	}
	return allowed
}

package spec

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/params"
	"github.com/blastune/blastune/search"
)

// declaredSpace holds the Spec's own constraints. One that cannot be evaluated
// does not hold, and failed hears why.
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

// space adds that a variant can be launched, on the device unless that is zero.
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

const longestSearch = 20 * time.Second

var errElusive = fmt.Errorf("no configuration that meets them was found in %v: give defaults that do", longestSearch)

// standard is the default configuration: the parameters' defaults if they meet
// the constraints, or else one that does, and always the same.
func (k *Kernel) standard(d kernels.Device) (params.Config, error) {
	var mistake, exclusion error
	s := k.space(d, k.shape, func(err error) {
		if excludes(err) {
			exclusion = cmp.Or(exclusion, err)
		} else {
			mistake = cmp.Or(mistake, err)
		}
	})
	// After a mistake, any configuration will do to end the search.
	start := time.Now()
	for i, c := range s.Constraints {
		s.Constraints[i].Holds = func(config params.Config) bool {
			if mistake == nil && time.Since(start) > longestSearch {
				mistake = k.scope.blame("constraints", errElusive)
			}
			return mistake != nil || c.Holds(config)
		}
	}
	defaults := params.Config{}
	for _, p := range k.scope.parameters {
		defaults[p.Name] = p.standard
	}
	strategy, err := search.New("random", s, search.Options{Start: []params.Config{defaults}})
	if err != nil {
		return nil, err
	}
	found := strategy.Ask(1)
	probe(s)
	switch {
	case mistake != nil:
		return nil, mistake
	case len(found) == 0:
		err = fmt.Errorf("no configuration meets them all at the shape %q; the default %w", k.shape, s.Check(defaults))
		return nil, errors.Join(k.scope.blame("constraints", err), exclusion)
	}
	return found[0], nil
}

// probe checks some random configurations, to meet mistakes that the defaults do not reach.
func probe(s params.Space) {
	const probes = 64
	random, c := rand.New(rand.NewPCG(1, 1)), params.Config{}
	for range int(min(probes, 2*s.Size())) {
		for _, p := range s.Params {
			c[p.Name] = p.Values[random.IntN(len(p.Values))]
		}
		s.Allows(c)
	}
}

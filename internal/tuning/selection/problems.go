package selection

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/blastune/blastune/kernels"
)

// Problems gives every combination of the flags' values that makes a problem for
// the device. A value need not suit every routine, but one that was typed and
// suits none is an error, as is a routine that was named and gets no problem. The
// error wraps [kernels.ErrUnsupported] if the device is at fault, not the flags.
func (f *Flags) Problems(d kernels.Device, defaults Defaults) ([]kernels.Problem, error) {
	r, err := f.parse(defaults)
	if err != nil {
		return nil, err
	}
	var candidates, problems []kernels.Problem
	for _, op := range r.ops {
		candidates = append(candidates, r.combine(d, op)...)
	}
	for _, p := range candidates {
		if Refusal(d, p) == nil {
			problems = append(problems, p)
		}
	}
	for _, typed := range r.demands() {
		if !slices.ContainsFunc(problems, typed) {
			return nil, explain(d, candidates, typed)
		}
	}
	return problems, nil
}

// Refusal reports why a problem is malformed, or the device cannot solve it.
func Refusal(d kernels.Device, p kernels.Problem) error {
	if err := p.Validate(); err != nil {
		return err
	}
	return d.Supports(p)
}

// explain gives the refusal of the candidate that came closest to running.
func explain(d kernels.Device, candidates []kernels.Problem, typed demand) error {
	var first, rightRank error
	for _, p := range candidates {
		if !typed(p) {
			continue
		}
		err := Refusal(d, p)
		if errors.Is(err, kernels.ErrUnsupported) {
			return err
		}
		if first = cmp.Or(first, err); p.Shape.Rank() == p.Op.Rank() {
			rightRank = cmp.Or(rightRank, err)
		}
	}
	return cmp.Or(rightRank, first, errors.New("the flags select no problem: leave some out"))
}

// request is the flags, parsed. Its lists hold what was named one by one.
type request struct {
	Defaults
	ops, namedOps []kernels.Op
	precisions    []kernels.Precision
	shapes        []kernels.Shape
	forms         []kernels.Form
	math          kernels.Math
	batch, skew   int
	// implied holds the precisions of routines that were named as in "dgemm". An empty
	// one stands for the plain name beside them.
	implied map[kernels.Op][]kernels.Precision
}

// A demand is met by the problems that use one typed value.
type demand func(kernels.Problem) bool

func (r request) demands() []demand {
	return slices.Concat(
		demandsFor(r.shapes, func(p kernels.Problem) kernels.Shape { return p.Shape }),
		demandsFor(r.precisions, func(p kernels.Problem) kernels.Precision { return p.Precision }),
		r.routineDemands(),
		demandsFor(r.forms, func(p kernels.Problem) kernels.Form { return p.Form }),
		demandsFor([]kernels.Math{r.math}, func(p kernels.Problem) kernels.Math { return p.Math }),
		demandsFor([]int{r.batch}, func(p kernels.Problem) int { return p.Batch }),
	)
}

func (r request) routineDemands() (demands []demand) {
	for _, op := range r.namedOps {
		for _, precision := range r.implied[op] {
			demands = append(demands, func(p kernels.Problem) bool { return p.Op == op && (precision == "" || p.Precision == precision) })
		}
	}
	return demands
}

func demandsFor[T comparable](values []T, field func(kernels.Problem) T) []demand {
	demands := make([]demand, len(values))
	for i, v := range values {
		demands[i] = func(p kernels.Problem) bool { return field(p) == v }
	}
	return demands
}

// combine lists a routine's candidates, valid or not.
func (r request) combine(d kernels.Device, op kernels.Op) []kernels.Problem {
	var candidates []kernels.Problem
	for _, precision := range r.precisionsOf(op) {
		for _, shape := range r.shapesOf(d, op) {
			p := kernels.Problem{Op: op, Precision: precision, Shape: shape, Math: r.math, Batch: r.batch, Skew: r.skew}
			for _, p.Form = range r.formsOf(p) {
				candidates = append(candidates, p)
			}
		}
	}
	return candidates
}

func (r request) precisionsOf(op kernels.Op) (precisions []kernels.Precision) {
	if len(r.implied[op]) == 0 {
		return r.flagPrecisions(op)
	}
	for _, p := range r.implied[op] {
		if p == "" {
			precisions = appendNew(precisions, r.flagPrecisions(op)...)
		} else {
			precisions = appendNew(precisions, p)
		}
	}
	return precisions
}

func (r request) flagPrecisions(op kernels.Op) []kernels.Precision {
	if len(r.precisions) > 0 {
		return r.precisions
	}
	all := op.Precisions()
	usual := slices.DeleteFunc(slices.Clone(all), func(p kernels.Precision) bool {
		return r.Precisions != nil && !slices.Contains(r.Precisions, p)
	})
	if len(usual) == 0 {
		return all[:1]
	}
	return usual
}

// shapesOf gives a named routine its default shapes if the typed ones are all for others.
func (r request) shapesOf(d kernels.Device, op kernels.Op) []kernels.Shape {
	suits := func(op kernels.Op) bool {
		return slices.ContainsFunc(r.shapes, func(s kernels.Shape) bool { return s.Rank() == op.Rank() })
	}
	forOthers := slices.Contains(r.namedOps, op) && !suits(op) && slices.ContainsFunc(r.ops, suits)
	if len(r.shapes) > 0 && !forOthers {
		return r.shapes
	}
	return r.Shapes(d, op)
}

func (r request) formsOf(p kernels.Problem) []kernels.Form {
	var valid []kernels.Form
	parts := p.Op.Forms(p.Precision)
	for p.Form = 0; p.Form <= parts; p.Form++ {
		if p.Form&^parts == 0 && p.Validate() == nil {
			valid = append(valid, p.Form)
		}
	}
	switch {
	case len(r.forms) > 0 && parts == 0 && len(r.ops) > 1:
		// A routine without forms takes part whatever the others' forms are.
		return appendNew([]kernels.Form{0}, r.forms...)
	case len(r.forms) > 0:
		return r.forms
	case len(valid) == 0:
		return []kernels.Form{0}
	case r.AllForms:
		return valid
	}
	return valid[:1]
}

func (f *Flags) parse(defaults Defaults) (request, error) {
	r := request{Defaults: defaults, batch: f.Batch, skew: f.skew, implied: map[kernels.Op][]kernels.Precision{}}
	if r.Shapes == nil {
		r.Shapes = TuningShapes
	}
	var errs [5]error
	if hasAll(f.Precisions) {
		r.Precisions = nil
	} else {
		r.precisions, errs[1] = parseEach(f.Precisions, kernels.ParsePrecision)
	}
	errs[0] = r.parseOps(f.Ops)
	if hasAll(f.Trans) {
		r.AllForms = true
	} else {
		r.forms, errs[2] = parseEach(f.Trans, kernels.ParseForm)
	}
	r.shapes, errs[3] = parseEach(f.Shapes, kernels.ParseShape)
	r.math, errs[4] = kernels.ParseMath(f.Math)
	return r, cmp.Or(errs[:]...)
}

func hasAll(words []string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return normal(w) == everything })
}

func parseEach[T comparable](words []string, parse func(string) (T, error)) ([]T, error) {
	var values []T
	for _, word := range words {
		v, err := parse(word)
		if err != nil {
			return nil, err
		}
		values = appendNew(values, v)
	}
	return values, nil
}

// parseOps needs the request's precisions, to refuse dgemm beside --precision f32.
func (r *request) parseOps(words []string) error {
	if len(words) == 0 {
		if r.ops = r.Ops; r.ops == nil {
			r.ops = kernels.Ops()
		}
		return nil
	}
	for _, word := range words {
		group := slices.DeleteFunc(kernels.Ops(), func(op kernels.Op) bool {
			return normal(word) != everything && normal(word) != fmt.Sprint("level", op.Level())
		})
		var implied kernels.Precision
		if len(group) == 0 {
			op, precision, err := kernels.ParseRoutine(word, "")
			if err != nil {
				return fmt.Errorf("%w, or level1, level2, level3 or all", err)
			}
			group, implied, r.namedOps = []kernels.Op{op}, precision, appendNew(r.namedOps, op)
		}
		if implied != "" && len(r.precisions) > 0 && !slices.Contains(r.precisions, implied) && !slices.ContainsFunc(words, lacksPrecision) {
			return fmt.Errorf("%s is in %s, not in %s: keep one of the two", word, implied, r.precisions[0])
		}
		for _, op := range group {
			r.ops, r.implied[op] = appendNew(r.ops, op), append(r.implied[op], implied)
		}
	}
	return nil
}

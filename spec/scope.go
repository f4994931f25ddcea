package spec

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/blastune/blastune/internal/tuning/pyexpr"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/params"
)

// Limits on a Spec.
const (
	maxSizes       = 3
	maxParameters  = 64
	maxValues      = 4096
	maxConstraints = 128
	maxArguments   = 64
	maxChecks      = 8
)

func atMost(limit, n int) error {
	if n > limit {
		return fmt.Errorf("there are %d, and the limit is %d", n, limit)
	}
	return nil
}

var identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func checkName(name string, taken []string) error {
	switch {
	case !identifier.MatchString(name):
		return fmt.Errorf("%q is no name: use letters, digits and _", name)
	case slices.Contains(taken, name):
		return errors.New("the name is taken: choose another")
	}
	return nil
}

// scope holds what expressions can name: ProblemSize, then the sizes, then the parameters.
type scope struct {
	origin
	names      []string
	rank       int
	parameters []parameter
}

// A formula is a compiled expression that knows where it came from.
type formula struct {
	*pyexpr.Expr
	text Expr
	part string
}

func (s *scope) compile(part string, text Expr, more ...string) (formula, error) {
	e, err := pyexpr.Compile(string(text), slices.Concat(s.names, more))
	f := formula{e, text, part}
	return f, s.explain(f, err)
}

func (s *scope) compileAll(part string, texts []Expr) (formulas []formula, err error) {
	for _, text := range texts {
		f, err := s.compile(part, text)
		if err != nil {
			return nil, err
		}
		formulas = append(formulas, f)
	}
	return formulas, nil
}

func (s *scope) explain(f formula, err error) error {
	if err == nil {
		return nil
	}
	return s.errorAt(f.part, fmt.Errorf("%.120q: %w", strings.TrimSpace(string(f.text)), err))
}

// A point gives the names of a scope their values. Without a configuration, a
// parameter stands for the list of its values, or for its only one.
type point struct {
	*scope
	sizes  []int
	config params.Config
}

func (s *scope) at(shape kernels.Shape, c params.Config) point { return point{s, shape.Sizes(), c} }

func (p point) value(index int) pyexpr.Value {
	switch {
	case index == 0:
		sizes := make([]pyexpr.Value, len(p.sizes))
		for i, size := range p.sizes {
			sizes[i] = pyexpr.Int(size)
		}
		return pyexpr.List(sizes)
	case index <= p.rank:
		return pyexpr.Int(p.sizes[index-1])
	}
	parameter := &p.parameters[index-1-p.rank]
	if p.config == nil {
		return parameter.all()
	}
	return parameter.value(p.config[parameter.Name])
}

func (p point) eval(f formula) (pyexpr.Value, error) {
	v, err := f.Eval(p.value)
	return v, p.explain(f, err)
}

// errRange marks a size or count that is not positive, or too large.
var errRange = errors.New("out of range")

// count evaluates a positive whole number.
func (p point) count(f formula) (int, error) {
	const most = 1 << 40
	v, err := p.eval(f)
	if err != nil {
		return 0, err
	}
	n, err := v.Whole()
	if err == nil && (n < 1 || n > most) {
		err = fmt.Errorf("%d is %w: it must be from 1 to 2^40", n, errRange)
	}
	return n, p.explain(f, err)
}

// excludes reports whether an error only rules out one configuration, as opposed to
// showing a mistake in the Spec.
func excludes(err error) bool {
	return errors.Is(err, pyexpr.ErrDivision) || errors.Is(err, pyexpr.ErrFraction) || errors.Is(err, errRange)
}

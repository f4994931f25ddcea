package spec

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/blastune/blastune/internal/tuning/pyexpr"
	"github.com/blastune/blastune/params"
)

// parameter is a compiled Parameter. Unless all its values are integers, a
// configuration holds an index into values.
type parameter struct {
	params.Param
	values       []pyexpr.Value
	defaultValue int
}

func (p *parameter) value(v int) pyexpr.Value {
	if p.Labels != nil {
		return p.values[v]
	}
	return pyexpr.Int(v)
}

func (p *parameter) all() pyexpr.Value {
	if len(p.values) == 1 {
		return p.values[0]
	}
	return pyexpr.List(p.values)
}

func (p *parameter) macro(v int) string {
	if p.Labels != nil {
		return p.Labels[v]
	}
	return strconv.Itoa(v)
}

// find gives what a configuration holds for a macro's text.
func (p *parameter) find(macro string) (int, error) {
	i := slices.IndexFunc(p.Values, func(v int) bool { return p.macro(v) == macro })
	if i < 0 {
		return 0, fmt.Errorf("%s is not among the values of %s", macro, p.Name)
	}
	return p.Values[i], nil
}

func (s *Spec) scope() (*scope, error) {
	sc := &scope{origin: s.origin, names: []string{"ProblemSize"}, rank: len(s.Sizes)}
	err := errors.Join(sc.errorAt("sizes", atMost(maxSizes, len(s.Sizes))), sc.errorAt("parameters", atMost(maxParameters, len(s.Parameters))))
	if err != nil {
		return nil, err
	}
	for _, size := range s.Sizes {
		if err := checkName(size.Name, sc.names); err != nil {
			return nil, sc.errorAt("sizes", fmt.Errorf("%s: %w", size.Name, err))
		}
		sc.names = append(sc.names, size.Name)
	}
	// Sorted, so that reordering a file's keys changes no source and no hash.
	byName := func(a, b Parameter) int { return cmp.Compare(a.Name, b.Name) }
	for _, p := range slices.SortedStableFunc(slices.Values(s.Parameters), byName) {
		compiled, err := s.compileParameter(p)
		if err = cmp.Or(checkName(p.Name, sc.names), err); err != nil {
			return nil, sc.errorAt(parameterPart(p.Name), err)
		}
		sc.names, sc.parameters = append(sc.names, p.Name), append(sc.parameters, compiled)
	}
	return sc, nil
}

func (s *Spec) compileParameter(p Parameter) (parameter, error) {
	list, err := constant(p.Values)
	if err != nil {
		return parameter{}, err
	}
	compiled, err := newParameter(p.Name, list.Items())
	if err != nil || p.Default == "" {
		return compiled, err
	}
	value, err := constant(p.Default)
	if err != nil {
		return parameter{}, err
	}
	// T1 files wrap a default in a list, and some name one that is not a value.
	for _, item := range value.Items() {
		macro, _ := item.Macro()
		v, err := compiled.find(macro)
		if err == nil {
			compiled.defaultValue = v
		} else if !s.origin.t1 {
			return parameter{}, fmt.Errorf("the default %w", err)
		}
	}
	return compiled, nil
}

// constant evaluates an expression that names nothing.
func constant(text Expr) (v pyexpr.Value, err error) {
	e, err := pyexpr.Compile(string(text), nil)
	if err == nil {
		v, err = e.Eval(nil)
	}
	if err != nil {
		return v, fmt.Errorf("%.120q: %w", text, err)
	}
	return v, nil
}

func newParameter(name string, values []pyexpr.Value) (parameter, error) {
	if len(values) == 0 || len(values) > maxValues {
		return parameter{}, fmt.Errorf("it has %d values: give it 1 to %d", len(values), maxValues)
	}
	p, seen := parameter{Param: params.Param{Name: name}}, map[string]bool{}
	var integers []int
	for _, v := range values {
		macro, err := macroOf(v)
		if err != nil {
			return parameter{}, err
		}
		if seen[macro] {
			continue
		}
		if n, err := strconv.Atoi(macro); err == nil && strconv.Itoa(n) == macro {
			integers, v = append(integers, n), pyexpr.Int(n)
		}
		seen[macro], p.Values, p.Labels, p.values = true, append(p.Values, len(p.Values)), append(p.Labels, macro), append(p.values, v)
	}
	if len(integers) == len(p.Values) {
		p.defaultValue, p.Values, p.Labels = integers[0], slices.Sorted(slices.Values(integers)), nil
	}
	return p, nil
}

func macroOf(v pyexpr.Value) (string, error) {
	macro, err := v.Macro()
	if err == nil && (strings.ContainsFunc(macro, unicode.IsControl) || strings.HasSuffix(macro, `\`)) {
		err = fmt.Errorf("the value %q does not fit on one line of source", macro)
	}
	return macro, err
}

// Space gives the parameters and the constraints at the Spec's sizes. It needs
// nothing else of the Spec to be right.
func (s *Spec) Space() (params.Space, error) {
	k, err := s.compileSpace()
	if err != nil {
		return params.Space{}, err
	}
	return k.declaredSpace(k.shape, func(error) {}), nil
}

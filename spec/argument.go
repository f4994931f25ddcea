package spec

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/blastune/blastune/internal/tuning/custom"
)

// argument is a compiled Argument.
type argument struct {
	Argument
	scalar custom.Type
	lanes  int
	// amount is its Value or its Count.
	amount, fill, expect formula
}

func (a *argument) isBuffer() bool { return a.Access != Scalar && a.Access != Local }

var (
	vectorType  = regexp.MustCompile(`^([a-z]+)(2|3|4|8|16)?$`)
	typeAliases = map[string]string{
		"f16": "half", "f32": "float", "f64": "double", "float32": "float", "float64": "double",
		"int32": "int", "uint32": "uint", "int64": "long", "uint64": "ulong", "unsigned": "uint",
	}
)

func parseType(name string) (scalar custom.Type, lanes int, err error) {
	plain := strings.Replace(strings.ToLower(strings.TrimSpace(name)), "unsigned ", "u", 1)
	if m := vectorType.FindStringSubmatch(cmp.Or(typeAliases[plain], plain)); m != nil {
		// A vector of three takes the space of four.
		lanes, _ = strconv.Atoi(strings.Replace(cmp.Or(m[2], "1"), "3", "4", 1))
		if i := slices.IndexFunc(custom.Types, func(t custom.Type) bool { return t.Name == m[1] }); i >= 0 {
			return custom.Types[i], lanes, nil
		}
	}
	return scalar, 0, fmt.Errorf("the type %q is not supported: use a scalar or vector type of OpenCL C, such as float, uchar or double2", name)
}

func (k *Kernel) compileArguments() error {
	if err := atMost(maxArguments, len(k.spec.Arguments)); err != nil {
		return k.scope.errorAt("arguments", err)
	}
	var names []string
	for _, a := range k.spec.Arguments {
		if err := checkName(a.Name, names); err != nil {
			return k.scope.errorAt(argumentPart(a.Name), err)
		}
		names = append(names, a.Name)
	}
	for _, a := range k.spec.Arguments {
		compiled, err := k.scope.compileArgument(a, names)
		if err != nil {
			return err
		}
		k.arguments = append(k.arguments, compiled)
	}
	return nil
}

func (s *scope) compileArgument(from Argument, names []string) (a argument, err error) {
	if from.Access == "" && from.Count == "" {
		from.Access = Scalar
	}
	from.Access = cmp.Or(from.Access, Read)
	a, part := argument{Argument: from}, argumentPart(from.Name)
	a.scalar, a.lanes, err = parseType(a.Type)
	if err = errors.Join(err, a.check()); err != nil {
		return a, s.errorAt(part, err)
	}
	a.amount, err = s.compile(part, a.Value+a.Count)
	if err == nil && a.Fill.Each != "" {
		a.fill, err = s.compile(part, a.Fill.Each, "i")
	}
	if err == nil && a.Expect.Each != "" {
		a.expect, err = s.compile(part, a.Expect.Each, append([]string{"i"}, names...)...)
	}
	return a, err
}

func (a *argument) check() error {
	t := a.Tolerance
	switch {
	case !slices.Contains([]Access{Scalar, Read, Write, Update, Scratch, Local}, a.Access):
		return fmt.Errorf("the access %q is unknown: use read, write, update, scratch, local or scalar", a.Access)
	case (a.Value != "") != (a.Access == Scalar) || (a.Count != "") == (a.Access == Scalar):
		return errors.New("give a scalar a value, and any other argument a count")
	case !a.isBuffer() && !a.Fill.isZero():
		return errors.New("only a buffer has a fill")
	case a.Access != Write && a.Access != Update && !a.Expect.isZero():
		return errors.New(`it has an expected content, so its access must be "write" or "update"`)
	case !slices.Contains([]Comparison{"", Elements, Sum}, a.Compare):
		return fmt.Errorf("the comparison %q is unknown: use elements or sum", a.Compare)
	case a.Access != Write && a.Access != Update && a.Compare != "":
		return errors.New(`it has a comparison, so its access must be "write" or "update"`)
	case a.Expect.Random != nil:
		return errors.New("an expected content cannot be random")
	case !(min(t.Absolute, t.Relative, t.own, t.total) >= 0) || math.IsInf(t.Absolute+t.Relative+t.own+t.total, 0):
		return errors.New("a tolerance must be finite and not negative")
	}
	return errors.Join(a.Fill.check(a.scalar), a.Expect.check(a.scalar))
}

// at gives the argument of a launch.
func (a *argument) at(p point) (custom.Arg, error) {
	switch a.Access {
	case Local:
		count, err := p.count(a.amount)
		return custom.Arg{Local: count * a.lanes * a.scalar.Size}, err
	case Scalar:
		data, err := a.bytesAt(p)
		return custom.Arg{Scalar: data}, err
	default:
		return custom.Arg{}, nil
	}
}

func (a *argument) bytesAt(p point) ([]byte, error) {
	v, err := p.eval(a.amount)
	if err != nil {
		return nil, err
	}
	items, data := v.Items(), make([]byte, a.lanes*a.scalar.Size)
	if n := len(items); n != 1 && n != a.lanes && (n != 3 || !strings.HasSuffix(a.Type, "3")) {
		return nil, p.explain(a.amount, fmt.Errorf("%d numbers do not make a %s", n, a.Type))
	}
	for lane := range a.lanes {
		x, err := items[lane%len(items)].Number()
		if err == nil && a.scalar.Check(x) != nil {
			err = fmt.Errorf("%w: %w", errRange, a.scalar.Check(x))
		}
		if err != nil {
			return nil, p.explain(a.amount, err)
		}
		a.scalar.Set(data, lane, x)
	}
	return data, nil
}

func (a *argument) tolerance() custom.Tolerance {
	t := a.Tolerance
	if t == (Tolerance{}) && a.scalar.Float {
		t.Relative = map[int]float64{2: 1e-2, 4: 1e-4, 8: 1e-10}[a.scalar.Size]
	}
	return custom.Tolerance{
		Absolute: t.Absolute + t.total, Relative: t.Relative + t.own, Typical: t.Relative, Total: t.total,
		Sum: a.Compare == Sum,
	}
}

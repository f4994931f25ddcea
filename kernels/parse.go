package kernels

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/blastune/blastune/internal/dtype"
	"github.com/blastune/blastune/internal/text/problemtext"
)

// ParseProblem reads what [Problem.String] writes, and the tune command's spelling with
// colons: "gemm f32 512x512x512 NT" or "dgemm:64x64x64:batch=100". The routine comes
// first and the other parts in any order. The precision is f32 unless the text gives
// one. The result passes [Problem.Validate].
func ParseProblem(text string) (Problem, error) {
	parts, err := problemtext.Split(text)
	if err != nil {
		return Problem{}, err
	}
	var p Problem
	if p.Op, p.Precision, err = ParseRoutine(parts.Routine, parts.Precision); err != nil {
		return Problem{}, err
	}
	if parts.Shape == "" {
		return Problem{}, fmt.Errorf("%s needs a shape: write it as %s", p.Op, p.Op.ShapeName())
	}
	var errs [4]error
	p.Precision = cmp.Or(p.Precision, F32)
	p.Shape, errs[0] = ParseShape(parts.Shape)
	p.Form, errs[1] = ParseForm(cmp.Or(parts.Form, "N"))
	p.Math, errs[2] = ParseMath(parts.Math)
	p.Batch, p.Skew, errs[3] = parts.Numbers()
	if err := cmp.Or(errs[:]...); err != nil {
		return Problem{}, err
	}
	return p, p.Validate()
}

// ParseRoutine reads a routine's name and a precision, which may be empty. The name may
// be the BLAS's, such as "dgemm" or "isamax": it then implies the precision, and the two
// must agree. If neither gives a precision, the result's is empty.
func ParseRoutine(name, precision string) (Op, Precision, error) {
	op, implied, err := parseBLASName(name)
	if err != nil || precision == "" {
		return op, implied, err
	}
	given, err := ParsePrecision(precision)
	if err == nil && implied != "" && implied != given {
		err = fmt.Errorf("%s is in %s, not in %s: keep one of the two", name, implied, given)
	}
	return op, given, err
}

func parseBLASName(text string) (Op, Precision, error) {
	op, err := ParseOp(text)
	if err == nil {
		return op, "", nil
	}
	name := strings.ToLower(strings.TrimSpace(text))
	for _, t := range dtype.All() {
		if t.Letter == "" {
			continue
		}
		if name == "i"+t.Letter+"amax" {
			return Iamax, Precision(t.Name), nil
		}
		if rest, ok := strings.CutPrefix(name, t.Letter); ok && Op(rest).Level() > 0 {
			return Op(rest), Precision(t.Name), nil
		}
	}
	return "", "", err
}

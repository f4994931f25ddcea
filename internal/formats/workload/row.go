package workload

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/blastune/blastune/internal/text/problemtext"
	"github.com/blastune/blastune/kernels"
)

// A row holds the text of one call by field. What is not given is empty.
type row [fields]string

func (r row) hasShape() bool { return r[problem]+r[shape]+r[sizeM]+r[sizeN]+r[sizeK] != "" }

// addCall adds a row once for each precision that it stands for.
func (r *reader) addCall(call row) error {
	if err := call.spreadProblem(); err != nil {
		return err
	}
	p, err := call.problem()
	if err != nil {
		return err
	}
	calls, err := wholeNumber("count", cmp.Or(call[count], "1"))
	if err != nil {
		return err
	}
	precisions := []kernels.Precision{cmp.Or(p.Precision, kernels.F32)}
	if p.Precision == "" && len(r.defaults.Precisions) > 0 {
		precisions, r.usedPrecision = r.defaults.Precisions, true
	}
	for _, p.Precision = range precisions {
		complete, err := call.finish(p)
		if err != nil {
			return err
		}
		relaxed := complete
		relaxed.Math = r.defaults.Math
		if call[mathMode] == "" && relaxed.Validate() == nil {
			complete, r.usedMath = relaxed, true
		}
		r.add(complete, float64(calls))
	}
	return nil
}

// spreadProblem moves the parts of a cell such as "gemm f32 8x8x8 NT" to their own fields.
func (r *row) spreadProblem() error {
	if r[problem] == "" {
		return nil
	}
	parts, err := problemtext.Split(r[problem])
	if err == nil && parts.Shape == "" && r[shape]+r[sizeM]+r[sizeN]+r[sizeK] != "" {
		return nil // The cell is a label.
	}
	if err != nil {
		return err
	}
	for f, text := range [fields]string{
		op: parts.Routine, precision: parts.Precision, shape: parts.Shape, trans: parts.Form, mathMode: parts.Math, batch: parts.Batch, skew: parts.Skew,
	} {
		if text != "" && r[f] != "" && !strings.EqualFold(text, r[f]) {
			return fmt.Errorf("the problem %q and the %s %q differ: give one of them", r[problem], fieldNames[f][0], r[f])
		}
		r[f] = cmp.Or(r[f], text)
	}
	return nil
}

// problem reads the row as it is written. The precision is empty if the row names none.
func (r row) problem() (p kernels.Problem, err error) {
	if p.Shape, err = r.shape(); err != nil {
		return p, err
	}
	if r[op] == "" && p.Shape.Rank() != kernels.Gemm.Rank() {
		return p, fmt.Errorf("several routines take the shape %s: name one in a column \"op\"", p.Shape)
	}
	var errs [5]error
	p.Op, p.Precision, errs[0] = kernels.ParseRoutine(cmp.Or(r[op], string(kernels.Gemm)), r[precision])
	p.Form, errs[1] = r.form()
	p.Math, errs[2] = kernels.ParseMath(r[mathMode])
	p.Batch, errs[3] = wholeNumber("batch", cmp.Or(r[batch], "0"))
	if p.Skew, err = strconv.Atoi(cmp.Or(decimals.ReplaceAllString(r[skew], ""), "0")); err != nil {
		errs[4] = fmt.Errorf("the skew %q is no whole number: write it in plain digits", r[skew])
	}
	// A spreadsheet's column of batch counts holds 1 for a plain call.
	if p.Batch == 1 {
		p.Batch = 0
	}
	return p, cmp.Or(errs[:]...)
}

// finish validates the row's problem, once it has a precision, and makes it row-major.
func (r row) finish(p kernels.Problem) (kernels.Problem, error) {
	if !p.Precision.IsComplex() {
		p.Form &^= kernels.ConjA | kernels.ConjB // The BLAS takes C for T on real data.
	}
	columnMajor, err := parseLayout(r[layout])
	if err = cmp.Or(err, p.Validate()); err == nil && columnMajor {
		p, err = toRowMajor(p)
	}
	if err != nil {
		return p, err
	}
	return p, r.checkLeadingDimensions(p, columnMajor)
}

var errNoShape = errors.New("the row has no shape: give one, or delete the row")

func (r row) shape() (kernels.Shape, error) {
	var sizes []int
	for _, f := range []field{sizeM, sizeN, sizeK} {
		if r[f] == "" {
			continue
		}
		size, err := wholeNumber("size", r[f])
		if err != nil {
			return kernels.Shape{}, err
		}
		sizes = append(sizes, size)
	}
	switch {
	case r[shape] == "" && len(sizes) == 0:
		return kernels.Shape{}, errNoShape
	case r[shape] == "":
		return kernels.ShapeOf(sizes...), nil
	}
	s, err := parseShape(r[shape])
	if err == nil && len(sizes) > 0 && s != kernels.ShapeOf(sizes...) {
		err = fmt.Errorf("the shape %s and the sizes %v differ: give one of them", s, sizes)
	}
	return s, err
}

func parseShape(text string) (kernels.Shape, error) {
	if strings.ContainsAny(text, "xX×") {
		return kernels.ParseShape(text)
	}
	n, err := wholeNumber("size", text)
	return kernels.N(n), err
}

// formCells holds, for each column that gives a part of the form, what its cells may say
// and how [kernels.ParseForm] spells that.
var formCells = map[field]map[string]string{
	transA: transpositions,
	transB: transpositions,
	uplo:   {"": "", "u": "+upper", "upper": "+upper", "l": "+lower", "lower": "+lower"},
	side:   {"": "", "l": "", "left": "", "r": "+right", "right": "+right"},
	diag:   {"": "", "n": "", "nonunit": "", "non-unit": "", "u": "+unit", "unit": "+unit"},
}

var transpositions = map[string]string{
	"": "N", "n": "N", "0": "N", "no": "N", "false": "N", "notrans": "N", "cblasnotrans": "N", "cublas_op_n": "N",
	"t": "T", "1": "T", "yes": "T", "true": "T", "trans": "T", "cblastrans": "T", "cublas_op_t": "T",
	"c": "C", "conjtrans": "C", "cblasconjtrans": "C", "cublas_op_c": "C", "r": "R",
}

var formChoices = map[field]string{transA: "N, T or C", transB: "N, T or C", uplo: "U or L", side: "L or R", diag: "N or U"}

func (r row) form() (kernels.Form, error) {
	if r[trans] != "" && r[transA]+r[transB] != "" {
		return 0, errors.New("the row gives its transposition twice: keep trans, or transa and transb")
	}
	parts := []string{r[trans]}
	for f := transA; f <= diag; f++ {
		part, ok := formCells[f][strings.ToLower(decimals.ReplaceAllString(r[f], ""))]
		if !ok {
			return 0, fmt.Errorf("the %s %q is unknown: write %s", fieldNames[f][0], r[f], formChoices[f])
		}
		if r[trans] == "" || f > transB {
			parts = append(parts, part)
		}
	}
	return kernels.ParseForm(strings.Join(parts, ""))
}

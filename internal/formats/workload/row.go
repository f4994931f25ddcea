package workload

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/blastune/blastune/kernels"
)

// A row holds the text of one call by field. What is not given is empty.
type row [fields]string

func (r row) hasShape() bool { return r[shape]+r[sizeM]+r[sizeN]+r[sizeK] != "" }

func (r row) parse() (p kernels.Problem, calls float64, err error) {
	var errs [6]error
	var n int
	p.Shape, errs[0] = r.shape()
	p.Op, p.Precision, errs[1] = r.routine(p.Shape)
	p.Form, errs[2] = r.form()
	p.Math, errs[3] = kernels.ParseMath(r[mathMode])
	p.Batch, errs[4] = wholeNumber("batch", cmp.Or(r[batch], "0"))
	n, errs[5] = wholeNumber("count", cmp.Or(r[count], "1"))
	// A spreadsheet's column of batch counts holds 1 for a plain call.
	if p.Batch == 1 {
		p.Batch = 0
	}
	return p, float64(n), cmp.Or(errs[:]...)
}

func (r row) shape() (kernels.Shape, error) {
	var sizes []int
	for _, f := range []field{sizeM, sizeN, sizeK} {
		if r[f] == "" || r[f] == "-" {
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
		return kernels.Shape{}, errors.New("the row has no shape: give one, or delete the row")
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

func (r row) routine(s kernels.Shape) (kernels.Op, kernels.Precision, error) {
	if r[op] == "" && s.Rank() != kernels.Gemm.Rank() {
		return "", "", fmt.Errorf("several routines take the shape %s: name one in a column \"op\"", s)
	}
	routine, implied, err := parseRoutine(cmp.Or(r[op], string(kernels.Gemm)))
	if err != nil || r[precision] == "" {
		return routine, cmp.Or(implied, kernels.F32), err
	}
	given, err := parsePrecision(r[precision])
	if err == nil && implied != "" && implied != given {
		err = fmt.Errorf("%s is in %s, and the row says %s: keep one", r[op], implied, given)
	}
	return routine, given, err
}

func (r row) form() (kernels.Form, error) {
	if r[trans] != "" && r[transA]+r[transB] != "" {
		return 0, errors.New("the row gives its transposition twice: keep trans, or transa and transb")
	}
	letters := map[string]string{"": "N", "0": "N", "no": "N", "false": "N", "1": "T", "yes": "T", "true": "T"}
	letter := func(f field) string { return cmp.Or(letters[strings.ToLower(r[f])], r[f]) }
	return kernels.ParseForm(cmp.Or(r[trans], letter(transA)+letter(transB)))
}

var (
	precisionsByPrefix = map[string]kernels.Precision{"h": kernels.F16, "s": kernels.F32, "d": kernels.F64, "c": kernels.C64, "z": kernels.C128}
	precisionAliases   = map[string]string{
		"half": "f16", "fp16": "f16", "float16": "f16",
		"single": "f32", "float": "f32", "fp32": "f32", "float32": "f32",
		"double": "f64", "fp64": "f64", "float64": "f64",
		"complex64": "c64", "complex128": "c128",
	}
)

// parseRoutine also reads BLAS names such as sgemm, which imply a precision.
func parseRoutine(text string) (kernels.Op, kernels.Precision, error) {
	routine, err := kernels.ParseOp(text)
	if err != nil && text != "" {
		implied := precisionsByPrefix[strings.ToLower(text[:1])]
		if rest, restErr := kernels.ParseOp(text[1:]); restErr == nil && implied != "" {
			return rest, implied, nil
		}
	}
	return routine, "", err
}

func parsePrecision(text string) (kernels.Precision, error) {
	return kernels.ParsePrecision(cmp.Or(precisionAliases[strings.ToLower(text)], text))
}

var (
	// eitherWay is a number whose one mark could be a decimal point or part thousands.
	eitherWay = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)
	grouped   = regexp.MustCompile(`^[1-9]\d{0,2}((,\d{3})+(\.0+)?|(\.\d{3})+(,0+)?|([\pZ'’_]\d{3})+([.,]0+)?)$`)
	decimals  = regexp.MustCompile(`[.,]0{1,2}$`)
	nonDigits = regexp.MustCompile(`\D`)
)

// wholeNumber reads a number as spreadsheets write it, in any locale.
func wholeNumber(what, text string) (int, error) {
	if n, err := strconv.Atoi(text); err == nil && n >= 0 {
		return n, nil
	}
	if eitherWay.MatchString(text) && strings.HasSuffix(text, "000") {
		return 0, fmt.Errorf("the %s %q is ambiguous: write it without a separator", what, text)
	}
	plain := strings.ReplaceAll(text, ",", ".")
	if grouped.MatchString(text) {
		plain = nonDigits.ReplaceAllString(decimals.ReplaceAllString(text, ""), "")
	}
	value, err := strconv.ParseFloat(plain, 64)
	if err != nil || value < 0 || value > 1<<53 || value != math.Trunc(value) {
		return 0, fmt.Errorf("the %s %q is no whole number from 0 up: write it in plain digits", what, text)
	}
	return int(value), nil
}

package selection

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/blastune/blastune/kernels"
)

// SpecHelp explains a command's PROBLEM arguments.
const SpecHelp = `A PROBLEM is routines, then any of precisions, shapes, forms, batch=N and a math mode,
joined by colons. The flags fill in what it leaves out. The word "headline" stands
for the problems behind the published figures.`

// Headline names the suite of problems behind the published figures.
const Headline = "headline"

const everyForm = ":NN,NT,TN,TT"

var (
	gpuHeadline = []string{
		"gemm:f32:4096x4096x4096,4097x4097x4097,1024x1024x1024,256x256x256,16x4096x4096,64x64x65536" + everyForm,
		"gemm:f32:4096x4096x4096:split-tf32" + everyForm, "gemm:f64:4096x4096x4096" + everyForm,
		"axpy,dot:f32:134217728", "gemv:f32:8192x8192:N,T",
	}
	cpuHeadline = []string{
		"gemm:f32:1536x1536x1536,1000x999x1001,16x2048x2048" + everyForm, "gemm:f64:1536x1536x1536" + everyForm,
		"axpy,dot:f32:16777216", "gemv:f32:4096x4096:N,T",
	}
)

// Expand gives, once each, the problems to time that specs such as
// "gemm:f32:512x512x512:NN,NT" or [Headline] name. The flags fill in what a spec
// leaves out, and select alone if there is none.
func (f *Flags) Expand(specs []string, d kernels.Device, defaults Defaults) ([]kernels.Problem, error) {
	var problems []kernels.Problem
	for _, spec := range specsFor(specs, d) {
		flags, err := parseSpec(spec, *f)
		var named []kernels.Problem
		if err == nil {
			named, err = flags.Problems(d, defaults)
		}
		if err != nil && spec != "" {
			return nil, fmt.Errorf("%q: %w", spec, err)
		} else if err != nil {
			return nil, err
		}
		for _, p := range named {
			if err := NothingToTime(p); err != nil {
				return nil, err
			}
		}
		problems = append(problems, named...)
	}
	return Distinct(problems), nil
}

// NothingToTime is an error for a problem with an empty operand.
func NothingToTime(p kernels.Problem) error {
	for _, o := range p.Operands() {
		if o.Rows == 0 || o.Cols == 0 {
			return fmt.Errorf("%s has nothing to time: use sizes from 1", p)
		}
	}
	return nil
}

// Distinct lists each item once, in the order of their first mention.
func Distinct[T comparable](items []T) (distinct []T) {
	seen := make(map[T]bool, len(items))
	for _, item := range items {
		if !seen[item] {
			seen[item], distinct = true, append(distinct, item)
		}
	}
	return distinct
}

func specsFor(typed []string, d kernels.Device) []string {
	if len(typed) == 0 {
		return []string{""}
	}
	var specs []string
	for _, spec := range typed {
		switch {
		case spec != Headline:
			specs = append(specs, spec)
		case d.CPU:
			specs = append(specs, cpuHeadline...)
		default:
			specs = append(specs, gpuHeadline...)
		}
	}
	return specs
}

// parseSpec sets the flags that a spec names: routines first, then the others in
// any order. It also reads a problem as it is printed.
func parseSpec(spec string, flags Flags) (Flags, error) {
	spec = strings.ReplaceAll(strings.ToLower(spec), "batch ", "batch=")
	words := strings.FieldsFunc(spec, func(r rune) bool { return r == ':' || unicode.IsSpace(r) })
	if spec != "" && len(words) == 0 {
		return flags, errors.New("it names no routine: write a problem such as gemm:f32:512x512x512")
	}
	for i, word := range words {
		list := strings.Split(word, ",")
		count, isBatch := strings.CutPrefix(word, "batch=")
		_, notPrecision := kernels.ParsePrecision(list[0])
		_, notMath := kernels.ParseMath(word)
		var err error
		switch {
		case i == 0:
			flags.Ops = list
		case isBatch:
			if flags.Batch, err = strconv.Atoi(count); err != nil {
				return flags, fmt.Errorf("malformed batch count %q: write a whole number, as in batch=100", count)
			}
		case unicode.IsDigit(rune(word[0])):
			flags.Shapes = list
		case notMath == nil:
			flags.Math = word
		case notPrecision == nil || len(list[0]) > 1 && unicode.IsDigit(rune(word[1])):
			flags.Precisions = list
		default:
			flags.Trans = list
		}
	}
	return flags, nil
}

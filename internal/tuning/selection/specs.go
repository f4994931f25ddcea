package selection

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/blastune/blastune/internal/text/problemtext"
	"github.com/blastune/blastune/kernels"
)

// SpecHelp explains a command's PROBLEM arguments.
const SpecHelp = `A PROBLEM is routines, then any of precisions, shapes, forms, batch=N and a math mode,
joined by colons; dgemm is short for gemm:f64. The flags fill in what it leaves out.
The word "headline" stands for the problems behind the published figures.`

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

// parseSpec sets the flags that a spec names. Its grammar is that of
// [kernels.ParseProblem], with lists in place of single values.
func parseSpec(spec string, flags Flags) (Flags, error) {
	if spec == "" {
		return flags, nil
	}
	parts, err := problemtext.Split(spec)
	if err != nil {
		return flags, err
	}
	batch, skew, err := parts.Numbers()
	if parts.Batch != "" {
		flags.Batch = batch
	}
	flags.skew, flags.Math = skew, cmp.Or(parts.Math, flags.Math)
	flags.Ops = listOr(parts.Routine, nil)
	if !slices.ContainsFunc(flags.Ops, lacksPrecision) {
		flags.Precisions = nil // "dgemm" leaves nothing for --precision to fill in.
	}
	flags.Precisions = listOr(parts.Precision, flags.Precisions)
	flags.Shapes = listOr(parts.Shape, flags.Shapes)
	flags.Trans = listOr(parts.Form, flags.Trans)
	return flags, err
}

// NameShapes reports whether any of the PROBLEM arguments has a shape of its own.
func NameShapes(specs []string) bool {
	return slices.ContainsFunc(specs, func(spec string) bool {
		flags, err := parseSpec(spec, Flags{})
		return normal(spec) == Headline || err != nil || len(flags.Shapes) > 0
	})
}

func listOr(part string, otherwise []string) []string {
	if part == "" {
		return otherwise
	}
	return strings.Split(part, ",")
}

func lacksPrecision(routine string) bool {
	_, implied, _ := kernels.ParseRoutine(routine, "")
	return implied == ""
}

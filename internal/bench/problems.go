package bench

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/blastune/blastune/internal/selection"
	"github.com/blastune/blastune/kernels"
)

// Request names the problems of a run.
type Request struct {
	selection.Flags
	// Specs each name problems, as "gemm:f32:512x512x512:NN,NT" does, or a suite.
	// The flags fill in what a spec leaves out.
	Specs []string
	// Sweep is "FROM..TO" for sizes that double, or "FROM..TO+STEP".
	Sweep string
}

// Headline names the suite of problems behind the published figures.
const Headline = "headline"

var (
	gpuHeadline = []string{
		"gemm:f32:4096x4096x4096,4097x4097x4097,1024x1024x1024,256x256x256,16x4096x4096,64x64x65536",
		"gemm:f32:4096x4096x4096:split-tf32", "gemm:f64:4096x4096x4096", "axpy,dot:f32:134217728", "gemv:f32:8192x8192:N,T",
	}
	cpuHeadline = []string{
		"gemm:f32:1536x1536x1536,1000x999x1001,16x2048x2048", "gemm:f64:1536x1536x1536", "axpy,dot:f32:16777216", "gemv:f32:4096x4096:N,T",
	}
)

// Problems resolves the request for a device.
func (r *Request) Problems(d kernels.Device) ([]kernels.Problem, error) {
	defaults, err := r.defaults()
	if err != nil {
		return nil, err
	}
	var problems []kernels.Problem
	for _, spec := range r.specsFor(d) {
		flags, err := parseSpec(spec, r.Flags)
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
			if slices.ContainsFunc(p.Operands(), func(o kernels.Operand) bool { return o.Rows*o.Cols == 0 }) {
				return nil, fmt.Errorf("%s has nothing to time: use sizes from 1", p)
			}
		}
		problems = append(problems, named...)
	}
	return distinct(problems), nil
}

func (r *Request) specsFor(d kernels.Device) []string {
	if len(r.Specs) == 0 {
		return []string{""}
	}
	var specs []string
	for _, spec := range r.Specs {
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

func (r *Request) defaults() (selection.Defaults, error) {
	defaults := selection.Tuning
	defaults.Shapes = usualShape
	if r.Sweep == "" {
		return defaults, nil
	}
	edges, err := parseSweep(r.Sweep)
	if len(r.Ops) == 0 {
		defaults.Ops = []kernels.Op{kernels.Gemm}
	}
	defaults.Shapes = func(_ kernels.Device, op kernels.Op) (shapes []kernels.Shape) {
		for _, edge := range edges {
			shapes = append(shapes, selection.Square(op, edge))
		}
		return shapes
	}
	return defaults, err
}

// usualShape is large enough to fill the device and to outgrow its caches.
func usualShape(d kernels.Device, op kernels.Op) []kernels.Shape {
	edge := 4096
	switch {
	case op.Level() == 1:
		edge = 1 << 24
	case op.Level() == 3 && d.CPU:
		edge = 1536
	}
	return []kernels.Shape{selection.Square(op, edge)}
}

// parseSpec sets the flags that a spec names: routines first, then the others in
// any order. It also reads a problem as it is printed.
func parseSpec(spec string, flags selection.Flags) (selection.Flags, error) {
	spec = strings.ReplaceAll(strings.ToLower(spec), "batch ", "batch=")
	for i, word := range strings.FieldsFunc(spec, func(r rune) bool { return r == ':' || unicode.IsSpace(r) }) {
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

const maxSweep = 1000

func parseSweep(text string) ([]int, error) {
	span, stepText, linear := strings.Cut(text, "+")
	fromText, toText, _ := strings.Cut(span, "..")
	number := func(text string) int {
		n, err := strconv.ParseUint(strings.TrimSpace(text), 10, 40)
		if err != nil {
			return 0
		}
		return int(n)
	}
	from, to, step := number(fromText), number(toText), number(stepText)
	if from < 1 || to < from || linear && step < 1 {
		return nil, fmt.Errorf("malformed sweep %q: write 64..4096 for sizes that double, or 256..2048+256 for equal steps", text)
	}
	var edges []int
	for edge := from; edge <= to; edge += step {
		if edges = append(edges, edge); len(edges) > maxSweep {
			return nil, fmt.Errorf("sweep %q has more than %d sizes: take larger steps", text, maxSweep)
		}
		if !linear {
			step = edge
		}
	}
	return edges, nil
}

package bench

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/blastune/blastune/internal/tuning/selection"
	"github.com/blastune/blastune/kernels"
)

// Request names the problems of a run.
type Request struct {
	selection.Flags
	// Specs name problems as for [selection.Flags.Expand].
	Specs []string
	// Sweep is "FROM..TO" for sizes that double, or "FROM..TO+STEP".
	Sweep string
	// Workload, if not empty, holds the problems in place of all the above.
	Workload []kernels.Problem
}

// Problems resolves the request for a device.
func (r *Request) Problems(d kernels.Device) ([]kernels.Problem, error) {
	if len(r.Workload) > 0 {
		for _, p := range r.Workload {
			if err := d.Supports(p); err != nil {
				return nil, fmt.Errorf("the workload's %s: %w", p, err)
			}
		}
		return r.Workload, nil
	}
	defaults, err := r.defaults()
	if err != nil {
		return nil, err
	}
	return r.Expand(r.Specs, d, defaults)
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

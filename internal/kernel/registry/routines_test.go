package registry

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/blastune/blastune/internal/dtype"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// builtOn lists the routines that a routine's default plan calls at a large shape.
func builtOn(t *testing.T, op kernels.Op) (parts []string) {
	d := kernels.Device{Identity: kernels.Identity{ComputeUnits: 64}, MaxWorkGroup: 1024, LocalMemory: 48 << 10}
	p := kernels.Problem{Op: op, Precision: op.Precisions()[0], Shape: kernels.ShapeOf(slices.Repeat([]int{2048}, op.Rank())...)}
	if p.Validate() != nil {
		p.Form = kernels.Upper
	}
	steps, err := Plan(d, plan.Dense(p), Defaults(d, p)[0])
	if err != nil {
		t.Fatal(err)
	}
	for _, step := range steps.Steps {
		if call, ok := step.(plan.SubCall); ok && !slices.Contains(parts, string(call.Problem.Op)) {
			parts = append(parts, string(call.Problem.Op))
		}
	}
	return parts
}

func TestTheTableOfRoutinesIsTrue(t *testing.T) {
	rows := []string{
		"| routine | level | " + strings.Join(dtype.Names(), " | ") + " | shape | kernel families | built on |",
		strings.Repeat("|---", 5+len(dtype.Names())) + "|",
	}
	for _, op := range kernels.Ops() {
		cells := []string{string(op), fmt.Sprint(op.Level())}
		for _, p := range dtype.Names() {
			cells = append(cells, map[bool]string{true: "✓"}[slices.Contains(op.Precisions(), kernels.Precision(p))])
		}
		var names []string
		for _, f := range All() {
			if f.Op == op || slices.Contains(f.Also, op) {
				names = append(names, f.Name)
			}
		}
		cells = append(cells, op.ShapeName(), strings.Join(names, ", "), strings.Join(builtOn(t, op), ", "))
		rows = append(rows, "| "+strings.Join(cells, " | ")+" |")
	}
	table := strings.Join(rows, "\n") + "\n"
	page, err := os.ReadFile("../../../docs/routines.md")
	if err != nil || !strings.Contains(string(page), "\n\n"+table+"\n") {
		t.Errorf("docs/routines.md must hold this table (%v):\n%s", err, table)
	}
}

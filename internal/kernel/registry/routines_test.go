package registry

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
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
	const path = "../../../docs/routines.md"
	page, err := os.ReadFile(path)
	present := regexp.MustCompile(`(?m)^\| routine \| level .*\n(\|.*\n)+`).Find(page)
	switch {
	case err != nil || present == nil:
		t.Fatalf("%s has no table of routines (error: %v)", path, err)
	case string(present) == table:
	case os.Getenv("BLASTUNE_TEST_UPDATE") == "":
		t.Errorf("%s must hold this table; BLASTUNE_TEST_UPDATE=1 writes it:\n%s", path, table)
	default:
		if err := os.WriteFile(path, bytes.Replace(page, present, []byte(table), 1), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

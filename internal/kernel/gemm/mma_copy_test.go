package gemm

import (
	"strings"
	"testing"

	"github.com/blastune/blastune/internal/kernel/familytest"
	"github.com/blastune/blastune/internal/kernel/plan"
)

// A program that assumes aligned rows would fault on others, or read the wrong elements.
func TestOnlyAlignedOperandsGetTheProgramThatReadsFloatsByLdmatrix(t *testing.T) {
	for _, c := range []struct {
		name     string
		change   func(*plan.Request)
		ldmatrix bool
	}{
		{"dense", func(*plan.Request) {}, true},
		{"an odd stride of A", func(r *plan.Request) { r.Layouts[0].Stride++ }, false},
		{"an odd offset of B", func(r *plan.Request) { r.Layouts[1].Align = 4 }, false},
		{"an odd stride of C", func(r *plan.Request) { r.Layouts[2].Stride++ }, true},
	} {
		// K is too small to repay a copy of the operands.
		r, variant := request(t, "f32 1024x1024x512 NT"), alignedF32Default
		variant.scheduling = scheduling{Schedule: dataParallel, GroupsPerUnit: 1, RasterGroup: usualRasterGroup}
		c.change(&r)
		text, err := variant.launch(familytest.Hopper, callOf(r)).Sources()[0].Text()
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Contains(text, "ldmatrix.sync"); got != c.ldmatrix {
			t.Errorf("%s: the program reads by ldmatrix: %t, want %t", c.name, got, c.ldmatrix)
		}
	}
}

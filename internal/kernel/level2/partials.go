package level2

import (
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

type partialsSource struct {
	Arith     family.Arith
	WorkGroup int
}

// AddPartials adds count rows of partial sums; result holds the arguments that RESULT declares.
func AddPartials(out *plan.Plan, d kernels.Device, p kernels.Precision, outputs, count int, result []plan.Arg) {
	group := family.HelperGroupSize(d)
	across := group / family.GroupSize(d, min(count, max(group/8, group/outputs)))
	blocks := family.CeilDiv(outputs, across)
	source := family.Source(templates, "partials.cl", partialsSource{Arith: family.Arith{Precision: p, Width: 1}, WorkGroup: group})
	args := append([]plan.Arg{plan.Int(outputs), plan.Int(count), plan.Int(across)}, result...)
	out.Launch(source, "add_slices", family.GroupsFor(d, blocks, across*count*p.Size(), 0), group, args...)
}

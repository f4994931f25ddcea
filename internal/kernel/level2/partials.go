package level2

import (
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

type partialsSource struct {
	Arith     family.Arith
	Epilogue  family.Epilogue
	WorkGroup int
}

// AddPartials adds the launch that sums count rows of partial sums into a problem's result.
// The slice result holds the arguments of the template "result-params" in result.cl.
func AddPartials(out *plan.Plan, d kernels.Device, p kernels.Problem, outputs, count int, result []plan.Arg) {
	group := family.HelperGroupSize(d)
	threadsPerOutput := family.GroupSize(d, min(count, max(group/8, group/outputs)))
	outputsPerGroup := group / threadsPerOutput
	groups := family.GroupsFor(d, family.CeilDiv(outputs, outputsPerGroup), outputsPerGroup*count*p.Precision.Scalar().Size(), 0)
	source := family.Source(templates, "partials.cl", partialsSource{
		Arith: family.Arith{Precision: p.Precision.Result(), Width: 1}, Epilogue: family.EpilogueOf(d, p), WorkGroup: group,
	})
	args := append([]plan.Arg{plan.Int(outputs), plan.Int(count), plan.Int(outputsPerGroup)}, result...)
	out.Launch(source, "add_partials", groups, group, args...)
}

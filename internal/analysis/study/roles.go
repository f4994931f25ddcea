package study

import (
	"regexp"
	"slices"
	"strings"

	"github.com/blastune/blastune/internal/analysis/listing"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// The names by which Blastune, Kernel Tuner and CLBlast know these parameters.
var (
	workGroupName = regexp.MustCompile(`(?i)^(work_?group|group|block_size|block_dim|local(_size)?|threads|wgs\d?|wg|[mn]dimcd?)(_?size)?(_?[xyz])?$`)
	// unrollNames ends with those that set the work of one loop step or work-item.
	unrollNames = []*regexp.Regexp{
		regexp.MustCompile(`(?i)unroll`),
		regexp.MustCompile(`(?i)^(kwid?|wpt\d?|TileK)$`),
		regexp.MustCompile(`(?i)^(tile_size(_[xyz])?|rows|vw[mn]?|vector_?width)$`),
	}
)

// WorkGroup finds the size of the work-groups: the product of the parameters that
// are named so, or else what the launch plans say. It reports false if that never varies.
func (a Sensitivity) WorkGroup() (Factor, bool) {
	var names []string
	for name := range a.owner.Tuned.Variant.Config {
		if workGroupName.MatchString(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	var f Factor
	const mostPlans = 20_000
	switch {
	case len(names) > 0:
		f = a.factor(strings.Join(names, " × ")+" (work-items)", func(v kernels.Variant) int {
			size := 1
			for _, name := range names {
				size *= v.Config[name]
			}
			return size
		})
	case a.Timed > 0 && len(a.variants) <= mostPlans && !Foreign(a.owner.Search.Run):
		f = a.factor("work-group size (work-items)", a.plannedGroup)
	}
	return f, len(f.Labels) > 1
}

// plannedGroup is the largest work-group of a variant's plan, or 0 if it has no plan.
func (a Sensitivity) plannedGroup(v kernels.Variant) (size int) {
	p, _ := listing.Plan(a.owner.Search.Run.Device, a.owner.Problem, v)
	for _, step := range p.Steps {
		if l, ok := step.(plan.Launch); ok {
			size = max(size, l.Local[0]*max(l.Local[1], 1)*max(l.Local[2], 1))
		}
	}
	return size
}

// Unrolling finds the parameter that unrolls the inner loop, or the nearest thing.
func (a Sensitivity) Unrolling() (Factor, bool) {
	for _, name := range unrollNames {
		if i := slices.IndexFunc(a.Factors, func(f Factor) bool { return name.MatchString(f.Name) }); i >= 0 {
			return a.Factors[i], true
		}
	}
	return Factor{}, false
}

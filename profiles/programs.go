package profiles

import (
	"iter"
	"slices"

	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/kernels"
)

// knownProgramsFirst moves the first usable match that adds no program ahead of the entries that do.
// The order stays unless it is among the first few, and in the same profile as they are.
func knownProgramsFirst(device kernels.Device, p kernels.Problem, matches iter.Seq[Match]) iter.Seq[Match] {
	// Each costs two plans, which the first call at a shape waits for.
	const mostPassedOver = 4
	return func(yield func(Match) bool) {
		var passedOver []Match
		yieldAll := func(ms []Match) (more bool) {
			return !slices.ContainsFunc(ms, func(m Match) bool { return !yield(m) })
		}
		searching := true
		for m := range matches {
			due := []Match{m}
			switch {
			case !searching, m.Skipped != "" && len(passedOver) == 0:
			case m.TakesDefault, len(passedOver) > mostPassedOver, len(passedOver) > 0 && m.Path != passedOver[0].Path:
				due, searching = slices.Concat(passedOver, due), false
			case m.Skipped == "" && !m.addsProgram(device, p):
				due, searching = append(due, passedOver...), false
			default:
				passedOver = append(passedOver, m)
				continue
			}
			if !yieldAll(due) {
				return
			}
		}
		if searching {
			yieldAll(passedOver)
		}
	}
}

// addsProgram reports whether an entry's variant generates a program at p that it does not where it was
// tuned, as some do for an unaligned or a narrow matrix. A selector checks its own picks.
func (m *Match) addsProgram(device kernels.Device, p kernels.Problem) bool {
	return !m.Selected && m.Entry.Problem != p && needsOtherPrograms(device, p, m.Entry.Variant, m.Entry)
}

// needsOtherPrograms reports whether v generates a program at p that an entry does not at its own shape.
func needsOtherPrograms(device kernels.Device, p kernels.Problem, v kernels.Variant, e Entry) bool {
	tuned := programsOf(device, e.Problem, e.Variant)
	return slices.ContainsFunc(programsOf(device, p, v), func(s plan.Source) bool { return !slices.Contains(tuned, s) })
}

// programsOf is empty if the variant cannot run the problem.
func programsOf(device kernels.Device, p kernels.Problem, v kernels.Variant) []plan.Source {
	steps, _ := registry.Plan(device, plan.Dense(p), v)
	return steps.Sources()
}

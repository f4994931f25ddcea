package oracle

import (
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/runtime/engine"
)

// A word of all ones is NaN in every precision.
const poisonSource = family.Literal(`
__kernel void poison(long words, long run, __global uint* data, long data_at) {
  for (long start = get_global_id(0) * run; start < words; start += get_global_size(0) * run)
    for (long i = start; i < min(start + run, words); i++) data[i] = ~0u;
}`)

// PoisonScratch enqueues the filling of a plan's scratch memory with NaN. Otherwise
// a plan that reads it too early could find zeros, or the last run's right values.
func PoisonScratch(e *engine.Engine, p *engine.Prepared) error {
	if p.Scratch == 0 {
		return nil
	}
	words := p.Scratch / 4
	poison, err := PreparePass(e, words, func(steps *plan.Plan, groups, local, run int) {
		steps.Launch(poisonSource, "poison", groups, local, plan.Long(words), plan.Long(run), steps.Reserve(words, 4))
	})
	if err != nil {
		return err
	}
	return e.Run(poison, &engine.Call{}, engine.Sync{})
}

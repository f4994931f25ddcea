package report

import (
	"fmt"
	"slices"

	"github.com/blastune/blastune/internal/analysis/study"
)

// selectorFacts gives the gain across the shapes of a device's first routine, which is gemm
// if that was tuned. A mean over routines would weigh a copy like a gemm.
func (b *builder) selectorFacts(d *study.Device) []fact {
	i := slices.IndexFunc(d.Selectors, study.Selector.Gained)
	if i < 0 {
		return nil
	}
	var gain mean
	op := d.Selectors[i].Problem.Op
	all, shapes := 0, 0
	for _, s := range d.Selectors {
		if s.Problem.Op != op {
			continue
		}
		if all++; s.Gained() {
			gain.add(s.Gain)
			shapes += s.Shapes
		}
	}
	label := fmt.Sprintf("across %s of %s", plural(shapes, "sampled shape"), clip(d.Selectors[i].Problem.String(), longestName))
	if all > 1 {
		label = fmt.Sprintf("across the shapes of %s, in the %d of %d precisions and forms that gained", clip(string(op), longestName), gain.n, all)
	}
	return []fact{{gain.String(), label + b.onDevice(d)}}
}

func (b *builder) selectorAnswer() []string {
	all, gained := 0, 0
	for _, d := range b.devices {
		for _, s := range d.Selectors {
			if all++; s.Gained() {
				gained++
			}
		}
	}
	switch {
	case all == 0:
		return nil
	case gained == 0:
		return []string{"Across all shapes, no routine got faster than its defaults."}
	case all == 1:
		return []string{"Across all its shapes, the routine got faster than its defaults."}
	}
	return []string{fmt.Sprintf("Across all shapes, %d of %s got faster than the defaults, counting each precision and form apart.", gained, plural(all, "routine"))}
}

// selectorBlocks lists the selectors that gain, and folds the others away.
func (b *builder) selectorBlocks() []block {
	heads := []string{"Routine", "Gain", "Device", "Programs", "Sampled shapes", "Caches", "Remark"}
	gained := &grid{Caption: "Across all shapes: the geometric mean gain, at sampled shapes that the selector was not fitted to", Heads: heads}
	others := &grid{Heads: slices.Clone(heads)}
	for _, d := range b.devices {
		for _, s := range d.Selectors {
			g, gain := others, nothing
			if s.Gained() {
				g = gained
			}
			if s.Gain > 0 {
				gain = number(fmt.Sprintf("%.2f×", s.Gain), s.Gain)
			}
			g.add(text(s.Problem.String()), gain, b.deviceCell(d), positive(s.Programs), positive(s.Shapes), caches(s.Cold), long(s.Remark))
		}
	}
	return []block{{Table: gained}, folded(plural(len(others.Rows), "routine")+" with no gain across shapes", "", block{Table: others})}
}

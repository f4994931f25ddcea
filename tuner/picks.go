package tuner

import (
	"github.com/blastune/blastune/internal/runtime/selector"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/results"
)

// picksOf lists what a model picks at the training shapes, for the report's map of shapes.
func picksOf(model *selector.Model, shapes []*shape, variants []kernels.Variant) (picks []results.Pick) {
	for _, s := range shapes {
		if s.baseline == 0 {
			continue
		}
		ranked, _ := model.Predict(s.key.Problem)
		for _, prediction := range ranked {
			v := variants[prediction.Variant]
			if t := s.timeOf(v, v.String(), true); t != nil {
				timing := results.SampleTiming{Shape: s.key.Shape, Batch: s.key.Batch, Variant: prediction.Variant, Seconds: fiveDigits(t.seconds)}
				picks = append(picks, results.Pick{SampleTiming: timing, Baseline: fiveDigits(s.baseline)})
				break
			}
		}
	}
	return picks
}

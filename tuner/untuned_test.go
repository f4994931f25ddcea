package tuner

import (
	"testing"
	"time"
)

func TestAListsUntunedShapesKeepToTheLimitOfPrograms(t *testing.T) {
	for seed := range uint64(3) {
		s, problems := simulate(t), randomGemms(seed, 600, 4)
		s.device.CPU = true
		run := s.tune(Options{Budget: time.Minute}, listOf(problems))
		if got := s.serve(problems); len(run.Problems) > len(problems)/3 || got.programs > maxPrograms || got.ofBest < 0.85 {
			t.Errorf("seed %d: after tuning %d of its shapes, the list needs %d programs, at %.2f of the best speed", seed, len(run.Problems), got.programs, got.ofBest)
		}
	}
}

package tuner

import (
	"testing"
	"time"

	"github.com/blastune/blastune/internal/tuning/worker"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/results"
)

// With one compiler, the search ends before the last group's incumbents are compiled.
func TestTimeThatIsLeftGoesToASelectorThatLagsBehind(t *testing.T) {
	const budget = 38 * time.Second
	s := simulate(t)
	s.compilers, s.device.CPU = 1, true
	// No selector wins, so none takes the time that was reserved for its verification.
	s.slowChallengers(func(worker.Job) float64 { return 4 })
	var problems []kernels.Problem
	for _, form := range []kernels.Form{0, kernels.TransA, kernels.TransB} {
		p := gemmOf(2048, 2048, 2048)
		p.Form = form
		problems = append(problems, p)
	}
	for _, o := range s.tune(Options{Budget: budget}, Target{Problems: problems, AllShapes: true}).Selectors {
		if o.Remark == results.NotSearched {
			t.Errorf("the selector for %s was not searched, and the run took %v", o.Problem, s.now)
		}
	}
	if s.now > budget {
		t.Errorf("the run took %v of %v", s.now, budget)
	}
}

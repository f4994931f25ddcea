package tuner

import (
	"cmp"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/tuning/sampling"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/params"
	"github.com/blastune/blastune/profiles"
	"github.com/blastune/blastune/results"
)

// paperTask has families of 1,000 variants each, whose times the test makes up.
func paperTask(t *testing.T, length int, names ...string) *task {
	t.Helper()
	digits := []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}
	s := subject{key: profiles.Key{Problem: axpyOf(length)}}
	for _, name := range names {
		s.spaces = append(s.spaces, space{
			Space:  params.Space{Params: []params.Param{{Name: "A", Values: digits}, {Name: "B", Values: digits}, {Name: "C", Values: digits}}},
			family: name, starts: []params.Config{{"A": 0, "B": 0, "C": 0}},
		})
	}
	s.defaults = []kernels.Variant{s.spaces[0].variant(s.spaces[0].starts[0])}
	task, err := newTask(s, Options{Strategy: "random"}.complete())
	cltest.Check(t, err)
	task.stage = searching
	return task
}

func (t *task) pretend(trials int, seconds func(kernels.Variant) float64) {
	for range trials {
		if a := t.next(); a != nil {
			t.absorb(results.Trial{Variant: a.variant, Status: results.OK, Time: results.Timing{Median: seconds(a.variant)}})
		}
	}
}

func TestAFamilyThatLagsGetsFewTrials(t *testing.T) {
	task := paperTask(t, 1, "slow", "fast")
	task.pretend(40, func(v kernels.Variant) float64 { return map[string]float64{"slow": 2, "fast": 1}[v.Family] })
	if slow, fast := task.branches[0].asked, task.branches[1].asked; slow < 2 || slow > fast/4 {
		t.Errorf("%d trials for the slow family, %d for the fast one", slow, fast)
	}
}

func TestTheBudgetGoesWhereMostIsToGain(t *testing.T) {
	flat, improving := paperTask(t, 1, "f"), paperTask(t, 2, "f")
	flat.pretend(20, func(kernels.Variant) float64 { return 1e-3 })
	improving.pretend(20, func(kernels.Variant) float64 { return 1e-3 * math.Pow(1.05, float64(20-len(improving.attempts))) })
	r := &run{tasks: []*task{flat, improving}}
	if r.byPromise()[0] != improving {
		t.Error("a task that has stopped improving comes first")
	}
	if flat.calls, improving.calls = 1000, 1; r.byPromise()[0] != flat {
		t.Error("the task that takes nearly all of a workload's time comes last")
	}
}

func TestASlowSetUpDoesNotEndTheSearch(t *testing.T) {
	only := paperTask(t, 1, "f")
	only.pretend(1, func(kernels.Variant) float64 { return 3e-3 })
	r := &run{tasks: []*task{only}, budget: 15 * time.Second, start: time.Now()}
	r.trialOverhead.add(3)
	r.queue, only.pending = make([]step, 20), 20
	if r.plan() || only.stage != searching {
		t.Error("the pending trials seem to need the whole budget, and yet more was planned")
	}
}

func TestAnotherShapesLeaderIsTriedNext(t *testing.T) {
	lender, borrower := paperTask(t, 1, "f"), paperTask(t, 2, "f")
	lender.pretend(20, func(v kernels.Variant) float64 { return 1 / float64(1+v.Config["A"]) })
	borrower.borrow([]*task{lender, borrower})
	if got, want := borrower.next().variant.String(), lender.best().variant.String(); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOnlyASignificantGainUnseatsTheHolder(t *testing.T) {
	for name, c := range map[string]struct {
		// ratios are the rival's times over the holder's, in turn.
		ratios  []float64
		unseats bool
	}{
		"a little faster in every round": {[]float64{0.96, 0.97}, true},
		"within the noise":               {[]float64{0.8, 1.1}, false},
		"barely faster":                  {[]float64{0.995}, false},
		"slower":                         {[]float64{1.2}, false},
	} {
		task := paperTask(t, 1, "f")
		task.pretend(2, func(kernels.Variant) float64 { return float64(3 - len(task.attempts)) })
		holder, rival := finalist{attempt: task.standard()}, finalist{attempt: task.best()}
		for round := range 30 {
			heat := 1 + 0.02*float64(round)
			holder.samples, rival.samples = append(holder.samples, heat), append(rival.samples, heat*c.ratios[round%len(c.ratios)])
		}
		holder.time, rival.time = sampling.Median(holder.samples), sampling.Median(rival.samples)
		if got := (field{holder, rival}).ranked().winner(task).attempt == task.best(); got != c.unseats {
			t.Errorf("%s: unseats is %t", name, got)
		}
	}
}

func TestControlsShowNoiseAndDrift(t *testing.T) {
	for want, drifts := range map[string][]float64{
		"":        {1, 1.01, 1.5, 0.99, 1},
		"noisy":   {1.2, 0.85, 1.1, 0.9, 1},
		"drifted": {1, 1, 1, 1.01, 1.2, 1.25},
	} {
		var s steadiness
		var controls []results.Control
		for _, drift := range drifts {
			controls = append(controls, results.Control{Drift: drift})
		}
		s.judge(controls)
		if got := s.complaints(); len(got) != min(len(want), 1) || !strings.Contains(strings.Join(got, ""), want) {
			t.Errorf("controls %v gave %q", drifts, got)
		}
	}
}

func TestGPUsTuneTogetherAndCPUsAlone(t *testing.T) {
	runs := []*run{{}, {}, {}, {}}
	runs[1].device.CPU, runs[2].device.CPU = true, true
	if turns := takeTurns(runs); len(turns) != 3 || len(turns[0]) != 2 || turns[0][1] != runs[3] {
		t.Errorf("turns: %v", turns)
	}
}

func FuzzParseShard(f *testing.F) {
	for _, text := range []string{"", "1/2", "0/2", "2/2", "3/2", "1/0", "-1/2", "1", "a/b"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s, err := ParseShard(text)
		if err != nil {
			return
		}
		if again, err := ParseShard(s.String()); err != nil || again != s || !s.holds(cmp.Or(s.Index, s.Count, 1)-1) {
			t.Errorf("%q gave %v, then %v, %v", text, s, again, err)
		}
	})
}

func TestASlowFirstTryLeavesTheOtherProblemsHalfTheTime(t *testing.T) {
	first, second := &task{}, &task{}
	r := &run{tasks: []*task{first, second}, budget: time.Hour, grace: minGrace, stretch: longestStretch, start: time.Now()}
	if _, end := r.limits(step{first, &attempt{}, true}); end > (time.Hour+minGrace)/2 || end < time.Hour/3 {
		t.Errorf("it may take %v", end)
	}
}

func TestAHugeWorkloadIsCutBeforeItIsPlanned(t *testing.T) {
	var notes []string
	r := &run{target: Target{Calls: map[kernels.Problem]float64{}}}
	r.Progress = func(p Progress) { notes = append(notes, p.Note) }
	var loads []load
	for i := range 1000 {
		loads = append(loads, load{Problem: axpyOf(100), calls: float64(i + 1)})
	}
	if kept := r.costliest(loads, "problems"); len(kept) != 100 || kept[99].calls != 901 || len(notes) != 1 {
		t.Errorf("%d are kept, with the notes %q", len(kept), notes)
	}
}

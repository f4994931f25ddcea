package study

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/params"
	"github.com/blastune/blastune/results"
)

var blur = kernels.Problem{Op: "blur"}

// search has a trial for each time, with the index in its parameters. A time of 0 is a wrong result.
func search(day int, times ...float64) *results.Run {
	run := &results.Run{
		Header: results.Header{Tool: "blastune test", Started: time.Date(2026, 1, day, 0, 0, 0, 0, time.UTC)},
		Spaces: []results.Space{{Problem: blur, Family: "f"}},
	}
	for i, s := range times {
		config := params.Config{"GROUP_X": 8 << (i % 2), "GROUP_Y": 2, "Unroll": i / 2 % 2, "Idle": i / 4}
		t := results.Trial{Problem: blur, Variant: kernels.Variant{Family: "f", Config: config}, Status: results.OK, Time: results.Timing{Median: s}, Elapsed: float64(i + 1)}
		if s == 0 {
			t.Status = results.Wrong
		}
		run.Trials = append(run.Trials, t)
	}
	return run
}

func only(t *testing.T, runs ...*results.Run) *Case {
	t.Helper()
	devices := (&Inputs{Runs: runs}).Devices("")
	if len(devices) != 1 || len(devices[0].Cases) != 1 {
		t.Fatalf("got %+v", devices)
	}
	return devices[0].Cases[0]
}

func TestImportanceAndHeatMap(t *testing.T) {
	// The work-group costs a factor of 4 and unrolling one of 2: in logarithms, 4 to 1 of the variance.
	a := only(t, search(1, slices.Repeat([]float64{1, 4, 2, 8}, 50)...)).Sensitivity()
	for i, want := range []Factor{{Name: "GROUP_X", Importance: 0.8}, {Name: "Unroll", Importance: 0.2}, {Name: "Idle"}} {
		if got := a.Factors[i]; got.Name != want.Name || math.Abs(got.Importance-want.Importance) > 0.01 {
			t.Errorf("factor %d is %s at %.3f, want %+v", i, got.Name, got.Importance, want)
		}
	}
	group, _ := a.WorkGroup()
	unrolling, _ := a.Unrolling()
	g := a.Grid(group, unrolling)
	if !slices.Equal(g.X.Labels, []string{"16", "32"}) || !slices.Equal(slices.Concat(g.Cells...), []float64{1, 4, 2, 8}) {
		t.Errorf("got %v over %q", g.Cells, g.X.Labels)
	}
	if g := a.Grid(group, a.Factors[2]); len(g.X.Labels) != 13 || g.X.Labels[1] != "4" {
		t.Errorf("50 values became %q", g.X.Labels)
	}
	a = only(t, search(1, 1, 0, 2)).Sensitivity()
	group, _ = a.WorkGroup()
	unrolling, _ = a.Unrolling()
	if got := slices.Concat(a.Grid(group, unrolling).Cells...); !slices.Equal(got, []float64{1, AllFailed, 2, 0}) {
		t.Errorf("with a failure and a gap, got %v", got)
	}
}

func TestVerdicts(t *testing.T) {
	flat := slices.Repeat([]float64{2}, 60)
	whole := search(1, 2, 1)
	whole.Spaces[0].Params, whole.Spaces[0].Examined = []params.Param{{Name: "GROUP_X", Values: []int{8, 16, 32}}}, 3
	whole.Spaces[0].Rejections = []results.Rejection{{Count: 1}}
	for want, run := range map[Verdict]*results.Run{
		Levelled: search(1, append(slices.Clone(flat), 1.99)...), Improving: search(1, append(flat, 1)...), TooFew: search(1, 2, 1), Exhausted: whole,
	} {
		if convergence, _ := only(t, run).Convergence(); convergence.Verdict != want {
			t.Errorf("got %q, want %q", convergence.Verdict, want)
		}
	}
}

func TestALateGainThatTheFinalRoundRefutesIsNoImprovement(t *testing.T) {
	run := search(1, append(slices.Repeat([]float64{2}, 60), 1)...)
	kept := results.Measured{Variant: run.Trials[0].Variant, Time: results.Timing{Median: 2, Low: 1.9, High: 2.1}}
	run.Outcomes = []results.Outcome{{Problem: blur, Default: kept, Tuned: kept, Gain: results.Gain{Ratio: 1, Low: 1, High: 1}}}
	if convergence, _ := only(t, run).Convergence(); convergence.Verdict != Levelled {
		t.Errorf("got %q, want %q", convergence.Verdict, Levelled)
	}
}

func TestAWrongVariantIsNeverTheBest(t *testing.T) {
	overruled := search(1, 1, 5)
	overruled.Trials = append(overruled.Trials, search(1, 0).Trials...)
	for _, c := range []*Case{only(t, overruled), only(t, overruled, search(2, 1, 5))} {
		if convergence, _ := c.Convergence(); c.Tuned.Time.Median != 5 || convergence.Found.Seconds != 5 {
			t.Errorf("the best takes %v, and %v in the convergence", c.Tuned.Time.Median, convergence.Found.Seconds)
		}
	}
}

func TestTheLatestRunThatGotFurthestTells(t *testing.T) {
	finished := func(day int, s float64) *results.Run {
		run := search(day, s)
		run.Outcomes = []results.Outcome{{Problem: blur, Tuned: results.Measured{Time: results.Timing{Median: s}}}}
		return run
	}
	cold := search(4, 9, 9, 9)
	cold.ColdCache = true
	c := only(t, finished(2, 2), search(3, 3, 4), cold, finished(1, 1))
	if c.Basis != FinalRound || c.Tuned.Time.Median != 2 || len(c.Variants) != 2 {
		t.Errorf("got %v by %q, of %d variants", c.Tuned.Time.Median, c.Basis, len(c.Variants))
	}
}

func TestADamagedFileSpoilsNoFolder(t *testing.T) {
	dir := t.TempDir()
	damaged := filepath.Join(dir, "damaged.jsonl")
	if _, err := results.Save(dir, search(1, 1)); err != nil || os.WriteFile(damaged, []byte("{"), 0o600) != nil {
		t.Fatal("no files", err)
	}
	if in, err := Load(dir); err != nil || len(in.Runs) != 1 || !strings.Contains(strings.Join(in.Notes, ""), damaged) {
		t.Errorf("got %+v, %v", in, err)
	}
	if _, err := Load(damaged); err == nil {
		t.Error("a damaged file that was named is no error")
	}
}

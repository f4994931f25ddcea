package tuner

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/results"
)

func TestFaultyVariantsAreRecordedAndNeverWin(t *testing.T) {
	r := newRig(t)
	r.tune(Options{}, challengerLength) // so that compiling needs none of the short timeout
	run := r.tune(Options{Strategy: "exhaustive", Timeout: 3 * time.Second}, faultsLength)
	last := map[int]results.Trial{}
	for _, trial := range run.Trials {
		last[trial.Variant.Config["Fault"]] = trial
	}
	for fault, want := range map[int]results.Status{
		sound: results.OK, quick: results.OK, hangs: results.Timeout, crashes: results.Crash, killsCompiler: results.Crash,
		wrong: results.Wrong, wrongAt33: results.Wrong, malformed: results.Build, glacial: results.Slow,
	} {
		if got := last[fault]; got.Status != want || (got.Message == "") != (want == results.OK) {
			t.Errorf("fault %d: got %s with %q, want %s", fault, got.Status, got.Message, want)
		}
	}
	if !slices.ContainsFunc(run.Trials, func(trial results.Trial) bool {
		return trial.Variant.Config["Fault"] == wrongAt33 && trial.Status == results.OK
	}) {
		t.Error("the variant that is wrong only at length 33 did not get as far as the awkward cases")
	}
	r.wantEntry(faultsLength, fmt.Sprint("faulty Fault=", quick))
	r.wantEntry(challengerLength, "upstart Second=1")
}

func TestTheDefaultStaysIfTheChallengerWasOnlyLucky(t *testing.T) {
	r := newRig(t)
	run := r.tune(Options{Progress: func(p Progress) {
		if p.Trials == 2 {
			cltest.Check(t, os.WriteFile(luckEnds(), nil, 0o600))
		}
	}}, luckyLength)
	if run.Trials[1].Time.Median >= run.Trials[0].Time.Median {
		t.Fatalf("the second variant had no luck: %+v", run.Trials)
	}
	r.wantEntry(luckyLength, "lucky Second=0")
	if o := run.Outcomes[0]; o.Gain.Ratio != 1 || r.entry(luckyLength).Seconds != o.Default.Time.Median {
		t.Errorf("the outcome is not the default's final timing: %+v", o)
	}
}

func TestAFallbackServesIfTheDefaultIsWrong(t *testing.T) {
	r := newRig(t)
	if o := r.tune(Options{}, brokenLength).Outcomes[0]; o.Default.Variant.Family != "" || o.Gain != (results.Gain{}) {
		t.Errorf("a wrong default has a time: %+v", o)
	}
	r.wantEntry(brokenLength, "ladder A=0 B=5")
}

func TestARunRecordsWhatAReportNeeds(t *testing.T) {
	r := newRig(t)
	run := r.tune(Options{Strategy: "exhaustive", Command: []string{"installer"}, Seed: 7}, ladderLength)
	r.wantEntry(ladderLength, ladderSummit)
	o, space := run.Outcomes[0], run.Spaces[0]
	if o.Gain.Low <= 1 || o.Tuned.Time.Low <= 0 || o.Default.Variant.String() != "ladder A=0 B=5" {
		t.Errorf("outcome: %+v", o)
	}
	if len(run.Trials) != 35 || space.Examined != 36 || fmt.Sprint(space.Rejections) != "[{not the corner 1 A=5 B=5}]" {
		t.Errorf("%d trials in %+v", len(run.Trials), space)
	}
	if run.Seed != 7 || run.Command[0] != "installer" || run.Tool == "" || len(run.Controls) == 0 || run.End.Profile == "" {
		t.Errorf("conditions: %+v, %+v, %+v", run.Header, run.Controls, run.End)
	}

	again := r.tune(Options{}, ladderLength)
	if again.ID == run.ID || again.Trials[1].Variant.String() != ladderSummit || again.Outcomes[0].Previous.Variant.String() != ladderSummit {
		t.Errorf("a second run is not a new one that starts from the profile's choice: %+v", again.Outcomes)
	}
	if after := r.entry(ladderLength); after.Variant.String() != ladderSummit || after.Seconds != again.Outcomes[0].Tuned.Time.Median {
		t.Errorf("the entry is %v at %g s, and the outcome %+v", after.Variant, after.Seconds, again.Outcomes)
	}

	if neighbour := r.interrupt(Options{}, 2, ladderLength+1); neighbour.Trials[1].Variant.String() != ladderSummit {
		t.Errorf("a neighbouring shape started with %v", neighbour.Trials[1].Variant)
	}
	if fresh := r.interrupt(Options{Fresh: true, Strategy: "exhaustive"}, 2, ladderLength); fresh.Trials[1].Variant.String() == ladderSummit {
		t.Errorf("a fresh run started with %v", fresh.Trials[1].Variant)
	}
}

func TestTheSearchStopsWhenNothingImproves(t *testing.T) {
	r := newRig(t)
	if n := len(r.tune(Options{}, flatLength).Trials); n < 30 || n > 50 {
		t.Errorf("%d trials of 256 variants, none better than the default", n)
	}
	r.interrupt(Options{WholeBudget: true, Fresh: true}, 60, flatLength)
}

func TestATinyBudgetTunesWhatItCanAndSaysSo(t *testing.T) {
	r := newRig(t)
	lengths := make([]int, 500)
	for i := range lengths {
		lengths[i] = ladderLength + i
	}
	run := r.tune(Options{Budget: time.Millisecond}, lengths...)
	if run.End.Profile == "" || len(run.Outcomes) != len(lengths) {
		t.Errorf("%d outcomes, and the profile %q", len(run.Outcomes), run.End.Profile)
	}
	unsearched := slices.IndexFunc(run.Outcomes, func(o results.Outcome) bool { return o.Failure != "" })
	if !strings.Contains(fmt.Sprint(run.End.Warnings), "the budget was too short") || unsearched < 0 {
		t.Fatalf("warnings: %q", run.End.Warnings)
	}
	r.wantEntry(run.Outcomes[unsearched].Problem.Shape.N(), "")
}

func TestAProblemThatOutlastsTheBudgetIsCutOff(t *testing.T) {
	r := newRig(t)
	defer func(stretch, grace time.Duration) { longestStretch, minGrace = stretch, grace }(longestStretch, minGrace)
	longestStretch, minGrace = 0, 2*time.Second
	all, err := r.try(r.Context(), Options{Budget: time.Millisecond, Timeout: time.Hour}, r.target(endlessLength))
	wantError(t, err, "the budget was too short to tune anything")
	if all[0].End == nil || all[0].End.Profile != "" {
		t.Errorf("the run ends with %+v", all[0].End)
	}
}

func TestEachQueueIsTimedAlsoAfterResuming(t *testing.T) {
	r := newRig(t)
	o := Options{Queues: 2, OutOfOrder: true}
	first := r.interrupt(o, 2, luckyLength)
	// Cut the journal between the two queues of the default.
	first.Trials = first.Trials[:1]
	_, err := results.Save(r.home+"/results", first)
	cltest.Check(t, err)
	run := r.tune(o, luckyLength)
	var got []string
	for _, trial := range run.Trials {
		got = append(got, fmt.Sprint(trial.Variant, " on ", trial.Queue))
	}
	want := []string{"lucky Second=0 on 0", "lucky Second=0 on 1", "lucky Second=1 on 0", "lucky Second=1 on 1"}
	if !slices.Equal(got, want) || run.ID != first.ID || !run.OutOfOrder {
		t.Errorf("got %q in %+v", got, run.Header)
	}
}

func TestAWorkloadTunesWhatItsRoutinesAreBuiltOn(t *testing.T) {
	r := newRig(t)
	target := r.target(compositeLength, ladderLength)
	target.Calls = map[kernels.Problem]float64{axpyOf(compositeLength): 10, axpyOf(ladderLength): 1}
	all, err := r.try(t.Context(), Options{}, target)
	cltest.Check(t, err)
	r.wantNote("axpy f32 4000 is built on axpy f32 2000: tuning that instead")
	outcomes := all[0].Outcomes
	if len(outcomes) != 1 || outcomes[0].Problem != axpyOf(ladderLength) || outcomes[0].Weight != 21 {
		t.Fatalf("outcomes: %+v", outcomes)
	}
	if standard, _, gain := all[0].Workload(); all[0].End.Mix == nil || standard != all[0].End.Mix.Default || gain.Low <= 1 {
		t.Errorf("the workload takes %g s and gains %+v", standard, gain)
	}
}

func TestAProblemThatNoVariantSolvesFailsTheRunButNotTheOthers(t *testing.T) {
	r := newRig(t)
	target := r.target(luckyLength)
	target.Problems = append(target.Problems, kernels.Problem{Op: kernels.Dot, Precision: kernels.F32, Shape: kernels.N(9000)})
	all, err := r.try(t.Context(), Options{}, target)
	wantError(t, err, "dot f32 9000: no kernel can run it")
	if all[0].End == nil {
		t.Error("the run did not finish")
	}
	r.wantEntry(luckyLength, "lucky Second=1")
}

func TestDevicesThatShareCoresTakeTurns(t *testing.T) {
	if !cltest.InChild(t) {
		cltest.Rerun(t, "POCL_DEVICES=pthread pthread")
		return
	}
	r := newRig(t)
	second := r.target(luckyLength)
	second.Device++
	var devices []int
	all, err := r.try(t.Context(), Options{Progress: func(p Progress) { devices = append(devices, p.Device) }}, r.target(luckyLength), second)
	cltest.Check(t, err)
	if len(all) != 2 || all[0].Journal == all[1].Journal || all[1].Budget != ample.Seconds()/2 || !slices.IsSorted(devices) {
		t.Errorf("results %+v, with steps on the devices %v", all, devices)
	}
}

// The simulator counts as a GPU, where compiling and planning go on during timings.
func TestTuningWhileCompiling(t *testing.T) {
	if !cltest.InChild(t) {
		env, _ := cltest.OclgrindEnv(t)
		cltest.Rerun(t, env...)
		return
	}
	r := rigOn(t, 0)
	run := r.tune(Options{}, challengerLength)
	wantNoRepeats(t, run)
	if run.Device.CPU || len(run.Trials) != 4 || r.entry(challengerLength).Seconds == 0 {
		t.Errorf("%d trials on %+v, with the outcomes %+v", len(run.Trials), run.Device, run.Outcomes)
	}
}

func TestBadOptionsAndTargetsAreRefusedBeforeAnyTuning(t *testing.T) {
	r := newRig(t)
	for want, o := range map[string]Options{
		"unknown strategy": {Strategy: "luck"}, "negative": {Budget: -1}, "65 queues": {Queues: 65}, "malformed shard": {Shard: Shard{3, 2}},
	} {
		_, err := Tune(t.Context(), o)
		wantError(t, err, want)
	}
	_, err := Tune(t.Context(), Options{}, r.target(luckyLength), r.target(1<<40))
	wantError(t, err, "use a smaller shape")
	r.wantEntry(luckyLength, "")
}

package tuner

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/internal/runtime/selector"
	"github.com/blastune/blastune/internal/tuning/worker"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/params"
	"github.com/blastune/blastune/profiles"
	"github.com/blastune/blastune/results"
	"github.com/blastune/blastune/search"
)

// simulation runs the real loop on a simulator, with a home of its own.
type simulation struct {
	*testing.T
	*simulator
	home  string
	notes []string
}

func simulate(t *testing.T) *simulation {
	t.Helper()
	t.Setenv("TMPDIR", t.TempDir())
	t.Setenv("BLASTUNE_PROFILE", "")
	return &simulation{T: t, simulator: newSimulator(simulatedGPU, 4), home: t.TempDir()}
}

func (s *simulation) try(ctx context.Context, o Options, target Target) (*results.Run, error) {
	s.Helper()
	show := o.Progress
	o.Home, o.Progress = s.home, func(p Progress) {
		if p.Note != "" {
			s.notes = append(s.notes, p.Note)
		} else if show != nil {
			show(p)
		}
	}
	// The default strategy thinks for longer than all else in a simulated run takes.
	o.Strategy = cmp.Or(o.Strategy, "genetic")
	r, err := newRun(o.complete(), target, s.device, s.open)
	cltest.Check(s, err)
	err = r.tune(ctx)
	return r.journal.Run(), err
}

func (s *simulation) tune(o Options, target Target) *results.Run {
	s.Helper()
	run, err := s.try(s.Context(), o, target)
	cltest.Check(s, err)
	if limit := o.Budget + minGrace; run.End.Elapsed > limit.Seconds() || s.timedUncompiled > 0 {
		s.Errorf("the run took %.1f s of at most %v, and timed %d variants that were not compiled", run.End.Elapsed, limit, s.timedUncompiled)
	}
	return run
}

func (s *simulation) profiles() *profiles.Set {
	s.Helper()
	set, err := profiles.Only(s.device.Identity, profiles.Path(s.home+"/profiles"))
	cltest.Check(s, err)
	return set
}

// store puts entries into the profile.
func (s *simulation) store(entries ...profiles.Entry) {
	s.Helper()
	path := filepath.Join(s.home, "profiles", profiles.FileName(s.device.Identity))
	cltest.Check(s, profiles.Update(path, &profiles.Profile{Device: s.device.Identity, Entries: entries}))
}

// served is how an application with the profile fares at some problems.
type served struct {
	// ofBest and ofDefault are geometric means of speeds.
	ofBest, ofDefault float64
	// slower counts the problems at under 0.9 of the default's speed.
	programs, slower int
	seconds          []float64
}

func (s *simulation) serve(problems []kernels.Problem) served {
	set, programs, all := s.profiles(), map[string]bool{}, served{}
	for _, p := range problems {
		v := append(set.Variants(s.device, p), registry.Defaults(s.device, p)...)[0]
		seconds, standard := trueSeconds(p, v), trueSeconds(p, registry.Defaults(s.device, p)[0])
		programs[programOf(p, v)], all.seconds = true, append(all.seconds, seconds)
		if standard < 0.9*seconds {
			all.slower++
		}
		all.ofBest, all.ofDefault = all.ofBest+math.Log(optimum(p)/seconds), all.ofDefault+math.Log(standard/seconds)
	}
	n := float64(len(problems))
	all.ofBest, all.ofDefault, all.programs = math.Exp(all.ofBest/n), math.Exp(all.ofDefault/n), len(programs)
	return all
}

func optimum(p kernels.Problem) float64 {
	least, v := math.Inf(1), kernels.Variant{Config: params.Config{"Stages": 3, "Raster": 8}}
	for i := range 125 {
		v.Config["M"], v.Config["N"], v.Config["Split"] = 16<<(i%5), 16<<(i/5%5), 1<<(i/25)
		least = min(least, trueSeconds(p, v))
	}
	return least
}

func gemmOf(m, n, k int) kernels.Problem {
	return kernels.Problem{Op: kernels.Gemm, Precision: kernels.F32, Shape: kernels.MNK(m, n, k)}
}

// randomGemms draws sizes that are multiples of unit.
func randomGemms(seed uint64, count, unit int) (problems []kernels.Problem) {
	random := rand.New(rand.NewPCG(seed, 7))
	size := func() int { return int(math.Exp2(4+8*random.Float64())) / unit * unit }
	for range count {
		problems = append(problems, gemmOf(size(), size(), size()))
	}
	return problems
}

func listOf(problems []kernels.Problem) Target {
	target := Target{Problems: problems, Calls: map[kernels.Problem]float64{}}
	for _, p := range problems {
		target.Calls[p] = 1
	}
	return target
}

func TestAListIsServedByFewProgramsThatWereCompiledOnce(t *testing.T) {
	for _, cpu := range []bool{false, true} {
		s, problems := simulate(t), randomGemms(1, 40, 4)
		s.device.CPU = cpu
		run := s.tune(Options{Budget: 90 * time.Second}, listOf(problems))
		got := s.serve(problems)
		if got.ofBest < 0.97 || got.slower > 0 || got.programs > maxPrograms || slices.Max(slices.Collect(maps.Values(s.compiles))) > 1 {
			t.Errorf("on a CPU: %v; served %+v after the compiles %v", cpu, got, s.compiles)
		}
		wantNoRepeats(t, run)
		if len(run.Outcomes) != len(problems) || len(run.Trials) < 10*len(s.compiles) {
			t.Errorf("%d outcomes from %d trials of %d programs", len(run.Outcomes), len(run.Trials), len(s.compiles))
		}
		stored := s.profiles().Profiles[0]
		for _, o := range run.Outcomes {
			e, _ := stored.Find(profiles.Key{Problem: o.Problem})
			if o.Failure != "" || o.Gain.Ratio != o.Default.Time.Median/o.Tuned.Time.Median || o.Gain.Ratio != e.DefaultSeconds/e.Seconds {
				t.Fatalf("the figures of %+v and of %+v disagree", o, e)
			}
		}
	}
}

func TestManyCompilersDoNotStarveTheSweeps(t *testing.T) {
	s, problems := simulate(t), randomGemms(1, 40, 1)
	// Loading all the programs would take longer than the run.
	s.compilers, s.loadSeconds = 12, 0.25
	run := s.tune(Options{Budget: 15 * time.Second}, listOf(problems))
	if got := s.serve(problems); got.ofBest < 0.9 || len(run.Trials) < 10*len(s.timings) {
		t.Errorf("%d trials of %d programs reached %.2f of the best", len(run.Trials), len(s.timings), got.ofBest)
	}
}

func TestIncumbentsCompileFirstOnceTheyWouldTakeAllTheTime(t *testing.T) {
	r, g := &run{machine: newSimulator(simulatedGPU, 4), searchLeft: 10 * time.Second}, &group{share: 0.5}
	r.compileCost.add(1)
	// Four compilers give this group 20 compiles of a second.
	for wanted, want := range map[int]bool{19: false, 21: true} {
		if g.wanted = make([]*build, wanted); r.hasCompileBacklog(g) != want {
			t.Errorf("%d waiting builds are a backlog: %t, want %t", wanted, !want, want)
		}
	}
}

func TestASelectorServesNewShapesAndIsReplacedOnlyByABetterOne(t *testing.T) {
	s, target := simulate(t), Target{Problems: []kernels.Problem{gemmOf(2048, 2048, 2048)}, AllShapes: true}
	run := s.tune(Options{Budget: 30 * time.Second}, target)
	fresh := slices.Concat(randomGemms(2, 100, 1), randomGemms(3, 50, 8))
	first, claimed := s.serve(fresh), run.Selectors[0]
	if first.ofBest < 0.91 || first.slower > len(fresh)/50 || first.programs > maxPrograms || claimed.Remark != "" {
		t.Errorf("a selector that claims %.2f (%q) reached %.2f of the defaults and %.2f of the best; %d shapes are slower, and it needs %d programs",
			claimed.Gain, claimed.Remark, first.ofDefault, first.ofBest, first.slower, first.programs)
	}
	if claimed.Gain/first.ofDefault > 1.15 {
		t.Errorf("the selector claims %.2f, and gains only %.2f on other shapes", claimed.Gain, first.ofDefault)
	}
	// The claim is for shapes that are drawn as the training shapes are.
	alike := s.serve(drawShapes(s.device, gemmOf(1, 1, 1), 150, 0.002, rand.New(rand.NewPCG(9, 9))))
	if math.Abs(claimed.Gain/alike.ofDefault-1) > 0.15 {
		t.Errorf("the selector claims %.2f, and gains %.2f", claimed.Gain, alike.ofDefault)
	}
	before := s.profiles().Profiles[0].Selectors[0]
	again := s.tune(Options{Budget: 2 * time.Second}, target).Selectors[0]
	if after := s.profiles().Profiles[0].Selectors[0]; again.Remark == "" || string(after.Model) != string(before.Model) {
		t.Errorf("a short run replaced the selector: %+v", again)
	}
}

func TestADriftInSpeedIsNotTakenForASelectorsGain(t *testing.T) {
	s := simulate(t)
	// The defaults are timed first, while the device runs at a third of its speed.
	s.slowdown = func(worker.Job) float64 {
		if s.now < 4*time.Second {
			return 3
		}
		return 1
	}
	claimed := s.tune(Options{Budget: 30 * time.Second}, Target{Problems: []kernels.Problem{gemmOf(2048, 2048, 2048)}, AllShapes: true}).Selectors[0]
	logSum := 0.0
	for _, pick := range claimed.Picks {
		if pick.Variant < 0 {
			continue // the default serves, and gains nothing
		}
		p := gemmOf(1, 1, 1)
		p.Shape, p.Batch = pick.Shape, pick.Batch
		logSum += math.Log(trueSeconds(p, registry.Defaults(s.device, p)[0]) / trueSeconds(p, claimed.Portfolio[pick.Variant]))
	}
	if truth := math.Exp(logSum / float64(len(claimed.Picks))); claimed.Remark != "" || claimed.Gain > 1.05*truth {
		t.Errorf("the selector claims %.2f (%q), and gains %.2f", claimed.Gain, claimed.Remark, truth)
	}
}

func TestALaunchCostThatReadsHighHidesNoSlowKernel(t *testing.T) {
	s := simulate(t)
	s.launchCost = 3 * simulatedLaunch
	s.tune(Options{Budget: 30 * time.Second}, Target{Problems: []kernels.Problem{gemmOf(2048, 2048, 2048)}, AllShapes: true})
	short := slices.DeleteFunc(randomGemms(2, 600, 1), func(p kernels.Problem) bool {
		return trueSeconds(p, registry.Defaults(s.device, p)[0]) > s.launchCost
	})
	if got := s.serve(short); len(short) < 50 || got.ofDefault < 1 || got.slower > len(short)/20 {
		t.Errorf("%d shapes that take less than that reading reach %.2f of the defaults, and %d are slower", len(short), got.ofDefault, got.slower)
	}
}

func TestASelectorThatCannotBeJudgedTakesNoTimeFromTheSearch(t *testing.T) {
	s, named := simulate(t), gemmOf(2048, 2048, 2048)
	const budget = 10 * time.Second
	searchEnd, roundsForSelector := time.Duration(0), 0
	s.fails = func(job worker.Job, final bool) worker.Status {
		if !final {
			searchEnd = s.now
		} else if job.Problem != named {
			roundsForSelector++
		}
		// A third of the training shapes never get a time.
		if job.Problem != named && job.Problem.Shape.M()%3 == 0 {
			return worker.LaunchFailed
		}
		return ""
	}
	run := s.tune(Options{Budget: budget, WholeBudget: true}, Target{Problems: []kernels.Problem{named}, AllShapes: true})
	if run.Selectors[0].Remark != results.NotSearched || searchEnd < budget*8/10 || roundsForSelector > 0 {
		t.Errorf("the search ended after %v, and %d rounds followed for %+v", searchEnd, roundsForSelector, run.Selectors[0])
	}
}

func TestAVariantThatIsWrongAnywhereIsStoredNowhere(t *testing.T) {
	s, problems := simulate(t), randomGemms(4, 6, 4)
	// The best programs are wrong at awkward shapes, and the deepest split at their own.
	wrong := func(step worker.Step, job worker.Job) bool {
		return step == worker.CheckAwkward && job.Variant.Config["Stages"] == 3 || step == worker.CheckOwnShape && job.Variant.Config["Split"] == 16
	}
	s.wrong = wrong
	s.tune(Options{Budget: 8 * time.Second}, Target{Problems: problems, AllShapes: true})
	p := s.profiles().Profiles[0]
	var stored []kernels.Variant
	for _, e := range p.Entries {
		stored = append(stored, e.Variant)
	}
	for _, fitted := range p.Selectors {
		stored = append(stored, fitted.Variants...)
	}
	if len(p.Entries) != len(problems) || slices.ContainsFunc(stored, func(v kernels.Variant) bool {
		return wrong(worker.CheckAwkward, worker.Job{Variant: v}) || wrong(worker.CheckOwnShape, worker.Job{Variant: v})
	}) {
		t.Errorf("%d entries and %d selectors hold %v", len(p.Entries), len(p.Selectors), stored)
	}
}

// BLASTUNE_TEST_KILLS raises the number of moments.
func TestKillingAWorkerInASecondRunNeverMakesTheProfileSlower(t *testing.T) {
	s, problems := simulate(t), randomGemms(5, 4, 4)
	o, target := Options{Budget: 20 * time.Second}, Target{Problems: problems}
	s.tune(o, target)
	first, path := s.serve(problems), s.profiles().Profiles[0].Path
	original, err := os.ReadFile(path)
	cltest.Check(t, err)
	if first.ofDefault < 1.2 {
		t.Fatalf("the first run gained only %.2f×, so losing an entry would not show", first.ofDefault)
	}
	// Moments are counted in jobs. The stored variants are the first few, and among the last.
	second := func(killed func(job int) bool) (jobs int) {
		cltest.Check(t, errors.Join(os.WriteFile(path, original, 0o600), os.RemoveAll(s.home+"/results")))
		s.crashes, s.random = func(worker.Job) bool { jobs++; return killed(jobs) }, rand.New(rand.NewPCG(2, 2))
		s.tune(Options{Budget: 4 * time.Second}, target)
		return jobs
	}
	jobs, random := second(func(int) bool { return false }), rand.New(rand.NewPCG(3, 3))
	for n := range kills(t, 100) {
		moment := []int{1 + n/3, 1 + random.IntN(jobs), jobs - n/3}[n%3]
		second(func(job int) bool { return job == moment })
		for i, seconds := range s.serve(problems).seconds {
			if seconds > 1.01*first.seconds[i] {
				t.Errorf("after a kill at job %d of %d, %s takes %g s and not %g", moment, jobs, problems[i], seconds, first.seconds[i])
			}
		}
	}
}

func TestAStoredVariantThatAlwaysCrashesIsReplacedWithAWarning(t *testing.T) {
	s, target := simulate(t), Target{Problems: []kernels.Problem{gemmOf(64, 64, 4096)}}
	stored := s.tune(Options{Budget: 20 * time.Second}, target).Outcomes[0].Tuned.Variant.String()
	s.crashes = func(job worker.Job) bool { return job.Variant.String() == stored }
	run := s.tune(Options{Budget: 20 * time.Second}, target)
	if run.Outcomes[0].Tuned.Variant.String() == stored || !strings.Contains(fmt.Sprint(run.End.Warnings), stored+" was replaced, since it failed (crash)") {
		t.Errorf("got %+v, with the warnings %q", run.Outcomes, run.End.Warnings)
	}
}

// decoding has two heavy shapes, and hundreds of light ones as a sequence grows.
func decoding() Target {
	target := Target{Calls: map[kernels.Problem]float64{gemmOf(8, 8192, 4096): 500, gemmOf(8, 4096, 16384): 500, gemmOf(3, 5, 7): 1}}
	for length := 100; length < 600; length++ {
		target.Calls[gemmOf(8, length, 64)] = 1
	}
	target.Problems = slices.SortedFunc(maps.Keys(target.Calls), func(a, b kernels.Problem) int { return strings.Compare(a.String(), b.String()) })
	return target
}

func TestAWorkloadIsJoinedAndTimedAsItsApplicationRuns(t *testing.T) {
	s, target := simulate(t), decoding()
	var last []Progress
	run := s.tune(Options{Budget: 30 * time.Second, AutoCache: true, Progress: func(p Progress) { last = append(last[max(len(last)-1, 0):], p) }}, target)
	if notes := strings.Join(s.notes, "\n"); len(run.Problems) > 10 || !s.cold || !run.ColdCache || !strings.Contains(notes, "of the workload's 503 problems") {
		t.Errorf("it tuned %v, after the notes %s", run.Problems, notes)
	}
	var standard, tuned float64
	for i, seconds := range s.serve(target.Problems).seconds {
		p := target.Problems[i]
		standard, tuned = standard+target.Calls[p]*(1e-6+trueSeconds(p, registry.Defaults(s.device, p)[0])), tuned+target.Calls[p]*(1e-6+seconds)
	}
	if _, _, gain := run.Workload(); run.End.Mix == nil || math.Abs(gain.Ratio*tuned/standard-1) > 0.05 || s.serve(run.Problems[:2]).ofBest < 0.98 {
		t.Errorf("it claims %+v, and the application gains %.3f×", gain, standard/tuned)
	}
	if o := run.Outcomes[len(run.Outcomes)-1]; last[1].Provisional || last[1].Gain != o.Gain.Ratio || last[1].Settled != len(run.Problems) {
		t.Errorf("the progress ends on %+v, and the journal on %+v", last[1], o)
	}
	small := listOf([]kernels.Problem{gemmOf(64, 64, 64), gemmOf(256, 256, 256)})
	if s.tune(Options{Budget: time.Second, AutoCache: true}, small).ColdCache {
		t.Error("operands of 1 MiB are timed cold")
	}
}

func TestWhatIsStoredSaysHowTheCachesWere(t *testing.T) {
	for _, mode := range []profiles.CacheMode{profiles.Cold, profiles.Warm} {
		s := simulate(t)
		s.tune(Options{Budget: 12 * time.Second, ColdCache: mode == profiles.Cold}, Target{Problems: randomGemms(1, 1, 4), AllShapes: true})
		if p := s.profiles().Profiles[0]; s.cold != (mode == profiles.Cold) || p.Entries[0].Cache != mode || p.Selectors[0].Cache != mode {
			t.Errorf("a %s run stored a %s entry and a %s selector", mode, p.Entries[0].Cache, p.Selectors[0].Cache)
		}
	}
}

func TestASelectorForBatchesIsFittedToPlainCallsToo(t *testing.T) {
	s, batched := simulate(t), gemmOf(256, 256, 256)
	batched.Batch = 64
	picks := s.tune(Options{Budget: 12 * time.Second}, Target{Problems: []kernels.Problem{batched, gemmOf(64, 64, 64)}, AllShapes: true}).Selectors[0].Picks
	plain := len(slices.DeleteFunc(slices.Clone(picks), func(p results.Pick) bool { return p.Batch > 0 }))
	if plain == 0 || plain < len(picks)/4 || plain > 3*len(picks)/4 {
		t.Errorf("%d of %d training shapes are plain calls", plain, len(picks))
	}
}

func TestTheDefaultsAreNotSaidToStayWhileAnOlderSelectorServes(t *testing.T) {
	for _, o := range []Options{{ColdCache: true}, {Fresh: true}} {
		s, target := simulate(t), Target{Problems: []kernels.Problem{gemmOf(512, 512, 512)}, AllShapes: true}
		s.tune(Options{Budget: 12 * time.Second}, target)
		// Times that are random at each shape leave a model nothing to learn, and the default the fastest.
		s.slowChallengers(func(worker.Job) float64 { return 0.1 + 30*float64(s.random.IntN(2)) })
		o.Budget = 12 * time.Second
		if remark := s.tune(o, target).Selectors[0].Remark; !strings.HasPrefix(remark, "the earlier selector stays") {
			t.Errorf("with %+v the remark is %q", o, remark)
		}
	}
}

// slowChallengers slows every variant but the default by a factor that depends on the job.
func (s *simulation) slowChallengers(factor func(worker.Job) float64) {
	s.slowdown = func(job worker.Job) float64 {
		if job.Variant.String() == registry.Defaults(s.device, job.Problem)[0].String() {
			return 1
		}
		return factor(job)
	}
}

// coin is 0 or 1. It is fixed for a variant at a shape, and says nothing of any other.
func coin(job worker.Job) float64 {
	return float64(sha256.Sum256(fmt.Append(nil, job.Problem, job.Variant))[0] % 2)
}

func TestNoSelectorIsStoredThatIsMuchSlowerAtManyShapes(t *testing.T) {
	s := simulate(t)
	// A selector gains on average, but cannot tell where it will lose.
	s.slowChallengers(func(job worker.Job) float64 { return 0.5 + 4*coin(job) })
	run := s.tune(Options{Budget: 30 * time.Second}, Target{Problems: []kernels.Problem{gemmOf(512, 512, 512)}, AllShapes: true})
	if o := run.Selectors[0]; !strings.HasPrefix(o.Remark, "the defaults stay, as a selector was much slower") || len(s.profiles().Profiles[0].Selectors) > 0 {
		t.Errorf("the selector claims %.2f, with the remark %q", o.Gain, o.Remark)
	}
}

func TestASelectorIsNotReplacedByOneThatIsMuchSlowerAtManyShapes(t *testing.T) {
	s, target := simulate(t), Target{Problems: []kernels.Problem{gemmOf(512, 512, 512)}, AllShapes: true}
	s.tune(Options{Budget: 12 * time.Second}, target)
	served := s.profiles()
	before := served.Profiles[0].Selectors[0]
	// Other variants than its picks gain on average, and lose at a quarter of the shapes.
	s.slowdown = func(job worker.Job) float64 {
		picks := served.Variants(s.device, job.Problem)
		switch {
		case len(picks) > 0 && picks[0].String() == job.Variant.String():
			return 1
		case sha256.Sum256(fmt.Append(nil, job.Problem))[0]%4 == 0:
			return 1.5
		}
		return 0.4
	}
	o := s.tune(Options{Budget: 12 * time.Second}, target).Selectors[0]
	if after := s.profiles().Profiles[0].Selectors[0]; o.Remark != results.AsBefore || string(after.Model) != string(before.Model) {
		t.Errorf("the new selector claims %.2f, with the remark %q", o.Gain, o.Remark)
	}
}

// timesOf makes a partial table of one variant, with the given speeds over the defaults' at its
// first shapes, and the speed rest at the others.
func timesOf(shapes int, rest float64, speeds ...float64) *timeTable {
	t := &timeTable{columns: make([]selector.Column, 1), heldOut: make([]int, shapes), isPartial: true}
	for _, speed := range slices.Concat(speeds, slices.Repeat([]float64{rest}, shapes-len(speeds))) {
		t.shapes, t.columns[0].Seconds = append(t.shapes, &shape{baseline: speed}), append(t.columns[0].Seconds, 1)
	}
	return t
}

func TestASelectorMayLoseOnlyWhatUnluckyTimingsExplain(t *testing.T) {
	for name, c := range map[string]struct {
		table     *timeTable
		all, some bool
	}{
		"a tie":                     {timesOf(200, 1), true, true},
		"a tie with a few losses":   {timesOf(200, 1.02, 0.6, 0.6, 0.7, 0.8, 0.8), false, true},
		"a tie with one loss":       {timesOf(200, 1, 0.85), false, true},
		"a gain with a few losses":  {timesOf(200, 1.05, 0.6, 0.6, 0.7, 0.8, 0.8), true, true},
		"a gain with many losses":   {timesOf(100, 1.5, 0.8, 0.8, 0.8, 0.8), false, false},
		"a gain with a few blowups": {timesOf(200, 1.1, 0.05, 0.05), true, false},
	} {
		if score := c.table.score(); score.servesAllShapes() != c.all || score.servesSomeShapes() != c.some {
			t.Errorf("%s (%+v) serves all shapes: %t, and some: %t", name, score, score.servesAllShapes(), score.servesSomeShapes())
		}
	}
}

func TestOnlyAClearGainExcusesASingleLossToTheEarlierSelector(t *testing.T) {
	for name, c := range map[string]struct {
		table    *timeTable
		replaces bool
	}{
		"a tie":                        {timesOf(16, 1), false},
		"a small gain":                 {timesOf(16, 1.01), true},
		"a small gain with one loss":   {timesOf(16, 1.02, 0.85), false},
		"a clear gain with one loss":   {timesOf(16, 1.1, 0.85), true},
		"a clear gain with two losses": {timesOf(16, 1.1, 0.85, 0.85), false},
	} {
		if score := c.table.score(); score.replacesPrevious() != c.replaces {
			t.Errorf("%s (%+v) replaces it: %t", name, score, score.replacesPrevious())
		}
	}
}

func TestAPartialSelectorGrowsCautiousUntilItRarelyLoses(t *testing.T) {
	s := simulate(t)
	// With few rows, every other variant is fast or slow at random.
	s.slowChallengers(func(job worker.Job) float64 {
		if job.Problem.Shape.M() < 512 {
			return 0.7 + 0.8*coin(job)
		}
		return 1
	})
	o := s.tune(Options{Budget: 30 * time.Second}, Target{Problems: []kernels.Problem{gemmOf(512, 512, 512)}, AllShapes: true}).Selectors[0]
	set, fresh, slower := s.profiles(), drawShapes(s.device, gemmOf(1, 1, 1), 400, 0.002, rand.New(rand.NewPCG(9, 9))), 0
	for _, p := range fresh {
		standard := registry.Defaults(s.device, p)[0]
		job := worker.Job{Problem: p, Variant: append(set.Variants(s.device, p), standard)[0]}
		if trueSeconds(p, standard) < 0.9*trueSeconds(p, job.Variant)*s.slowdown(job) {
			slower++
		}
	}
	if o.Remark != "" || slower > len(fresh)/25 {
		t.Errorf("the selector (%q) is much slower at %d of %d new shapes", o.Remark, slower, len(fresh))
	}
	// The report draws the picks, so they must add up to the gain that it prints.
	logSum := 0.0
	for _, pick := range o.Picks {
		logSum += math.Log(pick.Baseline / pick.Seconds)
	}
	if gain := math.Exp(logSum / float64(o.Shapes)); len(o.Picks) != o.Shapes || math.Abs(gain/o.Gain-1) > 1e-3 {
		t.Errorf("%d picks gain %.4f, and the selector %.4f at %d shapes", len(o.Picks), gain, o.Gain, o.Shapes)
	}
	if !slices.ContainsFunc(o.Picks, func(pick results.Pick) bool { return pick.Variant < 0 }) {
		t.Error("no shape is left to the default")
	}
}

func TestEntriesSelectorAndDefaultsTogetherKeepToTheLimitOfPrograms(t *testing.T) {
	named := randomGemms(3, 4, 4)
	training := func(job worker.Job) bool { return !slices.Contains(named, job.Problem) }
	for outcome, arrange := range map[string]func(*simulation){
		"whole": func(*simulation) {},
		"partial": func(s *simulation) {
			s.slowChallengers(func(job worker.Job) float64 {
				if training(job) && job.Problem.Shape.M() < 64 {
					return 4
				}
				return 1
			})
		},
		results.NotSearched: func(s *simulation) {
			s.fails = func(job worker.Job, _ bool) worker.Status {
				if training(job) && job.Problem.Shape.M()%3 == 0 {
					return worker.LaunchFailed
				}
				return ""
			}
		},
	} {
		s := simulate(t)
		arrange(s)
		r, err := newRun(Options{Home: s.home, Budget: 30 * time.Second, Strategy: "genetic"}.complete(), Target{Problems: named, AllShapes: true}, s.device, s.open)
		cltest.Check(t, err)
		cltest.Check(t, r.tune(t.Context()))
		got := r.journal.Run().Selectors[0].Remark
		for _, stored := range s.profiles().Profiles[0].Selectors {
			got = map[bool]string{false: "whole", true: "partial"}[isPartial(&stored)]
		}
		set, programs := s.profiles(), map[string]bool{}
		calls := drawShapes(s.device, gemmOf(1, 1, 1), 400, 0.002, rand.New(rand.NewPCG(9, 9)))
		for _, p := range named {
			// An entry serves its unaligned neighbours too, with another program.
			calls = append(calls, p, gemmOf(p.Shape.M(), p.Shape.N(), p.Shape.K()+1))
		}
		for _, p := range calls {
			programs[programOf(p, append(set.Variants(s.device, p), registry.Defaults(s.device, p)...)[0])] = true
		}
		gained := slices.ContainsFunc(r.named, func(at *shape) bool { return at.verdict.winner.trial != at.defaultTrial })
		if got != outcome || len(programs) > maxPrograms || !gained {
			t.Errorf("the selector is %q, want %q; an application compiles %d programs; a named shape gained: %t", got, outcome, len(programs), gained)
		}
	}
}

func TestAChangeOfSpeedDuringTheMixLeavesTheWorkloadsGain(t *testing.T) {
	gainWith := func(slowdown float64) float64 {
		s := simulate(t)
		// The device slows down in the middle round, after the defaults' pass.
		s.mixSlowdown = func(pass, round int) float64 {
			if round+pass > 3 {
				return slowdown
			}
			return 1
		}
		return s.tune(Options{Budget: 10 * time.Second}, listOf(randomGemms(1, 4, 1))).End.Mix.Gain.Ratio
	}
	if steady, drifting := gainWith(1), gainWith(1.5); math.Abs(drifting/steady-1) > 0.05 {
		t.Errorf("the workload gains %.2f, but %.2f if the device slows down", steady, drifting)
	}
}

func TestCallsMustBeCounts(t *testing.T) {
	for _, calls := range []float64{-1e9, math.NaN(), math.Inf(1)} {
		target := listOf(randomGemms(1, 3, 4))
		target.Calls[target.Problems[1]] = calls
		_, err := newRun(Options{}.complete(), target, simulatedGPU, nil)
		wantError(t, err, target.Problems[1].String(), "calls")
	}
}

func TestAResumedRunStillSkipsWhatIsTooLarge(t *testing.T) {
	s, o, target := simulate(t), Options{Budget: 10 * time.Second}, Target{Problems: randomGemms(1, 2, 4)}
	s.tooLarge = target.Problems[0]
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	cut := o
	cut.Progress = func(p Progress) {
		if p.Trials > 0 {
			cancel()
		}
	}
	first, err := s.try(ctx, cut, target)
	wantError(t, err, "canceled")
	s.tooLarge = kernels.Problem{} // other programs have closed since
	if run := s.tune(o, target); run.ID != first.ID || !strings.Contains(fmt.Sprint(run.End.Warnings), "use a smaller shape") {
		t.Errorf("warnings: %q", run.End.Warnings)
	}
}

func TestAnEntryThatWasStoredWhileWaitingForTheDeviceIsSuperseded(t *testing.T) {
	s, p := simulate(t), gemmOf(64, 64, 4096)
	other, err := newRun(Options{Home: s.home}.complete(), Target{}, s.device, s.open)
	cltest.Check(t, errors.Join(err, other.checkHome()))
	unlock, err := other.lock(t.Context(), other.journals)
	cltest.Check(t, err)
	// The other tuner's entry is slow, with a time that nothing beats.
	entry := profiles.Entry{Key: profiles.Key{Problem: p}, Variant: registry.Defaults(s.device, p)[0], Seconds: 1e-9}
	o := Options{Home: s.home, Budget: 10 * time.Second, Strategy: "genetic", Progress: func(p Progress) {
		if strings.HasPrefix(p.Note, "waiting for another tuner") {
			s.store(entry)
			unlock()
		}
	}}
	r, err := newRun(o.complete(), Target{Problems: []kernels.Problem{p}}, s.device, s.open)
	cltest.Check(t, errors.Join(err, r.tune(t.Context())))
	if got := s.serve([]kernels.Problem{p}); got.ofDefault < 1.2 {
		t.Errorf("served %+v, with the warnings %q", got, r.warnings)
	}
}

func TestARunEndsNearItsBudgetHoweverSlowVerificationIs(t *testing.T) {
	for _, perElement := range []float64{1e-7, 3e-7, 5e-7} {
		s, problems := simulate(t), randomGemms(6, 190, 4)
		s.compilers = 12
		s.checkSeconds = func(p kernels.Problem) float64 { return 0.1 + perElement*p.Bytes()/4 }
		run := s.tune(Options{Budget: 32 * time.Second, WholeBudget: true}, listOf(problems))
		if got := s.serve(problems); run.End.Elapsed > 35 || len(run.End.Warnings) > 0 || got.ofBest < 0.95 {
			t.Errorf("at %g s an element it took %.1f s (%v) to reach %.3f, with the warnings %q", perElement, run.End.Elapsed, run.End.Spent, got.ofBest, run.End.Warnings)
		}
	}
}

func TestAnInterruptedRunKeepsItsTrainingTimings(t *testing.T) {
	s, o := simulate(t), Options{Budget: 20 * time.Second}
	target := Target{Problems: []kernels.Problem{gemmOf(1024, 1024, 1024)}, AllShapes: true}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	cut := o
	cut.Progress = func(p Progress) {
		if p.Left < 8*time.Second {
			cancel()
		}
	}
	first, err := s.try(ctx, cut, target)
	wantError(t, err, "canceled")
	run := s.tune(o, target)
	wantNoRepeats(t, run)
	if run.ID != first.ID || s.now > 14*time.Second || run.Selectors[0].Remark != "" || s.serve(randomGemms(2, 50, 1)).ofBest < 0.9 {
		t.Errorf("after %v more, it has %+v", s.now, run.Selectors)
	}
}

// fixed is a caller's strategy that proposes one configuration, and one outside the space.
type fixed struct {
	left []params.Config
	told map[string]float64
}

func (f *fixed) Ask(int) (next []params.Config) {
	next, f.left = f.left[:min(len(f.left), 1)], f.left[min(len(f.left), 1):]
	return next
}

func (f *fixed) Tell(c params.Config, time float64) { f.told[c.String()] = time }

func TestACallersStrategyProposesThePrograms(t *testing.T) {
	s := simulate(t)
	own, outside := params.Config{"M": 256, "N": 256, "Stages": 3, "Split": 1, "Raster": 8}, params.Config{"M": 7}
	strategy := &fixed{left: []params.Config{outside, own}, told: map[string]float64{}}
	run := s.tune(Options{Budget: time.Minute, Strategy: "mine", NewStrategy: func(params.Space, search.Options) (search.Strategy, error) {
		return strategy, nil
	}}, Target{Problems: []kernels.Problem{gemmOf(2560, 2560, 512)}})
	if won := run.Outcomes[0].Tuned.Variant.Config; won["M"] != 256 || strategy.told[own.String()] <= 0 || strategy.told[outside.String()] != search.Failed || len(s.compiles) != 4 {
		t.Errorf("%v won among %v; the strategy was told %v", won, s.compiles, strategy.told)
	}
}

func TestTheCoverReplacesAGreedyPick(t *testing.T) {
	// The first option is the best alone, and of no use beside the other two.
	c := cover{uncovered: []float64{9, 9}, limit: 2, leastGain: 0.01, options: []option{
		{programs: []int{1}, losses: []lossAt{{0, 2}, {1, 2}}},
		{programs: []int{2}, losses: []lossAt{{0, 0}}},
		{programs: []int{3}, losses: []lossAt{{1, 0}}},
		{programs: []int{4, 5, 6}, losses: []lossAt{{0, -9}, {1, -9}}},
	}}
	if got := c.solve(); !slices.Equal(got, []int{1, 2}) {
		t.Errorf("got %v", got)
	}
}

func TestEveryGroupIsSearchedHoweverUnequalTheirCosts(t *testing.T) {
	s := simulate(t)
	target := Target{AllShapes: true}
	for _, precision := range []kernels.Precision{kernels.F32, kernels.F64, kernels.C64} {
		for i, form := range []kernels.Form{0, kernels.TransA, kernels.TransB, kernels.TransA | kernels.TransB} {
			p := gemmOf(64<<(2*i), 4096, 4096)
			p.Precision, p.Form = precision, form
			target.Problems = append(target.Problems, p)
		}
	}
	for _, o := range s.tune(Options{Budget: 12 * time.Second}, target).Outcomes {
		if o.Failure != "" {
			t.Errorf("%s: %s", o.Problem, o.Failure)
		}
	}
}

// slowMachine takes so many times as long for everything that it sweeps.
type slowMachine struct {
	machine
	factor float64
}

func (m slowMachine) Sweep(ctx context.Context, jobs []worker.Job, budget, samplingLimit time.Duration) ([]worker.Result, error) {
	timed, err := m.machine.Sweep(ctx, jobs, budget, samplingLimit)
	for i := range timed {
		timed[i].Seconds *= m.factor
	}
	return timed, err
}

func TestTheStandardSetShrinksOnASlowGPU(t *testing.T) {
	for factor, want := range map[float64]int{1: 4096, 10_000: 512} {
		r, err := newRun(Options{}.complete(), Target{}, simulatedGPU, nil)
		cltest.Check(t, err)
		r.machine = slowMachine{newSimulator(simulatedGPU, 1), factor}
		cltest.Check(t, r.fitStandardSet(t.Context()))
		if r.target.Problems[0] != gemmOf(want, want, want) {
			t.Errorf("%g times slower, it tunes %v", factor, r.target.Problems[0])
		}
	}
}

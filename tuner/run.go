package tuner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/blastune/blastune/internal/runtime/nearness"
	"github.com/blastune/blastune/internal/tuning/custom"
	"github.com/blastune/blastune/internal/tuning/selection"
	"github.com/blastune/blastune/internal/tuning/worker"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/profiles"
	"github.com/blastune/blastune/results"
)

// A run tunes one device.
type run struct {
	Options
	target  Target
	device  selection.Device
	kernels []*custom.Subject
	open    func(context.Context, worker.Options) (machine, error)
	// budget, grace and stretch are this device's shares.
	budget, grace, stretch time.Duration
	compilers              int
	err                    error

	folders
	known   *profiles.Set
	machine machine
	journal *results.Writer
	// original is the profile from before the run, whose entries its winners replace.
	original profiles.Profile
	warnings []string

	groups []*group
	// named holds the shapes that get an outcome, the costliest first, and byProblem all shapes.
	named     []*shape
	byProblem map[kernels.Problem]*shape
	// standardSet is set if the target names nothing. deviceSlowdown is then how many times
	// longer than a guess the device takes; otherwise it is 1.
	standardSet    bool
	deviceSlowdown float64
	// counted is set for a workload whose problems are not all called equally often.
	counted  bool
	programs *programTable
	random   *rand.Rand

	// start lies as far back as the run has lasted, resumed commands included.
	start time.Time
	// resumedAt is the time that the earlier commands took, in seconds.
	resumedAt float64
	// spent divides this command's wall time between activities, in seconds.
	spent map[string]float64
	// launchCost is the least time that a launch costs its caller, in seconds.
	launchCost  float64
	compileCost average
	compiles    map[*worker.Task]compile
	// searchLeft is the time that the search had left when that was last reckoned.
	searchLeft time.Duration
	// sweepCredit is how much longer a CPU device sweeps before it compiles again.
	sweepCredit time.Duration
	// trainingTimings counts the timings at training shapes, which the journal only sums up.
	trainingTimings int
	steadiness

	// cutShort is set if the budget ended the search.
	cutShort              bool
	concluding, anyStored bool
	compiledAwkward       map[*build]bool
	passedAwkward         map[awkwardKey]bool
	// checkSlowdown is how many times longer than guessed a check at a winner's own shape
	// takes. It is 1 until checksCalibrated is set.
	checkSlowdown    float64
	checksCalibrated bool
}

// newRun checks a target. The options must be complete.
func newRun(o Options, target Target, d kernels.Device, open func(context.Context, worker.Options) (machine, error)) (*run, error) {
	r := &run{
		Options: o, target: target, device: selection.Device{Index: target.Device, Device: d}, open: open, deviceSlowdown: 1, checkSlowdown: 1,
		budget: o.Budget, grace: max(o.Budget/10, minGrace), stretch: longestStretch,
		byProblem: map[kernels.Problem]*shape{}, programs: newProgramTable(), random: rand.New(rand.NewPCG(o.Seed, 0)),
		spent: map[string]float64{}, compiles: map[*worker.Task]compile{},
		compiledAwkward: map[*build]bool{}, passedAwkward: map[awkwardKey]bool{},
	}
	r.compileCost.add(1) // a first guess
	if err := r.admitKernels(); err != nil {
		return nil, err
	}
	if target.Problems == nil && len(target.Kernels) == 0 {
		r.target.Problems, r.target.AllShapes, r.standardSet = selection.Standard(d), true, true
	}
	for _, p := range r.target.Problems {
		if err := cmp.Or(selection.Refusal(d, p), selection.NothingToTime(p)); err != nil {
			return nil, err
		}
		if calls := target.Calls[p]; calls < 0 || math.IsNaN(calls) || math.IsInf(calls, 0) {
			return nil, fmt.Errorf("%s cannot have %g calls: give a count of 0 or more", p, calls)
		}
	}
	return r, nil
}

func (r *run) tune(ctx context.Context) (err error) {
	if err := r.checkHome(); err != nil {
		return err
	}
	unlock, err := r.lock(ctx, r.journals)
	if err != nil {
		return err
	}
	defer unlock()
	began := time.Now()
	if err := r.discoverProfiles(); err != nil {
		return err
	}
	loads := r.loads()
	r.chooseCache(loads)
	r.machine, err = r.open(ctx, worker.Options{
		Device: r.device.Index, Worker: r.Worker, Compilers: r.compilers, CacheDir: r.cache, Cold: r.ColdCache,
		Queues: r.Queues, OutOfOrder: r.OutOfOrder, Timeout: r.Timeout, Choose: r.known.Variants,
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.machine.Close()) }()
	r.start, r.lastControl, r.device.Device = r.machine.Now().Add(-time.Since(began)), r.machine.Now(), r.machine.Device()
	if r.standardSet && !r.device.CPU {
		if err := r.fitStandardSet(ctx); err != nil {
			return err
		}
		loads = r.loads()
	}
	r.addShapes(append(r.routines(loads), r.userKernels()...))
	if len(r.named) == 0 {
		r.notify("there is nothing to tune: the share of problems is empty")
		return nil
	}
	resumed, err := r.openJournal(r.journals)
	if r.journal != nil {
		defer func() { err = errors.Join(err, r.journal.Close()) }()
	}
	if err != nil {
		return fmt.Errorf("%w; %s", err, homeRemedy)
	}
	for _, phase := range []func(context.Context) error{func(ctx context.Context) error { return r.begin(ctx, resumed) }, r.search, r.conclude} {
		if err := phase(ctx); err != nil {
			return err
		}
	}
	return r.finish(ctx)
}

// addShapes takes on the shard's share of the subjects, and sorts them into groups. A
// selector needs all of its group, so then shards take turns at whole groups.
func (r *run) addShapes(subjects []subject) {
	allShapes := r.target.AllShapes && r.target.Calls == nil
	type groupKey struct {
		class profiles.Key
		rank  int
	}
	groups, turns := map[groupKey]*group{}, map[groupKey]int{}
	for turn, s := range subjects {
		key := groupKey{profiles.Key{Problem: nearness.Class(s.key.Problem), SourceHash: s.key.SourceHash}, s.key.Shape.Rank()}
		if _, seen := turns[key]; !seen {
			turns[key] = len(turns)
		}
		if allShapes {
			turn = turns[key]
		}
		if !r.Shard.holds(turn) {
			continue
		}
		if groups[key] == nil {
			groups[key] = newGroup(key.class)
			r.groups = append(r.groups, groups[key])
		}
		r.named = append(r.named, groups[key].add(s, false))
	}
	r.reweigh()
	for _, g := range r.groups {
		// A routine that is built on others gains at other shapes through their selectors.
		if allShapes && g.class.SourceHash == "" && !g.shapes[0].composite {
			r.addTrainingShapes(g)
		}
		for _, s := range g.shapes {
			r.byProblem[s.key.Problem] = s
		}
	}
	r.reweigh()
	r.addUntuned()
}

// begin asks for the incumbents of all shapes, and calibrates while they compile.
func (r *run) begin(ctx context.Context, resumed bool) (err error) {
	var incumbents []*trial
	for _, g := range r.groups {
		for _, s := range g.shapes {
			incumbents = append(incumbents, s.enterIncumbents()...)
		}
	}
	r.spent[inStart] = r.elapsed()
	if resumed {
		err = r.resume(r.journal.Run())
	}
	defer r.account(inStart)()
	for _, g := range r.groups { // a resumed run may have stopped before it had done so
		err = errors.Join(err, r.retract(g))
	}
	for _, s := range r.named {
		if s.key.SourceHash == "" && !s.settled {
			if tooLarge := r.machine.Fits(s.key.Problem); tooLarge != nil {
				err = errors.Join(err, r.giveUp(s, fmt.Errorf("%w: %w", errTooLarge, tooLarge)))
			}
		}
	}
	for _, t := range incumbents {
		if t.status == "" && !t.shape.settled {
			err = errors.Join(err, r.queue(t))
		}
	}
	for _, s := range r.named {
		err = errors.Join(err, r.fallBack(s))
	}
	if err != nil {
		return err
	}
	if !r.device.CPU && r.maySearch() {
		if _, err := r.propose(never); err != nil {
			return err
		}
	}
	return r.calibrate(ctx)
}

func (s *shape) enterIncumbents() (entered []*trial) {
	enter := func(v kernels.Variant) *trial {
		t := s.trialOf(v)
		if s.enter(t) {
			entered = append(entered, t)
		}
		return t
	}
	// An application passes over a default that declines the call.
	if i := slices.IndexFunc(s.defaults, func(v kernels.Variant) bool { return s.trialOf(v).build != nil }); len(s.defaults) > 0 {
		s.defaultTrial = enter(s.defaults[max(i, 0)])
	}
	if s.previousVariant.Family != "" {
		s.previousTrial = enter(s.previousVariant)
	}
	return entered
}

func (r *run) calibrate(ctx context.Context) error {
	c, err := r.machine.Calibrate(ctx)
	if err != nil && ctx.Err() == nil { // the worker may have been killed
		c, err = r.machine.Calibrate(ctx)
	}
	r.launchCost = fiveDigits(c.LaunchCost)
	if c.Remark != "" {
		r.warn("%s", c.Remark)
	}
	return err
}

// finish closes the run. It fails if a problem could not be solved, or none was reached.
func (r *run) finish(ctx context.Context) (err error) {
	for _, g := range r.groups {
		if g.selector.open() {
			err = errors.Join(err, r.settleSelector(g, errOutOfTime.Error()))
		}
	}
	for _, s := range r.named {
		err = errors.Join(err, r.giveUp(s, s.whyUnsettled()))
	}
	end := results.End{Noise: r.noise, Memory: r.machine.Memory(), LaunchCost: r.launchCost}
	if r.target.Calls != nil {
		end.Mix = r.measureMix(ctx)
	}
	err = errors.Join(err, ctx.Err())
	if err != nil {
		return err
	}
	if r.anyStored {
		end.Profile = r.profile
	}
	r.warnOfOtherProfiles()
	r.warnOfMostlyWrongKernels()
	failures := r.failures()
	end.Warnings, end.Elapsed, end.Spent = slices.Concat(r.warnings, r.complaints()), r.elapsed(), r.spent
	rest := end.Elapsed - r.resumedAt
	for activity, seconds := range r.spent {
		rest, r.spent[activity] = rest-seconds, fiveDigits(seconds)
	}
	r.spent[inPlanning] = fiveDigits(max(rest, 0))
	return errors.Join(failures, r.record(end))
}

// failures gives the error for the problems that no variant solves, and warns of those that
// only lacked time or memory.
func (r *run) failures() (err error) {
	var late, unconfirmed int
	var tooLarge []error
	for _, o := range r.journal.Run().Outcomes {
		switch failure := fmt.Errorf("%s: %s", o.Problem, o.Failure); {
		case o.Unconfirmed(), o.Failure == results.NotSearched && r.cutShort:
			unconfirmed++
		case o.Failure == "", o.Failure == results.NotSearched:
		case o.Failure == errOutOfTime.Error():
			late++
		case strings.HasPrefix(o.Failure, errTooLarge.Error()):
			tooLarge = append(tooLarge, failure)
		default:
			err = errors.Join(err, failure)
		}
	}
	switch {
	case len(tooLarge) == len(r.named):
		return errors.Join(tooLarge...)
	case late == len(r.named):
		return errors.New("the budget was too short to tune anything: raise it, or use smaller shapes")
	case late+unconfirmed > 0:
		r.warn("the budget was too short for %d of %d problems, which keep what they had: raise it, or tune fewer", late+unconfirmed, len(r.named))
	}
	if tooLarge != nil {
		r.warn("%v", errors.Join(tooLarge...))
	}
	return err
}

package tuner

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"slices"
	"time"

	"github.com/blastune/blastune/internal/version"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/results"
)

// openJournal resumes the run that the same command left unfinished, or starts one.
// Either way the tasks learn what the device's recent runs found.
func (r *run) openJournal(dir string) (err error) {
	header := r.header()
	var unfinished string
	if !r.Fresh {
		var earlier []*results.Run
		unfinished, earlier = r.readJournals(dir, header)
		r.recall(earlier)
	}
	if unfinished == "" {
		r.journal, err = results.Create(dir, header)
	} else {
		r.journal, err = results.Reopen(unfinished)
	}
	if err != nil {
		return fmt.Errorf("cannot keep a journal: %w", err)
	}
	if unfinished != "" {
		r.resume(r.journal.Run())
	}
	return r.recordSpaces()
}

func (r *run) header() results.Header {
	h := results.Header{
		ID: rand.Text(), Started: time.Now(), Tool: "blastune " + version.String(), Command: r.Command,
		Device: r.device.Device, DeviceIndex: r.device.Index, Seed: r.Seed, Strategy: r.Strategy, Budget: r.budget.Seconds(),
		ColdCache: r.ColdCache, Queues: r.Queues, OutOfOrder: r.OutOfOrder, Fresh: r.Fresh, Shard: r.Shard.String(),
	}
	for _, t := range r.tasks {
		h.Problems = append(h.Problems, t.key.Problem)
	}
	return h
}

// sameCommand compares the headers of two runs whose trials count for each other.
func sameCommand(a, b results.Header) bool {
	return a.DeviceIndex == b.DeviceIndex && a.Seed == b.Seed && a.Strategy == b.Strategy && a.Budget == b.Budget &&
		a.Queues == b.Queues && a.OutOfOrder == b.OutOfOrder && a.Shard == b.Shard && slices.Equal(a.Problems, b.Problems)
}

// readJournals gives the path of the command's last run if that is unfinished, and
// the latest other runs of the same device and cache mode, newest first.
func (r *run) readJournals(dir string, now results.Header) (unfinished string, earlier []*results.Run) {
	const mostEarlier = 8
	paths, err := results.List(dir)
	r.passOver(err)
	seenCommand := false
	for _, path := range slices.Backward(paths) {
		h, err := results.ReadHeader(path)
		if r.passOver(err) || h.Device.Identity != now.Device.Identity || h.ColdCache != now.ColdCache {
			continue
		}
		last := !seenCommand && sameCommand(h, now)
		shared := slices.ContainsFunc(h.Problems, func(p kernels.Problem) bool { return r.taskOf(p) != nil })
		if !last && (!shared || len(earlier) >= mostEarlier) {
			continue
		}
		j, err := results.ReadFile(path)
		if r.passOver(err) {
			continue
		}
		if seenCommand = seenCommand || last; last && len(j.Runs) == 1 && j.Runs[0].End == nil && r.sameKernels(j.Runs[0]) {
			unfinished = path
		} else {
			earlier = append(earlier, j.Runs[0])
		}
	}
	return unfinished, earlier
}

// passOver warns of a journal that cannot be read, which must not stop all tuning.
func (r *run) passOver(err error) bool {
	if err != nil {
		r.warnings = append(r.warnings, "passed over "+err.Error())
	}
	return err != nil
}

func (r *run) taskOf(p kernels.Problem) *task {
	if i := slices.IndexFunc(r.tasks, func(t *task) bool { return t.key.Problem == p }); i >= 0 {
		return r.tasks[i]
	}
	return nil
}

// recall gives each task the last word of the earlier runs on each variant.
func (r *run) recall(earlier []*results.Run) {
	trials, seen := map[*task][]results.Trial{}, map[string]bool{}
	for _, run := range earlier {
		for _, trial := range slices.Backward(run.Trials) {
			t, key := r.taskOf(trial.Problem), trial.Problem.String()+trial.Variant.String()
			if t != nil && t.current(trial.Variant) && !seen[key] {
				seen[key], trials[t] = true, append(trials[t], trial)
			}
		}
	}
	for t, trials := range trials {
		t.recall(trials)
	}
}

// recall tells the strategies of old trials, so that they go on to new ground. An
// old time never wins: the fastest are timed again first.
func (t *task) recall(trials []results.Trial) {
	const retimed = 3
	slices.SortStableFunc(trials, func(a, b results.Trial) int { return cmp.Compare(secondsOf(a), secondsOf(b)) })
	var good []kernels.Variant
	for _, trial := range trials {
		b := t.branchOf(trial.Variant)
		if b == nil || b.Check(trial.Variant.Config) != nil {
			continue
		}
		if b.strategy.Tell(trial.Variant.Config, secondsOf(trial)); trial.Status == results.OK {
			b.earlier, good = append(b.earlier, trial.Variant.Config), append(good, trial.Variant)
		}
	}
	t.seeds = slices.Concat(good[:min(len(good), retimed)], t.seeds)
}

// resume brings the tasks to where an interrupted run left them.
func (r *run) resume(past *results.Run) {
	r.start = r.start.Add(-duration(past.Elapsed()))
	r.judge(past.Controls)
	for _, trial := range past.Trials {
		if t := r.taskOf(trial.Problem); t != nil && t.current(trial.Variant) {
			t.absorb(trial)
		}
	}
	for _, o := range past.Outcomes {
		if t := r.taskOf(o.Problem); t != nil {
			t.stage = settled
		}
	}
	for _, t := range r.tasks {
		for _, a := range t.attempts {
			if a.status == "" && t.stage != settled {
				r.push(step{t, a, true})
			}
		}
	}
	r.note("resuming an interrupted run after %d trials; --fresh starts anew", len(past.Trials))
}

func (r *run) recordSpaces() error {
	for _, t := range r.tasks {
		for _, b := range t.branches {
			recorded := slices.ContainsFunc(r.journal.Run().Spaces, func(s results.Space) bool {
				return s.Problem == t.key.Problem && s.Family == b.family && s.Version == b.version
			})
			if recorded {
				continue
			}
			if err := r.record(b.record); err != nil {
				return err
			}
		}
	}
	return nil
}

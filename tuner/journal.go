package tuner

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/blastune/blastune/internal/tuning/constraints"
	"github.com/blastune/blastune/internal/tuning/worker"
	"github.com/blastune/blastune/internal/version"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/results"
	"github.com/blastune/blastune/search"
)

// openJournal resumes the run that the same command left unfinished, or starts one.
// Either way the shapes learn what the device's recent runs found.
func (r *run) openJournal(dir string) (resumed bool, err error) {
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
		return false, fmt.Errorf("cannot keep a journal: %w", err)
	}
	return unfinished != "", r.recordSpaces()
}

func (r *run) header() results.Header {
	h := results.Header{
		ID: rand.Text(), Started: time.Now(), Tool: "blastune " + version.String(), Command: r.Command,
		Device: r.device.Device, DeviceIndex: r.device.Index, Seed: r.Seed, Strategy: r.Strategy, Budget: r.budget.Seconds(),
		ColdCache: r.ColdCache, Queues: r.Queues, OutOfOrder: r.OutOfOrder, Fresh: r.Fresh, Shard: r.Shard.String(),
	}
	for _, s := range r.named {
		h.Problems = append(h.Problems, s.key.Problem)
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
	// Reading more than this would take seconds of the budget.
	const mostEarlier, mostBytes = 8, 24 << 20
	var bytes int64
	paths, err := results.List(dir)
	r.passOver(err)
	seenCommand := false
	for _, path := range slices.Backward(paths) {
		h, err := results.ReadHeader(path)
		if r.passOver(err) || h.Device.Identity != now.Device.Identity || h.ColdCache != now.ColdCache {
			continue
		}
		last := !seenCommand && sameCommand(h, now)
		shared := slices.ContainsFunc(h.Problems, func(p kernels.Problem) bool { return r.byProblem[p] != nil })
		info, err := os.Stat(path)
		if r.passOver(err) || !last && (!shared || len(earlier) >= mostEarlier || bytes+info.Size() > mostBytes) {
			continue
		}
		bytes += info.Size()
		j, err := results.ReadFile(path)
		if r.passOver(err) {
			continue
		}
		seenCommand = seenCommand || last
		if last && len(j.Runs) == 1 && j.Runs[0].End == nil && r.sameKernels(j.Runs[0]) {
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
		r.warn("passed over %v", err)
	}
	return err != nil
}

// recall gives each shape the last word of the earlier runs on each variant. Strategies are
// told of them, so that they go on to new ground. An old time never wins: the fastest
// variants are timed again first.
func (r *run) recall(earlier []*results.Run) {
	const retimed, mostTold = 3, 300
	type key struct {
		*shape
		variant string
	}
	seen := map[key]bool{}
	for _, run := range earlier {
		for _, old := range slices.Backward(run.Trials) {
			if s := r.byProblem[old.Problem]; s != nil && s.upToDate(old.Variant) && !seen[key{s, old.Variant.String()}] {
				seen[key{s, old.Variant.String()}], s.recalled = true, append(s.recalled, old)
			}
		}
	}
	for _, s := range r.named {
		slices.SortStableFunc(s.recalled, func(a, b results.Trial) int { return cmp.Compare(secondsOf(a), secondsOf(b)) })
		s.recalled = s.recalled[:min(len(s.recalled), mostTold)]
		var fastest []kernels.Variant
		for _, old := range s.recalled {
			if old.Status == results.OK && len(fastest) < retimed {
				fastest = append(fastest, old.Variant)
			}
		}
		s.hints = append(fastest, s.hints...)
	}
}

func secondsOf(t results.Trial) float64 {
	if (t.Status == results.OK || t.Status == results.Slow) && t.Time.Median > 0 {
		return t.Time.Median
	}
	return search.Failed
}

// resume brings the table to where an interrupted run left it.
func (r *run) resume(past *results.Run) error {
	r.resumedAt = past.Elapsed()
	r.start = r.start.Add(-duration(r.resumedAt))
	r.judge(past.Controls)
	for _, sweep := range past.Sweeps {
		r.trainingTimings += sweep.Count
		for _, timing := range sweep.Timings {
			if p := sweep.Problem; timing.Variant >= 0 && timing.Variant < len(sweep.Variants) {
				p.Shape, p.Batch = timing.Shape, timing.Batch
				for range r.Queues {
					r.replay(results.Trial{Problem: p, Variant: sweep.Variants[timing.Variant], Status: results.OK, Time: results.Timing{Median: timing.Seconds}})
				}
			}
		}
	}
	var partial []*trial
	for _, record := range past.Trials {
		t := r.replay(record)
		if t != nil && len(t.times) == 1 {
			partial = append(partial, t)
		}
	}
	for _, o := range past.Outcomes {
		if s := r.byProblem[o.Problem]; s != nil {
			s.settled, r.anyStored = true, r.anyStored || o.Failure == ""
		}
	}
	for _, g := range r.groups {
		if g.selector != nil {
			g.selector.settled = slices.ContainsFunc(past.Selectors, func(o results.Selector) bool { return o.Problem == g.class.Problem })
		}
	}
	// A run that was stopped while it confirmed its winners has that to do again.
	forEntries, forSelectors := r.reserve()
	r.grace += max(duration(forEntries+forSelectors)-r.left(), 0)
	r.notify("resuming an interrupted run after %d trials; --fresh starts anew", len(past.Trials)+r.trainingTimings)
	var err error
	for _, t := range partial {
		if t.status == "" && !t.incumbent() {
			err = errors.Join(err, r.queue(t))
		}
	}
	return err
}

// replay enters a record of the journal, if it still counts.
func (r *run) replay(record results.Trial) *trial {
	s := r.byProblem[record.Problem]
	if s == nil || !s.upToDate(record.Variant) {
		return nil
	}
	t := s.trialOf(record.Variant)
	switch {
	case record.Status != results.OK && record.Status != results.Slow:
		s.enter(t)
		r.enterFailure(t, record)
	case t.build != nil && t.status == "" && record.Time.Median > 0:
		s.enter(t)
		r.enterTime(t, record)
	}
	return t
}

// recordSpaces describes the named shapes' spaces, with statistics of their constraints.
func (r *run) recordSpaces() error {
	const examinedInAll, fewestExamined = 20 * statsSample, 50
	examined := min(max(examinedInAll/len(r.named), fewestExamined), statsSample)
	for _, s := range r.named {
		for _, space := range s.spaces {
			if slices.ContainsFunc(r.journal.Run().Spaces, func(old results.Space) bool {
				return old.Problem == s.key.Problem && old.Family == space.family && old.Version == space.version
			}) {
				continue
			}
			c := constraints.Count(space.Space, examined, examined)
			err := r.record(results.Space{
				Problem: s.key.Problem, Family: space.family, Version: space.version, Params: space.Params, Examined: c.Examined,
				Rejections: slices.DeleteFunc(c.Rejections, func(r results.Rejection) bool { return r.Count == 0 }),
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *run) record(record results.Record) error {
	if err := r.journal.Append(record); err != nil {
		return fmt.Errorf("%w; make room, then run the same command to go on", err)
	}
	return nil
}

func (r *run) recordOf(t *trial, result worker.Result) results.Trial {
	record := results.Trial{
		Problem: t.shape.key.Problem, Variant: t.variant, Status: results.Status(result.Status), Message: result.Message,
		Time:  results.Timing{Median: fiveDigits(result.Seconds), Low: fiveDigits(result.Low), High: fiveDigits(result.High)},
		Queue: min(len(t.times), r.Queues-1), Elapsed: fiveDigits(r.elapsed()),
	}
	if result.Status == worker.LaunchFailed {
		record.Status = results.Crash
	}
	if t.build != nil { // the first trial of a build bears its compile
		record.Compile, t.build.seconds = fiveDigits(t.build.seconds), 0
	}
	return record
}

// fiveDigits keeps five digits, which halves a journal's numbers.
func fiveDigits(x float64) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 5, 64), 64) // it parses what it has printed
	return x
}

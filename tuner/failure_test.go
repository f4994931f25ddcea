package tuner

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/internal/tuning/worker"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/params"
	"github.com/blastune/blastune/profiles"
	"github.com/blastune/blastune/results"
)

// storedVariants names the variants of the profile's entries and selectors.
func (s *simulation) storedVariants() (names []string) {
	p := s.profiles().Profiles[0]
	for _, e := range p.Entries {
		names = append(names, e.Variant.String())
	}
	for _, selector := range p.Selectors {
		for _, v := range selector.Variants {
			names = append(names, v.String())
		}
	}
	return names
}

// wantNowhere fails if the profile or a run's results still hold a variant.
func (s *simulation) wantNowhere(name string, run *results.Run) {
	s.Helper()
	if name == "" || slices.Contains(s.storedVariants(), name) {
		s.Errorf("the profile holds the wrong variant %q", name)
	}
	for _, o := range run.Outcomes {
		if o.Tuned.Variant.String() == name {
			s.Errorf("the wrong variant %s is the result for %s", name, o.Problem)
		}
	}
	for _, selector := range run.Selectors {
		if slices.ContainsFunc(selector.Portfolio, func(v kernels.Variant) bool { return v.String() == name }) {
			s.Errorf("the wrong variant %s is in the selector's result", name)
		}
	}
}

// likeShapes are served best by the same variant.
func likeShapes() []kernels.Problem {
	return []kernels.Problem{gemmOf(32, 32, 4096), gemmOf(32, 32, 4100), gemmOf(32, 32, 4104), gemmOf(32, 32, 4108)}
}

func TestAWinnerThatProvesWrongAfterItWasStoredIsRetracted(t *testing.T) {
	// One check ends after all else is stored: with time to spare, or at the very end of the grace.
	for _, end := range []time.Duration{28 * time.Second, 29950 * time.Millisecond} {
		s, problems := simulate(t), likeShapes()
		// Only one variant stands out, so that it wins everywhere.
		s.slowdown = func(job worker.Job) float64 {
			return 1 + float64(8-job.Variant.Config["Raster"]) + 5*float64(4-job.Variant.Config["Stages"])
		}
		wrong, delayed := "", false
		s.wrong = func(step worker.Step, job worker.Job) bool {
			if step != worker.CheckOwnShape || job.Problem != problems[0] || wrong != "" {
				return false
			}
			wrong = job.Variant.String()
			return true
		}
		s.checkSeconds = func(p kernels.Problem) float64 {
			if p != problems[0] || delayed {
				return 0.02
			}
			delayed = true
			return (end - max(s.now, slices.Min(s.free))).Seconds()
		}
		run, _ := s.try(t.Context(), Options{Budget: 20 * time.Second, WholeBudget: true}, Target{Problems: problems, AllShapes: true})
		s.wantNowhere(wrong, run)
		paths, err := results.List(s.home + "/results")
		cltest.Check(t, err)
		read, err := results.ReadFile(paths[0])
		cltest.Check(t, err)
		s.wantNowhere(wrong, read.Runs[0])
		if len(read.Runs[0].Outcomes) != len(problems) || len(read.Runs[0].Selectors) != 1 || !strings.Contains(fmt.Sprint(run.End.Warnings), wrong+" gave a wrong result") {
			t.Errorf("%d outcomes and %d selectors, with the warnings %q", len(read.Runs[0].Outcomes), len(read.Runs[0].Selectors), run.End.Warnings)
		}
		if p := s.profiles().Profiles[0]; end < 29*time.Second && (len(p.Entries) != len(problems) || len(p.Selectors) != 1) {
			t.Errorf("with time to spare, only %d entries and %d selectors were stored: %q", len(p.Entries), len(p.Selectors), run.Selectors[0].Remark)
		}
	}
}

func TestAStoredVariantThatIsWrongIsRetractedAtOnceAndEverywhere(t *testing.T) {
	for _, interrupted := range []bool{false, true} {
		s, problems := simulate(t), likeShapes()
		s.tune(Options{Budget: 20 * time.Second}, Target{Problems: problems, AllShapes: true})
		wrong := s.profiles().Profiles[0].Selectors[0].Variants[0]
		// The run names two of the three shapes that it serves, and it is wrong at one.
		for _, p := range problems[:3] {
			s.store(profiles.Entry{Key: profiles.Key{Problem: p}, Variant: wrong, Seconds: 1e-9})
		}
		ctx, cancel := context.WithCancel(t.Context())
		s.fails = func(job worker.Job, _ bool) worker.Status {
			if job.Problem != problems[1] || job.Variant.String() != wrong.String() {
				return ""
			}
			if interrupted {
				cancel()
			}
			return worker.Wrong
		}
		run, err := s.try(ctx, Options{Budget: 20 * time.Second}, Target{Problems: problems[:2], AllShapes: true})
		cancel()
		s.wantNowhere(wrong.String(), run)
		if p := s.profiles().Profiles[0]; !interrupted && (err != nil || len(p.Selectors) != 1 || run.Selectors[0].Remark != "") {
			t.Errorf("the selector was not replaced: %v, %+v", err, run.Selectors)
		}
	}
}

func TestAWrongVariantInAProfileThatTheRunDoesNotWriteIsReported(t *testing.T) {
	other, target := simulate(t), Target{Problems: likeShapes()[:1]}
	wrong := other.tune(Options{Budget: 10 * time.Second}, target).Outcomes[0].Tuned.Variant.String()
	s, path := simulate(t), other.profiles().Profiles[0].Path
	t.Setenv("BLASTUNE_PROFILE", path)
	s.wrong = func(_ worker.Step, job worker.Job) bool { return job.Variant.String() == wrong }
	run := s.tune(Options{Budget: 10 * time.Second}, target)
	if !strings.Contains(fmt.Sprint(run.End.Warnings), "is still in the entry of "+path) || !slices.Contains(other.storedVariants(), wrong) {
		t.Errorf("warnings: %q", run.End.Warnings)
	}
}

func TestAFailureThatPassesDoesNotEvictAStoredWinner(t *testing.T) {
	for _, status := range []worker.Status{worker.LaunchFailed, worker.Crashed} {
		for _, inFinal := range []bool{false, true} {
			for _, queues := range []int{1, 4} {
				s, target := simulate(t), Target{Problems: []kernels.Problem{gemmOf(64, 64, 4096)}}
				stored := s.tune(Options{Budget: 20 * time.Second}, target).Outcomes[0].Tuned.Variant.String()
				left := queues // it fails once, on every queue
				s.fails = func(job worker.Job, final bool) worker.Status {
					if final != inFinal || job.Variant.String() != stored || left == 0 {
						return ""
					}
					left--
					return status
				}
				if run := s.tune(Options{Budget: 5 * time.Second, Queues: queues}, target); left > 0 || len(run.End.Warnings) > 0 {
					t.Errorf("%s on %d queues, in the final round: %v; warnings: %q", status, queues, inFinal, run.End.Warnings)
				}
			}
		}
	}
}

func TestAVariantThatAlwaysFailsOnOneQueueIsGivenUp(t *testing.T) {
	s, failures := simulate(t), 0
	s.fails = func(job worker.Job, final bool) worker.Status {
		if !final || job.Queue == 0 || job.Variant.String() != registry.Defaults(s.device, job.Problem)[0].String() {
			return ""
		}
		failures++
		return worker.Crashed
	}
	s.tune(Options{Budget: 5 * time.Second, Queues: 2}, Target{Problems: []kernels.Problem{gemmOf(64, 64, 4096)}})
	if failures != 3 {
		t.Errorf("the default failed %d times", failures)
	}
}

// timedDefaults starts a run by hand, as far as its defaults' times.
func (s *simulation) timedDefaults(problems ...kernels.Problem) *run {
	s.Helper()
	r, err := newRun(Options{Home: s.home}.complete(), Target{Problems: problems}, s.device, s.open)
	cltest.Check(s, err)
	cltest.Check(s, r.checkHome())
	cltest.Check(s, r.discoverProfiles())
	r.machine, err = s.open(s.Context(), worker.Options{})
	cltest.Check(s, err)
	r.addShapes(r.routines(r.loads()))
	r.journal, err = results.Create(r.journals, r.header())
	cltest.Check(s, err)
	s.Cleanup(func() { cltest.Check(s, r.journal.Close()) })
	for _, shape := range r.named {
		cltest.Check(s, r.queue(shape.enterIncumbents()[0]))
	}
	cltest.Check(s, r.drain(s.Context(), r.groups[0], r.inTime))
	return r
}

func TestEveryShapeThatLosesItsDefaultFallsBack(t *testing.T) {
	r := simulate(t).timedDefaults(gemmOf(512, 512, 512), gemmOf(1024, 1024, 1024))
	cltest.Check(t, r.fail(r.named[0].defaultTrial, worker.Result{Status: worker.Wrong}))
	cltest.Check(t, r.drain(t.Context(), r.groups[0], r.inTime))
	for _, s := range r.named {
		if s.best == nil || s.best == s.defaultTrial {
			t.Errorf("%s has no fallback", s.key.Problem)
		}
	}
}

func TestAFinalRoundEndsIfOnlyAnExcludedBuildHasATime(t *testing.T) {
	r := simulate(t).timedDefaults(gemmOf(512, 512, 512))
	s := r.named[0]
	var trials []*trial
	for _, split := range []int{1, 2, 4, 8} {
		trials = append(trials, s.trialOf(kernels.Variant{Family: "tiles", Config: params.Config{"M": 64, "N": 64, "Stages": 3, "Split": split, "Raster": 1}}))
		cltest.Check(t, r.require(trials[len(trials)-1]))
	}
	// Three wrong variants exclude the build, while its fourth is still due.
	for _, wrong := range trials[1:] {
		cltest.Check(t, r.fail(wrong, worker.Result{Status: worker.Wrong}))
	}
	cltest.Check(t, r.fail(s.defaultTrial, worker.Result{Status: worker.Crashed}))
	cltest.Check(t, r.drain(t.Context(), s.group, r.inTime))
	ended := make(chan error, 1)
	go func() { ended <- r.confirm(t.Context(), s) }()
	select {
	case err := <-ended:
		cltest.Check(t, err)
	case <-time.After(10 * time.Second):
		t.Fatal("the final round does not end")
	}
	cltest.Check(t, r.conclude(t.Context()))
	if o := r.journal.Run().Outcomes; len(o) != 1 || o[0].Failure != "" || o[0].Tuned.Variant.Config["M"] == 64 {
		t.Errorf("no fallback won: %+v", o)
	}
}

package tuner

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/formats/merge"
	"github.com/blastune/blastune/profiles"
	"github.com/blastune/blastune/results"
)

func TestOnlyTheSameCommandResumes(t *testing.T) {
	r := newRig(t)
	first := r.interrupt(Options{}, 2, challengerLength)
	for _, other := range []Options{{Seed: 1}, {ColdCache: true}} {
		if r.interrupt(other, 1, challengerLength).ID == first.ID {
			t.Errorf("a run with %+v resumed one without", other)
		}
	}
	resumed := r.tune(Options{}, challengerLength)
	if resumed.ID != first.ID || len(resumed.Trials) != 4 || len(resumed.Spaces) != 2 || resumed.Trials[2].Elapsed < first.Elapsed() {
		t.Errorf("the run did not go on: %+v", resumed)
	}
	wantNoRepeats(t, resumed)
	r.wantNote("resuming an interrupted run after 2 trials")
}

func TestTrialsOfAnotherSourceVersionDoNotCount(t *testing.T) {
	r := newRig(t)
	first := r.interrupt(Options{}, 2, luckyLength)
	for i := range first.Trials {
		first.Trials[i].Variant.Version--
	}
	_, err := results.Save(filepath.Join(r.home, "results"), first)
	cltest.Check(t, err)
	if resumed := r.tune(Options{}, luckyLength); resumed.ID != first.ID || len(resumed.Trials) != 4 {
		t.Errorf("trials: %+v", resumed.Trials)
	}
}

func TestAnEarlierRunsBestIsTriedFirstAndADamagedJournalPassedOver(t *testing.T) {
	r := newRig(t)
	earlier := r.interrupt(Options{}, 4, ladderLength)
	earlier.Trials[3].Time.Median = 1e-9
	_, err := results.Save(filepath.Join(r.home, "results"), earlier)
	cltest.Check(t, err)
	if got, want := r.interrupt(Options{Seed: 1}, 2, ladderLength).Trials[1], earlier.Trials[3]; got.Variant.String() != want.Variant.String() {
		t.Errorf("started with %v, want %v", got.Variant, want.Variant)
	}
	cltest.Check(t, os.WriteFile(filepath.Join(r.home, "results", "junk.jsonl"), []byte("junk\n"), 0o600))
	if warnings := r.tune(Options{}, luckyLength).End.Warnings; !strings.Contains(strings.Join(warnings, ""), "junk.jsonl") {
		t.Errorf("warnings: %q", warnings)
	}
}

func TestTwoShardsMergedCoverOneRun(t *testing.T) {
	lengths := []int{luckyLength, brokenLength, challengerLength}
	var homes []string
	problems := 0
	for _, shard := range []Shard{{1, 2}, {2, 2}} {
		r := newRig(t)
		homes, problems = append(homes, r.home), problems+len(r.tune(Options{Shard: shard}, lengths...).Outcomes)
	}
	r := newRig(t)
	input, err := merge.Read(homes)
	cltest.Check(t, err)
	_, err = input.Write("")
	cltest.Check(t, err)
	if problems != len(lengths) || slices.ContainsFunc(lengths, func(n int) bool { return r.entry(n).Seconds == 0 }) {
		t.Errorf("the shards tuned %d problems, or the merged profile lacks one", problems)
	}
	if all, err := r.try(t.Context(), Options{Shard: Shard{2, 2}}, r.target(luckyLength)); err != nil || len(all) != 0 {
		t.Errorf("an empty shard gave %v, %v", all, err)
	}
}

func TestTwoTunersTakeTurnsAndShareTheProfile(t *testing.T) {
	r := newRig(t)
	var both sync.WaitGroup
	var once sync.Once
	waiting := make(chan struct{})
	second := func() {
		_, err := Tune(context.Background(), Options{Progress: func(p Progress) {
			if strings.HasPrefix(p.Note, "waiting for another tuner") {
				close(waiting)
			} else if r.entry(luckyLength).Seconds == 0 {
				t.Error("the second tuner began before the first had finished")
			}
		}}, r.target(challengerLength))
		if err != nil {
			t.Error(err)
		}
	}
	r.tune(Options{Progress: func(Progress) {
		once.Do(func() {
			both.Go(second)
			<-waiting
		})
	}}, luckyLength)
	both.Wait()
	r.wantEntry(luckyLength, "lucky Second=1")
	r.wantEntry(challengerLength, "upstart Second=1")
}

func TestAHomeThatCannotBeWrittenIsRefusedAtOnce(t *testing.T) {
	for _, folder := range []string{"profiles", "results"} {
		r := newRig(t)
		// Permissions do not bind root, but a file in the folder's place does.
		cltest.Check(t, os.WriteFile(filepath.Join(r.home, folder), nil, 0o400))
		all, err := r.try(t.Context(), Options{}, r.target(luckyLength))
		wantError(t, err, filepath.Join(r.home, folder), "BLASTUNE_HOME")
		if len(all) > 0 {
			t.Error("a run began")
		}
	}
}

func TestAWinnerThatCannotBeSavedIsSavedOnResuming(t *testing.T) {
	r := newRig(t)
	folder := filepath.Join(r.home, "profiles")
	_, err := r.try(t.Context(), Options{Progress: func(Progress) {
		cltest.Check(t, os.RemoveAll(folder))
		cltest.Check(t, os.WriteFile(folder, nil, 0o400))
	}}, r.target(luckyLength))
	wantError(t, err, folder, "the trials are kept")
	cltest.Check(t, os.Remove(folder))
	if run := r.tune(Options{}, luckyLength); len(run.Trials) != 2 {
		t.Errorf("trials: %+v", run.Trials)
	}
	r.wantEntry(luckyLength, "lucky Second=1")
}

func TestAProfileThatCannotBeReadIsKept(t *testing.T) {
	r := newRig(t)
	path, err := profiles.UserPath(r.interrupt(Options{}, 1, luckyLength).Device.Identity)
	cltest.Check(t, err)
	for _, content := range []string{"{", `{"version": 99}`} {
		cltest.Check(t, os.WriteFile(path, []byte(content), 0o600))
		_, err := r.try(t.Context(), Options{Fresh: true}, r.target(luckyLength))
		wantError(t, err, path)
		if kept, _ := os.ReadFile(path); string(kept) != content {
			t.Errorf("%q became %q", content, kept)
		}
	}
}

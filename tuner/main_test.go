package tuner

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/profiles"
	"github.com/blastune/blastune/results"
)

// childTarget makes the test binary tune the target in it, and print the count of
// trials after each step.
const childTarget = "BLASTUNE_TEST_TARGET"

// ample is a budget that no test's small spaces use up, however busy the machine.
const ample = 10 * time.Minute

func TestMain(m *testing.M) {
	registerTestFamilies()
	WorkerMain()
	longestRound = 0.2
	if text := os.Getenv(childTarget); text != "" {
		os.Exit(tuneAsChild(text))
	}
	os.Exit(m.Run())
}

type order struct {
	Device, Length int
	// FileLimit, if set, is the size past which no file can grow once trials have begun.
	FileLimit uint64
}

func tuneAsChild(text string) int {
	var o order
	err := json.Unmarshal([]byte(text), &o)
	if err == nil {
		_, err = Tune(context.Background(), Options{Budget: ample, Strategy: "exhaustive", Progress: func(p Progress) {
			fmt.Println(p.Trials)
			if o.FileLimit > 0 && p.Trials > 0 {
				limitFiles(o.FileLimit)
			}
		}}, Target{Device: o.Device, Problems: []kernels.Problem{axpyOf(o.Length)}})
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return 0
}

// rig is PoCL's device with an empty home, and a device lock that no other test shares.
type rig struct {
	*testing.T
	device int
	home   string
	notes  []string
}

func newRig(t *testing.T) *rig {
	t.Helper()
	_, device := cltest.PoCL(t)
	return rigOn(t, device)
}

func rigOn(t *testing.T, device int) *rig {
	t.Helper()
	r := &rig{T: t, device: device, home: t.TempDir()}
	t.Setenv("TMPDIR", t.TempDir())
	t.Setenv("BLASTUNE_HOME", r.home)
	t.Setenv("BLASTUNE_PROFILE", "")
	return r
}

func (r *rig) target(lengths ...int) Target {
	target := Target{Device: r.device}
	for _, n := range lengths {
		target.Problems = append(target.Problems, axpyOf(n))
	}
	return target
}

func (r *rig) try(ctx context.Context, o Options, targets ...Target) ([]Result, error) {
	if o.Budget == 0 {
		o.Budget = ample
	}
	show := o.Progress
	o.Progress = func(p Progress) {
		if p.Note != "" {
			r.notes = append(r.notes, p.Note)
		}
		if show != nil {
			show(p)
		}
	}
	return Tune(ctx, o, targets...)
}

// tune finishes a run, and returns it as its journal has it.
func (r *rig) tune(o Options, lengths ...int) *results.Run {
	r.Helper()
	all, err := r.try(r.Context(), o, r.target(lengths...))
	cltest.Check(r, err)
	j, err := results.ReadFile(all[0].Journal)
	cltest.Check(r, err)
	if j.Runs[0].End == nil {
		r.Fatal("the run has no end")
	}
	return j.Runs[0]
}

// interrupt stops a run after some trials.
func (r *rig) interrupt(o Options, trials int, lengths ...int) *results.Run {
	r.Helper()
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	o.Progress = func(p Progress) {
		if p.Trials >= trials {
			cancel()
		}
	}
	all, err := r.try(ctx, o, r.target(lengths...))
	wantError(r, err, context.Canceled.Error())
	return all[0].Run
}

// entry is the profile's entry for a length, or the zero one.
func (r *rig) entry(length int) profiles.Entry {
	r.Helper()
	set, err := profiles.All()
	cltest.Check(r, err)
	if len(set.Warnings) > 0 {
		r.Fatal(set.Warnings)
	}
	for _, p := range set.Profiles {
		if e, ok := p.Find(profiles.Key{Problem: axpyOf(length)}); ok && p.Origin == profiles.FromUser {
			return e
		}
	}
	return profiles.Entry{}
}

func (r *rig) wantEntry(length int, variant string) {
	r.Helper()
	if got := r.entry(length).Variant.String(); got != variant {
		r.Errorf("the profile has %q for length %d, want %q", got, length, variant)
	}
}

func (r *rig) wantNote(part string) {
	r.Helper()
	if !strings.Contains(strings.Join(r.notes, "\n"), part) {
		r.Errorf("no note of %q in %q", part, r.notes)
	}
}

func wantError(tb testing.TB, err error, parts ...string) {
	tb.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			tb.Fatalf("got the error %v, want one with %q", err, part)
		}
	}
}

func wantNoRepeats(tb testing.TB, run *results.Run) {
	tb.Helper()
	seen := map[string]bool{}
	for _, trial := range run.Trials {
		key := fmt.Sprint(trial.Problem, trial.Variant, trial.Queue)
		if seen[key] {
			tb.Errorf("the trial %s was repeated", key)
		}
		seen[key] = true
	}
}

// kills is the number of times that a test kills something.
func kills(t *testing.T, usually int) int {
	t.Helper()
	n, err := strconv.Atoi(cmp.Or(os.Getenv("BLASTUNE_TEST_KILLS"), strconv.Itoa(usually)))
	cltest.Check(t, err)
	return n
}

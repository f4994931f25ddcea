package tuner

import (
	"bufio"
	"encoding/json"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/results"
)

func limitFiles(size uint64) {
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: size, Max: size}); err != nil {
		panic(err)
	}
}

func (r *rig) child(o order) *exec.Cmd {
	r.Helper()
	o.Device = r.device
	text, err := json.Marshal(o)
	cltest.Check(r, err)
	executable, err := os.Executable()
	cltest.Check(r, err)
	cmd := exec.CommandContext(r.Context(), executable)
	cmd.Env = append(os.Environ(), childTarget+"="+string(text))
	return cmd
}

// lastRun is nil before the first journal exists.
func (r *rig) lastRun() *results.Run {
	r.Helper()
	paths, err := results.List(filepath.Join(r.home, "results"))
	cltest.Check(r, err)
	if len(paths) == 0 {
		return nil
	}
	j, err := results.ReadFile(paths[len(paths)-1])
	cltest.Check(r, err)
	return j.Runs[0]
}

// kill ends a child a random while after some of its steps, and returns the most
// trials that it reported.
func (r *rig) kill(random *rand.Rand) (reported int) {
	r.Helper()
	cmd := r.child(order{Length: ladderLength})
	out, err := cmd.StdoutPipe()
	cltest.Check(r, err)
	cltest.Check(r, cmd.Start())
	steps, delay := random.IntN(7), time.Duration(random.IntN(100))*time.Millisecond
	for lines := bufio.NewScanner(out); ; steps-- {
		if steps == 0 {
			time.Sleep(delay)
			_ = cmd.Process.Kill() // it may have finished
		}
		if !lines.Scan() {
			break
		}
		reported, err = strconv.Atoi(lines.Text())
		cltest.Check(r, err)
	}
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() > 0 {
		r.Fatal(err)
	}
	return reported
}

// BLASTUNE_TEST_KILLS raises the number of kills.
func TestKillingLosesNoTrialAndLeavesNoWorker(t *testing.T) {
	r, random := newRig(t), rand.New(rand.NewPCG(1, 2))
	before := &results.Run{End: &results.End{}}
	for range kills(t, 10) {
		reported := r.kill(random)
		r.entry(ladderLength)
		run := r.lastRun()
		if run == nil {
			continue
		}
		if before.End == nil && (run.ID != before.ID || len(run.Trials) < len(before.Trials)) || len(run.Trials) < reported {
			t.Fatalf("run %s has %d trials; %d were reported, and run %s had %d", run.ID, len(run.Trials), reported, before.ID, len(before.Trials))
		}
		wantNoRepeats(t, run)
		before = run
	}
	if run := r.tune(Options{Strategy: "exhaustive"}, ladderLength); len(run.Trials) != 35 || before.End == nil && run.ID != before.ID {
		t.Errorf("the last run, %s, has %d trials", run.ID, len(run.Trials))
	}
	r.wantEntry(ladderLength, ladderSummit)
	cltest.WantNoProcessWith(t, "BLASTUNE_HOME="+r.home)
}

func TestAFullDiskEndsTheRunAndLosesNothing(t *testing.T) {
	r := newRig(t)
	r.tune(Options{}, luckyLength)
	output, err := r.child(order{Length: ladderLength, FileLimit: 2200}).CombinedOutput()
	if err == nil || !strings.Contains(string(output), "make room") {
		t.Fatalf("%v: %s", err, output)
	}
	r.wantEntry(luckyLength, "lucky Second=1")
	cut := r.lastRun()
	run := r.tune(Options{Strategy: "exhaustive"}, ladderLength)
	// The ladder has 35 variants, and the first run's entry is near enough to be tried too.
	if run.ID != cut.ID || len(cut.Trials) == 0 || len(cut.Trials) >= 35 || len(run.Trials) != 36 {
		t.Errorf("%d trials before the disk was full, %d after", len(cut.Trials), len(run.Trials))
	}
	cltest.WantNoProcessWith(t, "BLASTUNE_HOME="+r.home)
}

package worker

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/kernels"
)

func TestAWorkerEndsWithItsPipeEvenInAHungKernel(t *testing.T) {
	p := open(t, Options{}).worker.process
	p.send(request{Action: doTrial, Jobs: []Job{job(hangs)}})
	for running := false; !running; {
		m, err := p.receive(t.Context(), stage{Limit: time.Minute})
		cltest.Check(t, err)
		running = m.Stage != nil && m.Stage.Doing == screening
	}
	if _, err := p.receive(t.Context(), stage{Limit: 300 * time.Millisecond}); err == nil || !p.alive() {
		t.Fatalf("the kernel does not hang: %v", err)
	}
	cltest.Check(t, p.requests.Close())
	if !cltest.Eventually(func() bool { return !p.alive() }) {
		t.Error("the worker lives on")
	}
}

func TestOpenNamesWhatIsWrong(t *testing.T) {
	self, err := os.Executable()
	cltest.Check(t, err)
	for _, test := range []struct {
		variable string
		options  Options
		want     string
	}{
		{"", Options{Device: 99}, "no such OpenCL device"},
		{"", Options{Queues: -1}, "ask for 1 to 64"},
		{"", Options{Worker: filepath.Join(t.TempDir(), "missing")}, "starting the worker"},
		{asOtherVersion, Options{}, "use the same version"},
		{workerVariable, Options{}, "a worker cannot start workers"},
		{asForgetful, Options{Worker: self}, "is no worker"},
	} {
		t.Run(test.want, func(t *testing.T) {
			if test.variable != "" {
				t.Setenv(test.variable, "1")
			}
			if _, err := Open(t.Context(), test.options); err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v", err)
			}
		})
	}
	forgetful := exec.Command(self)
	forgetful.Env = append(os.Environ(), asForgetful+"=1")
	if output, _ := forgetful.Output(); !strings.Contains(string(output), "call tuner.WorkerMain first in main") {
		t.Errorf("a program that forgets WorkerMain: %s", output)
	}
}

func TestTheChooserServesSubProblemsAndMayChange(t *testing.T) {
	choice := job(right).Variant
	s := open(t, Options{Choose: func(kernels.Device, kernels.Problem) []kernels.Variant { return []kernels.Variant{choice} }})
	if r := expect(t, OK)(s.Trial(t.Context(), Job{Problem: axpy(large)})); r.Variant.String() != choice.String() {
		t.Errorf("a job without a variant ran %s", r.Variant)
	}
	expect(t, OK)(s.Trial(t.Context(), job(viaAxpy)))
	choice = job(wrong).Variant
	expect(t, Wrong)(s.Trial(t.Context(), job(viaAxpy)))
}

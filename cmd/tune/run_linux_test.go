package main

import (
	"bufio"
	"io"
	"strings"
	"syscall"
	"testing"

	"github.com/blastune/blastune/internal/cltest"
)

func TestCtrlCKeepsTrialsAndTheProfileAndLeavesNoWorker(t *testing.T) {
	marker := "BLASTUNE_HOME=" + tuningHome(t)
	tune(t, "run", "--op", "axpy", "--shape", "4096", "--budget", "1ms").want(t, exitDone, "profile: ")
	// interrupt signals the whole group, as a terminal does, at the first line of progress.
	interrupt := func() reply {
		cmd := tuneProcess(t, "run", "--op", "axpy", "--shape", "8192", "--budget", "1h", "--whole-budget")
		var stdout strings.Builder
		cmd.Stdout, cmd.SysProcAttr = &stdout, &syscall.SysProcAttr{Setpgid: true}
		stderr, err := cmd.StderrPipe()
		cltest.Check(t, err)
		cltest.Check(t, cmd.Start())
		log := bufio.NewReader(stderr)
		first, err := log.ReadString('\n')
		if cltest.Check(t, err); cltest.ProcessesWith(t, marker) < 2 {
			t.Error("no worker is seen while the run is under way")
		}
		cltest.Check(t, syscall.Kill(-cmd.Process.Pid, syscall.SIGINT))
		rest, err := io.ReadAll(log)
		cltest.Check(t, err)
		_ = cmd.Wait() // the status is in the reply
		return reply{cmd.ProcessState.ExitCode(), stdout.String(), first + string(rest)}
	}
	interrupt().want(t, exitFailed, `(?s)[1-9]\d* trials in [^;]*\njournal: .*interrupted; finished trials are kept`)
	interrupt().want(t, exitFailed, `resuming an interrupted run after [1-9]`)
	cltest.WantNoProcessWith(t, marker)
	tune(t, "run", "--op", "axpy", "--shape", "4096", "--budget", "1ms").want(t, exitDone, "profile: ")
}

package progress

import (
	"strings"
	"testing"
	"time"

	"github.com/blastune/blastune/tuner"
)

func TestALogGetsFewPlainLines(t *testing.T) {
	var out strings.Builder
	d := New(&out)
	for trials := 1; trials <= 3; trials++ {
		d.Show(tuner.Progress{Trials: trials, Problems: 1, Settled: trials / 3, Left: time.Minute})
	}
	d.Show(tuner.Progress{Note: "a\x1b[2Jb"})
	d.Close()
	if want := "device 0: 1m0s left, 0/1 done, 1 trials\ndevice 0: 1m0s left, 1/1 done, 3 trials\ndevice 0: a [2Jb\n"; out.String() != want {
		t.Errorf("got %q", out.String())
	}
}

func TestATerminalGetsOneLineThatFitsAndIsWiped(t *testing.T) {
	var out strings.Builder
	d := New(&out)
	d.width = func() int { return 21 }
	d.Show(tuner.Progress{Problems: 2, Left: time.Minute})
	d.Close()
	if want := "\rdevice 0: 1m0s left,\r\r" + strings.Repeat(" ", 20) + "\r"; out.String() != want {
		t.Errorf("got %q", out.String())
	}
}

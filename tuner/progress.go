package tuner

import (
	"fmt"
	"time"

	"github.com/blastune/blastune/kernels"
)

// Progress is the state of one device's run.
type Progress struct {
	// Device is the device's number.
	Device int
	// Problem is the one last worked on, if any.
	Problem kernels.Problem
	// Gain is how many times faster than the default its best variant seems so far, or 0.
	Gain float64
	// Trials counts the finished trials.
	Trials int
	// Settled of the run's Problems have had their final round.
	Settled, Problems int
	// Left is the rest of the device's budget. The run may stop earlier.
	Left time.Duration
	// Note, if set, is news for the user, such as that a run is being resumed.
	Note string
}

func (r *run) progress() Progress {
	p := Progress{Device: r.device.Index, Problems: len(r.tasks), Left: r.budget}
	if r.journal != nil {
		p.Trials, p.Settled, p.Left = len(r.journal.Run().Trials), len(r.journal.Run().Outcomes), max(r.left(), 0)
	}
	return p
}

func (r *run) report(t *task) {
	p := r.progress()
	p.Problem = t.key.Problem
	if standard := t.standard(); standard.ok() {
		p.Gain = standard.seconds() / t.best().seconds()
	}
	r.Progress(p)
}

func (r *run) note(format string, args ...any) {
	p := r.progress()
	p.Note = fmt.Sprintf(format, args...)
	r.Progress(p)
}

package tuner

import (
	"fmt"
	"slices"
	"time"

	"github.com/blastune/blastune/kernels"
)

// Progress is the state of one device's run.
type Progress struct {
	// Device is the device's number.
	Device int
	// Problem is the one last worked on, if any.
	Problem kernels.Problem
	// Gain is how many times faster than the default its best variant is, or 0.
	Gain float64
	// Provisional is set while Gain comes from the search, in which the fastest of many
	// variants is often only lucky. A problem's last report has its final gain.
	Provisional bool
	// Trials counts the finished timings of a variant at a shape.
	Trials int
	// Settled of the run's Problems have had their final round.
	Settled, Problems int
	// Left is the rest of the device's budget. The run may stop earlier.
	Left time.Duration
	// Note, if set, is news for the user, such as that a run is being resumed.
	Note string
}

func (r *run) progress() Progress {
	p := Progress{Device: r.device.Index, Problems: len(r.named), Left: r.budget}
	if r.journal != nil {
		p.Trials, p.Settled, p.Left = len(r.journal.Run().Trials)+r.trainingTimings, len(r.journal.Run().Outcomes), max(r.left(), 0)
	}
	return p
}

// report tells of a step of the search, by the heaviest open shape of the group that made it.
func (r *run) report(g *group) {
	p := r.progress()
	if i := slices.IndexFunc(g.shapes, func(s *shape) bool { return !s.settled && !s.training }); i >= 0 {
		s := g.shapes[i]
		p.Problem = s.key.Problem
		if s.defaultTrial.timed() {
			p.Gain, p.Provisional = s.defaultTrial.seconds/min(s.timeToBeat(), s.defaultTrial.seconds), true
		}
	}
	r.Progress(p)
}

func (r *run) warn(format string, args ...any) {
	r.warnings = append(r.warnings, fmt.Sprintf(format, args...))
}

func (r *run) notify(format string, args ...any) {
	p := r.progress()
	p.Note = fmt.Sprintf(format, args...)
	r.Progress(p)
}

package results

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"
)

const (
	formatName = "blastune-journal"
	// Version is the version of the journal format that this package writes.
	Version = 1
)

// Record is one line of a journal after its header: a [Space], [Trial],
// [Sweep], [Control], [Outcome], [Selector], [Retraction], [End] or [Limits].
type Record interface{ line() line }

// line has one of its pointers set. A reader skips kinds that it does not know.
type line struct {
	Format     string      `json:"format,omitempty"`
	Version    int         `json:"version,omitempty"`
	Run        *Header     `json:"run,omitempty"`
	Space      *Space      `json:"space,omitempty"`
	Trial      *Trial      `json:"trial,omitempty"`
	Control    *Control    `json:"control,omitempty"`
	Outcome    *Outcome    `json:"outcome,omitempty"`
	Sweep      *Sweep      `json:"sweep,omitempty"`
	Selector   *Selector   `json:"selector,omitempty"`
	Retraction *Retraction `json:"retraction,omitempty"`
	End        *End        `json:"end,omitempty"`
	Limits     *Limits     `json:"limits,omitempty"`
}

func (h Header) firstLine() line { return line{Format: formatName, Version: Version, Run: &h} }
func (s Space) line() line       { return line{Space: &s} }
func (t Trial) line() line       { return line{Trial: &t} }
func (c Control) line() line     { return line{Control: &c} }
func (o Outcome) line() line     { return line{Outcome: &o} }
func (s Sweep) line() line       { return line{Sweep: &s} }
func (s Selector) line() line    { return line{Selector: &s} }
func (r Retraction) line() line  { return line{Retraction: &r} }
func (e End) line() line         { return line{End: &e} }

// encode refuses a line that could not be read back.
func (l line) encode() ([]byte, error) {
	data, err := json.Marshal(l)
	if err == nil && len(data) >= maxLine {
		err = errLongLine
	} else if err == nil && crowded(data) {
		err = errCrowdedLine
	}
	return append(data, '\n'), err
}

// maxObjects keeps a line of empty objects from decoding to a hundred times its size.
const maxObjects = 1 << 17

func crowded(text []byte) bool { return bytes.Count(text, []byte("{")) > maxObjects }

var (
	errLongLine    = fmt.Errorf("a record is longer than the limit of %d MiB", maxLine>>20)
	errCrowdedLine = fmt.Errorf("a record holds more objects than the limit of %d", maxObjects)
)

// ErrNotJournal marks a file that is empty or of another format.
var ErrNotJournal = errors.New("not a Blastune journal")

func (r *Run) add(l line) {
	l.upgrade()
	switch {
	case l.Space != nil:
		r.Spaces = append(r.Spaces, *l.Space)
	case l.Trial != nil:
		r.Trials = append(r.Trials, *l.Trial)
	case l.Control != nil:
		r.Controls = append(r.Controls, *l.Control)
	case l.Outcome != nil:
		r.Outcomes = append(r.Outcomes, *l.Outcome)
	case l.Sweep != nil:
		r.Sweeps = append(r.Sweeps, *l.Sweep)
	case l.Selector != nil:
		r.Selectors = append(r.Selectors, *l.Selector)
	case l.Retraction != nil:
		r.Outcomes = slices.DeleteFunc(r.Outcomes, func(o Outcome) bool { return o.Problem == l.Retraction.Problem })
		r.Selectors = slices.DeleteFunc(r.Selectors, func(s Selector) bool { return s.Problem == l.Retraction.Problem })
	case l.End != nil:
		r.End = l.End
	case l.Limits != nil:
		r.Limits = *l.Limits
	}
}

func (r *Run) lines() iter.Seq[line] {
	return func(yield func(line) bool) {
		if yield(r.firstLine()) && (r.Limits == Limits{} || yield(r.Limits.line())) && yieldAll(r.Spaces, yield) && yieldAll(r.Trials, yield) &&
			yieldAll(r.Sweeps, yield) && yieldAll(r.Controls, yield) && yieldAll(r.Outcomes, yield) && yieldAll(r.Selectors, yield) && r.End != nil {
			yield(r.End.line())
		}
	}
}

func yieldAll[R Record](records []R, yield func(line) bool) bool {
	for _, r := range records {
		if !yield(r.line()) {
			return false
		}
	}
	return true
}

package progress

import (
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/blastune/blastune/internal/text/table"
	"github.com/blastune/blastune/tuner"
)

// plainInterval is the time between lines in a log.
const plainInterval = 5 * time.Second

// Display writes progress. It uses no colour and no escape sequences.
type Display struct {
	out io.Writer
	// width gives the terminal's columns. It is nil if out is no terminal.
	width func() int

	mu      sync.Mutex
	devices map[int]state
	drawn   int
	timer   *time.Timer
}

type state struct {
	tuner.Progress
	at, logged time.Time
}

// New returns a display that writes to out until it is closed.
func New(out io.Writer) *Display {
	d := &Display{out: out, devices: map[int]state{}}
	if f, ok := out.(*os.File); ok && term.IsTerminal(int(f.Fd())) {
		d.width = func() int {
			if columns, _, err := term.GetSize(int(f.Fd())); err == nil && columns > 1 {
				return columns
			}
			return 80
		}
	}
	return d
}

// Show takes a device's latest progress.
func (d *Display) Show(p tuner.Progress) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if p.Note != "" {
		d.draw("")
		fmt.Fprintf(d.out, "device %d: %s\n", p.Device, table.Plain(p.Note))
		return
	}
	s := state{p, time.Now(), d.devices[p.Device].logged}
	done := p.Settled == p.Problems
	if d.width == nil && (time.Since(s.logged) >= plainInterval || done) {
		fmt.Fprintln(d.out, s.line())
		s.logged = s.at
	}
	if d.devices[p.Device] = s; done {
		delete(d.devices, p.Device)
	}
	d.redraw()
}

// Close leaves the terminal's line empty.
func (d *Display) Close() {
	d.mu.Lock()
	defer d.mu.Unlock()
	clear(d.devices)
	d.redraw()
}

// redraw keeps the time left running down between reports.
func (d *Display) redraw() {
	if d.width == nil {
		return
	}
	var parts []string
	for _, device := range slices.Sorted(maps.Keys(d.devices)) {
		s := d.devices[device]
		if len(d.devices) > 1 {
			parts = append(parts, s.brief())
		} else {
			parts = append(parts, s.line())
		}
	}
	d.draw(strings.Join(parts, " | "))
	if d.timer != nil {
		d.timer.Stop()
	}
	if len(parts) > 0 {
		d.timer = time.AfterFunc(time.Second, func() {
			d.mu.Lock()
			defer d.mu.Unlock()
			d.redraw()
		})
	}
}

func (d *Display) draw(line string) {
	if d.width == nil || line == "" && d.drawn == 0 {
		return
	}
	text := []rune(line)
	text = text[:min(len(text), d.width()-1)]
	fmt.Fprintf(d.out, "\r%-*s\r", min(d.drawn, d.width()-1), string(text))
	d.drawn = len(text)
}

func (s state) brief() string {
	left := max(s.Left-time.Since(s.at), 0).Round(time.Second)
	return fmt.Sprintf("device %d: %s left, %d/%d done", s.Device, left, s.Settled, s.Problems)
}

func (s state) line() string {
	line := fmt.Sprintf("%s, %d trials", s.brief(), s.Trials)
	if s.Problem.Op != "" {
		line += "; " + table.Plain(s.Problem.String())
	}
	if s.Gain > 0 {
		line += fmt.Sprintf(" at %.2f×", s.Gain)
	}
	if s.Provisional {
		line += " (provisional)"
	}
	return line
}

package verify

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/blastune/blastune/internal/text/table"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/measure"
	"github.com/blastune/blastune/profiles"
)

const (
	// Skipped entries are not used by applications, so they are no failure.
	Skipped measure.Status = "skipped"
	// Unchecked items could not be run, as when the device's memory is taken.
	Unchecked measure.Status = "unchecked"
)

// asCalled names the items that leave the choice of a variant to the engine.
const asCalled = "as called"

// Item is the outcome of checking a problem as an application would call it, or
// one profile entry.
type Item struct {
	Device int `json:"device"`
	kernels.Problem
	// Variant is the one that ran at the problem's own shape.
	Variant kernels.Variant `json:"variant,omitzero"`
	// Origin and Profile name an entry's profile.
	Origin        profiles.Origin `json:"origin,omitempty"`
	Profile       string          `json:"profile,omitempty"`
	Status        measure.Status  `json:"status"`
	Message       string          `json:"message,omitempty"`
	Cases         int             `json:"cases"`
	RelativeError float64         `json:"relative_error"`

	took time.Duration
}

func (i Item) failed() bool { return i.Status != measure.OK && i.Status != Skipped }

// Err reports whether any item failed, and what to do about it.
func Err(items []Item) error {
	failures, remedy := 0, ""
	for _, item := range items {
		if !item.failed() {
			continue
		}
		failures++
		switch {
		case item.Status == measure.TimedOut:
		case item.Origin != "":
			remedy = "tune the failed entries again with \"tune run --fresh\", or remove them from their profile"
		case remedy == "":
			remedy = "report it, with the file of \"tune doctor --bundle FILE\""
		}
	}
	if failures == 0 {
		return nil
	}
	remedy = cmp.Or(remedy, "they ran out of time: try again when the machine is idle, or with a larger --timeout")
	return fmt.Errorf("%d of %d checks failed; %s", failures, len(items), remedy)
}

// Write prints a table of the items, the causes of those that did not pass, and a total.
func Write(w io.Writer, items []Item) error {
	rows := [][]string{{"device", "problem", "checked", "family", "cases", "error", "result"}}
	var notes [][]string
	passed, cases := 0, 0
	for _, i := range items {
		what := asCalled
		if i.Origin != "" {
			what = string(i.Origin) + " entry"
		}
		rows = append(rows, []string{
			strconv.Itoa(i.Device), i.String(), what, cmp.Or(i.Variant.Family, "-"),
			strconv.Itoa(i.Cases), fmt.Sprintf("%.1e", i.RelativeError), string(i.Status),
		})
		if cases += i.Cases; i.Status == measure.OK {
			passed++
		} else {
			notes = append(notes, []string{fmt.Sprintf("%s, %s: %s", i.Problem, cmp.Or(i.Profile, asCalled), i.Message)})
		}
	}
	if err := table.Write(w, rows); err != nil {
		return err
	}
	total := fmt.Sprintf("%d of %d checks passed, in %d cases.", passed, len(items), cases)
	return table.Write(w, append(append([][]string{nil}, notes...), []string{total}))
}

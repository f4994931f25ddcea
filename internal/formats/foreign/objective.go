package foreign

import (
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
)

// Blastune ranks variants by time. A file that was tuned for something else is refused,
// since its fastest variant would pass for its optimum.

// timeUnits holds the seconds in each unit. "miliseconds" is how Kernel Tuner spells it.
var timeUnits = map[string]float64{
	"s": 1, "sec": 1, "second": 1, "seconds": 1,
	"ms": millisecond, "msec": millisecond, "millisecond": millisecond, "milliseconds": millisecond, "miliseconds": millisecond,
	"us": 1e-6, "µs": 1e-6, "μs": 1e-6, "usec": 1e-6, "microsecond": 1e-6, "microseconds": 1e-6,
	"ns": 1e-9, "nsec": 1e-9, "nanosecond": 1e-9, "nanoseconds": 1e-9,
}

// parseUnit gives the seconds in a unit of time, or 0 for an empty name.
func parseUnit(name string) (float64, error) {
	key := strings.ToLower(strings.TrimSpace(name))
	if key != "" && timeUnits[key] == 0 {
		return 0, fmt.Errorf("the unit of time %q is unknown: use seconds, milliseconds, microseconds or nanoseconds", name)
	}
	return timeUnits[key], nil
}

var (
	runTimeName = regexp.MustCompile(`(?i)^\s*(total|kernel|run|execution)?[ _]?(time|duration)s?\s*$`)
	rateName    = regexp.MustCompile(`(?i)flop|/s\b|bandwidth|throughput`)
)

// objectiveNames reads one name or a list of them.
func objectiveNames(raw json.RawMessage) (names []string) {
	if json.Unmarshal(raw, &names) != nil {
		return []string{text(raw)}
	}
	return names
}

// noteObjectives records those of the names that are not the run time.
func (d *document) noteObjectives(names []string) {
	const most = 8
	for _, name := range names {
		if name != "" && !runTimeName.MatchString(name) && !slices.Contains(d.objectives, name) && len(d.objectives) < most {
			d.objectives = append(d.objectives, name)
		}
	}
}

// checkObjectives accepts one objective besides time: a rate such as GFLOP/s, whose
// values show that it is a fixed amount of work over the time. It has the same optimum.
func (d *document) checkObjectives() error {
	if len(d.objectives) == 0 || len(d.objectives) == 1 && rateName.MatchString(d.objectives[0]) && d.workIsFixed() {
		return nil
	}
	key := `"objective": "time"`
	if d.format == t4 {
		key = `"objectives": ["time"]`
	}
	return fmt.Errorf(`it was tuned for the objective "%s", and Blastune ranks by time alone: to read its times all the same, write %s in the file`,
		strings.Join(d.objectives, `" and "`), key)
}

func (d *document) workIsFixed() bool {
	const rounding = 0.01
	var first float64
	for _, t := range d.trials {
		if !t.timed() {
			continue
		}
		work := t.score * t.time
		if first == 0 {
			first = work
		}
		if work <= 0 || math.Abs(work/first-1) > rounding {
			return false
		}
	}
	return true
}

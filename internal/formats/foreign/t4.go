package foreign

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"
)

// measurement is one of a T4 result's figures.
type measurement struct {
	Name  string          `json:"name"`
	Value json.RawMessage `json:"value"`
	Unit  json.RawMessage `json:"unit"`
}

func (r *result) measurement(name string) (measurement, bool) {
	i := slices.IndexFunc(r.Measurements, func(m measurement) bool { return strings.EqualFold(strings.TrimSpace(m.Name), strings.TrimSpace(name)) })
	if i < 0 {
		return measurement{}, false
	}
	return r.Measurements[i], true
}

// runTime finds the measurement of the run time. A file may hold several times, so it
// prefers the objective, then one that is named like a run time, then one in a unit of
// time that repeats the samples.
func (r *result) runTime(objectives []string, samples []float64) (measurement, bool) {
	for _, name := range append(slices.Clone(objectives), "time") {
		if m, ok := r.measurement(name); ok && m.isTime() {
			return m, true
		}
	}
	i := slices.IndexFunc(r.Measurements, func(m measurement) bool { return runTimeName.MatchString(m.Name) })
	if i < 0 {
		i = slices.IndexFunc(r.Measurements, func(m measurement) bool {
			value, _ := number(text(m.Value))
			return m.isTime() && len(samples) > 0 && slices.Min(samples) <= value && value <= slices.Max(samples)
		})
	}
	if i < 0 {
		return measurement{}, false
	}
	return r.Measurements[i], true
}

func (m measurement) isTime() bool {
	unit, _ := parseUnit(text(m.Unit))
	return unit > 0 || runTimeName.MatchString(m.Name)
}

func (d *document) t4Trial(r *result) (t trial, err error) {
	t.samples = numbers(r.Times["runtimes"])
	// The schema and real files spell it differently.
	t.compile, _ = number(cmp.Or(text(r.Times["compilation"]), text(r.Times["compilation_time"])))
	if len(t.samples) > 0 {
		t.time = stat.Mean(t.samples, nil)
	}
	var objectives []string
	if r.Objectives != nil {
		objectives = objectiveNames(r.Objectives)
	}
	timed, hasTime := r.runTime(objectives, t.samples)
	d.noteObjectives(slices.DeleteFunc(objectives, func(name string) bool { return hasTime && name == timed.Name }))
	if len(d.objectives) > 0 {
		m, _ := r.measurement(d.objectives[0])
		t.score, _ = number(text(m.Value))
	}
	if hasTime {
		t.setTime(timed.Value)
		if t.unit, err = parseUnit(text(timed.Unit)); err != nil {
			return t, fmt.Errorf("trial %d, measurement %q: %w", len(d.trials)+1, timed.Name, err)
		}
	}
	// Real files set correctness carelessly, so it counts only on its own.
	correctness := text(r.Correctness)
	if correct, given := number(correctness); r.Invalidity == "" && (given && correct == 0 || correctness == "false") {
		t.failure = "correctness"
	}
	if verdict := strings.TrimSpace(r.Invalidity); verdict != "" && !strings.EqualFold(verdict, "correct") {
		t.failure = r.Invalidity
	}
	return t, nil
}

func (d *document) finishT4() error {
	// Decoding into a struct takes the keys in any letter case.
	var metadata struct {
		Device, Kernel, TimeUnit json.RawMessage
		Unit                     json.RawMessage `json:"time_unit"`
		Size                     json.RawMessage `json:"problem_size"`
	}
	_ = json.Unmarshal(d.header["metadata"], &metadata) // it is optional
	d.device, d.kernel, d.size = text(metadata.Device), text(metadata.Kernel), problemSize(metadata.Size)
	unit, err := parseUnit(cmp.Or(text(metadata.TimeUnit), text(metadata.Unit)))
	d.unit = cmp.Or(unit, d.unitOfRuntimes(), millisecond)
	return err
}

// unitOfRuntimes is for a file that states no unit for "times". It is that of a
// measurement whose value lies near its runtimes, or 0 if there is none.
func (d *document) unitOfRuntimes() float64 {
	for _, t := range d.trials {
		if t.timed() && t.unit > 0 && liesNear(t.time, t.samples) {
			return t.unit
		}
	}
	return 0
}

// liesNear tells whether a time and its samples are in one unit. Units differ by at least 1000.
func liesNear(time float64, samples []float64) bool {
	const factor = 30
	return len(samples) > 0 && slices.Min(samples) < factor*time && time < factor*slices.Max(samples)
}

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

// runTime finds the measurement of the run time: the objective's if that is one, since a
// file may hold several, or else the one named "time", or else any that is named like it.
func (r *result) runTime(objectives []string) (measurement, bool) {
	names := append(slices.Clone(objectives), "time")
	for _, m := range r.Measurements {
		names = append(names, m.Name)
	}
	for _, name := range names {
		if runTimeName.MatchString(name) {
			if m, ok := r.measurement(name); ok {
				return m, true
			}
		}
	}
	return measurement{}, false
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
	if d.noteObjectives(objectives); len(d.objectives) > 0 {
		m, _ := r.measurement(d.objectives[0])
		t.score, _ = number(text(m.Value))
	}
	if m, ok := r.runTime(objectives); ok {
		t.setTime(m.Value)
		if t.unit, err = parseUnit(text(m.Unit)); err != nil {
			return t, fmt.Errorf("trial %d, measurement %q: %w", len(d.trials)+1, m.Name, err)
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

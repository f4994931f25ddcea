package foreign

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/blastune/blastune/kernels"
)

// result is an element of "results", a key that T4 and CLBlast both use.
type result struct {
	// T4.
	Timestamp     json.RawMessage `json:"timestamp"`
	Configuration object          `json:"configuration"`
	Times         object          `json:"times"`
	Invalidity    string          `json:"invalidity"`
	Measurements  []struct {
		Name  string          `json:"name"`
		Value json.RawMessage `json:"value"`
	} `json:"measurements"`
	Correctness json.RawMessage `json:"correctness"`

	// CLBlast.
	Parameters object          `json:"parameters"`
	Kernel     string          `json:"kernel"`
	Time       json.RawMessage `json:"time"`
}

func (d *document) readResults() error {
	if err := d.open("results", '['); err != nil {
		return err
	}
	for d.dec.More() {
		var r result
		if err := d.dec.Decode(&r); err != nil {
			return d.badTrial(err)
		}
		if err := d.addResult(&r); err != nil {
			return err
		}
	}
	_, err := d.dec.Token()
	if err == nil && d.format == "" {
		return errors.New(`its "results" hold no trials: let the tuner run longer`)
	}
	return err
}

func (d *document) addResult(r *result) error {
	n := len(d.trials) + 1
	var t trial
	var values object
	switch {
	case r.Configuration != nil && d.format != clblast:
		d.format, t, values = t4, r.t4Trial(), r.Configuration
		d.started = cmp.Or(d.started, text(r.Timestamp))
	case r.Parameters != nil && d.format != t4:
		d.format, d.kernel, values = clblast, cmp.Or(d.kernel, r.Kernel), r.Parameters
		t.setTime(r.Time)
	case n == 1:
		return fmt.Errorf(`%w: its first result has no "configuration" or "parameters"`, errUnknownFormat)
	default:
		return fmt.Errorf("trial %d has no parameter values", n)
	}
	if n > 1 && len(values) > len(d.table.columns) {
		return fmt.Errorf("trial %d has more parameters than trial 1: keep one kernel in a file", n)
	}
	return d.add(t, values)
}

func (r *result) t4Trial() trial {
	t := trial{samples: numbers(r.Times["runtimes"])}
	// The schema and real files spell it differently.
	t.compile, _ = number(cmp.Or(text(r.Times["compilation"]), text(r.Times["compilation_time"])))
	for _, s := range t.samples {
		t.time += s / float64(len(t.samples))
	}
	for _, m := range r.Measurements {
		if strings.EqualFold(strings.TrimSpace(m.Name), "time") {
			t.setTime(m.Value)
		}
	}
	// Real files set correctness carelessly, so it counts only on its own.
	if correct, given := number(text(r.Correctness)); r.Invalidity == "" && given && correct == 0 {
		t.failure = "correctness"
	}
	if verdict := strings.TrimSpace(r.Invalidity); verdict != "" && !strings.EqualFold(verdict, "correct") {
		t.failure = r.Invalidity
	}
	return t
}

func (d *document) finishT4() error {
	var metadata object
	_ = json.Unmarshal(d.header["metadata"], &metadata) // it is optional
	d.device, d.kernel = text(metadata["device"]), text(metadata["kernel"])
	d.size = problemSize(metadata["problem_size"])
	switch unit := text(metadata["timeunit"]); strings.ToLower(strings.TrimSpace(unit)) {
	case "seconds", "s":
		d.unit = 1
	case "", "milliseconds", "miliseconds", "ms": // as Kernel Tuner writes it
		d.unit = millisecond
	case "microseconds", "us":
		d.unit = 1e-6
	case "nanoseconds", "ns":
		d.unit = 1e-9
	default:
		return fmt.Errorf("timeunit %q is unknown: use seconds, milliseconds, microseconds or nanoseconds", unit)
	}
	return nil
}

var clblastPrecisions = map[string]kernels.Precision{
	"16": kernels.F16, "32": kernels.F32, "64": kernels.F64, "3232": kernels.C64, "6464": kernels.C128,
}

func (d *document) finishCLBlast() {
	d.device = cmp.Or(text(d.header["device"]), text(d.header["clblast_device_name"]))
	d.precision = clblastPrecisions[text(d.header["precision"])]
	for _, key := range []string{"arg_m", "arg_n", "arg_k"} {
		if n, ok := integer(text(d.header[key])); ok {
			d.size = append(d.size, n)
		}
	}
}

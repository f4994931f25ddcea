package foreign

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
)

// result is an element of "results", a key that T4 and CLBlast both use.
type result struct {
	// T4.
	Configuration object `json:"configuration"`
	Times         object `json:"times"`
	Invalidity    string `json:"invalidity"`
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
	return err
}

func (d *document) addResult(r *result) error {
	n := len(d.run.Trials) + 1
	var t Trial
	var values object
	switch {
	case r.Configuration != nil && d.run.Format != CLBlast:
		d.run.Format, t, values = T4, r.t4Trial(), r.Configuration
	case r.Parameters != nil && d.run.Format != T4:
		d.run.Format, d.run.Kernel, values = CLBlast, cmp.Or(d.run.Kernel, r.Kernel), r.Parameters
		t.setTime(r.Time)
	case n == 1:
		return fmt.Errorf(`%w: its first result has no "configuration" or "parameters"`, ErrUnknownFormat)
	default:
		return fmt.Errorf("trial %d has no parameter values", n)
	}
	if n > 1 && len(values) > len(d.table.columns) {
		return fmt.Errorf("trial %d has more parameters than trial 1: keep one kernel in a file", n)
	}
	return d.add(t, values)
}

func (r *result) t4Trial() Trial {
	t := Trial{Samples: numbers(r.Times["runtimes"])}
	// The schema and real files spell it differently.
	t.CompileSeconds, _ = number(cmp.Or(text(r.Times["compilation"]), text(r.Times["compilation_time"])))
	for _, s := range t.Samples {
		t.Seconds += s / float64(len(t.Samples))
	}
	for _, m := range r.Measurements {
		if strings.EqualFold(m.Name, "time") {
			t.setTime(m.Value)
		}
	}
	// Real files set correctness carelessly, so it counts only on its own.
	if correct, given := number(text(r.Correctness)); r.Invalidity == "" && given && correct == 0 {
		t.Failure = "correctness"
	}
	if r.Invalidity != "" && r.Invalidity != "correct" {
		t.Failure = r.Invalidity
	}
	return t
}

// finishT4 returns the file's unit of time, in seconds.
func (d *document) finishT4() (float64, error) {
	var metadata object
	_ = json.Unmarshal(d.header["metadata"], &metadata) // it is optional
	d.run.Device, d.run.Kernel = text(metadata["device"]), text(metadata["kernel"])
	switch unit := text(metadata["timeunit"]); strings.ToLower(strings.TrimSpace(unit)) {
	case "seconds", "s":
		return 1, nil
	case "", "milliseconds", "miliseconds", "ms": //nolint:misspell // as Kernel Tuner writes it
		return millisecond, nil
	case "microseconds", "us":
		return 1e-6, nil
	case "nanoseconds", "ns":
		return 1e-9, nil
	default:
		return 0, fmt.Errorf("timeunit %q is unknown: use seconds, milliseconds, microseconds or nanoseconds", unit)
	}
}

func (d *document) finishCLBlast() {
	d.run.Device = cmp.Or(text(d.header["device"]), text(d.header["clblast_device_name"]))
	d.run.Precision = text(d.header["precision"])
	for _, key := range []string{"arg_m", "arg_n", "arg_k"} {
		if n, ok := integer(text(d.header[key])); ok {
			d.run.ProblemSize = append(d.run.ProblemSize, n)
		}
	}
}

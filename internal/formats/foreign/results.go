package foreign

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/blastune/blastune/kernels"
)

// result is an element of "results", a key that T4 and CLBlast both use.
type result struct {
	// T4.
	Timestamp     json.RawMessage `json:"timestamp"`
	Configuration object          `json:"configuration"`
	Times         object          `json:"times"`
	Invalidity    string          `json:"invalidity"`
	Objectives    json.RawMessage `json:"objectives"`
	Measurements  []measurement   `json:"measurements"`
	Correctness   json.RawMessage `json:"correctness"`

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
		var err error
		if t, err = d.t4Trial(r); err != nil {
			return err
		}
		d.format, values = t4, r.Configuration
		d.started = cmp.Or(d.started, text(r.Timestamp))
	case r.Parameters != nil && d.format != t4:
		d.format, d.kernel, values = clblast, cmp.Or(d.kernel, r.Kernel), r.Parameters
		if r.Kernel != d.kernel && r.Kernel != "" {
			return fmt.Errorf("trial %d is of the kernel %q, and trial 1 of %q: keep one kernel in a file", n, r.Kernel, d.kernel)
		}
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

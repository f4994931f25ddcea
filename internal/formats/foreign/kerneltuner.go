package foreign

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

const namesKey = "tune_params_keys"

func (d *document) readCache() error {
	if err := d.open("cache", '{'); err != nil {
		return err
	}
	d.format = kernelTuner
	for {
		token, err := d.dec.Token()
		// Kernel Tuner closes the file only when its run ends. A cut inside an
		// entry, or in a gzip stream, is io.ErrUnexpectedEOF instead.
		if errors.Is(err, io.EOF) {
			d.unfinished = true
			return nil
		}
		if err != nil || token == json.Delim('}') {
			return err
		}
		var entry object
		if err := d.dec.Decode(&entry); err != nil {
			return d.badTrial(err)
		}
		if d.waiting = append(d.waiting, entry); d.header[namesKey] != nil || len(d.waiting) > maxTrials {
			if err := d.addWaiting(); err != nil {
				return err
			}
		}
	}
}

func (d *document) badTrial(err error) error {
	n := len(d.trials) + len(d.waiting) + 1
	wrong, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return fmt.Errorf("trial %d: %w", n, err)
	}
	err = fmt.Errorf("trial %d: %s cannot be a JSON %s", n, cmp.Or(wrong.Field, "it"), wrong.Value)
	if n == 1 {
		return fmt.Errorf("%w: %w", errUnknownFormat, err)
	}
	return err
}

func (d *document) addWaiting() error {
	if d.table.columns == nil {
		var names []string
		if json.Unmarshal(d.header[namesKey], &names) != nil {
			return fmt.Errorf(`%w: it has a "cache" but no list of names in %q`, errUnknownFormat, namesKey)
		}
		if err := d.table.declare(names); err != nil {
			return fmt.Errorf("%s: %w", namesKey, err)
		}
	}
	for _, entry := range d.waiting {
		t := trial{samples: numbers(entry["times"])}
		t.setTime(entry["time"])
		d.started = cmp.Or(d.started, text(entry["timestamp"]))
		t.compile, _ = number(text(entry["compile_time"]))
		if len(d.objectives) > 0 {
			t.score, _ = number(text(entry[d.objectives[0]]))
		}
		t.failure = cmp.Or(text(entry["__error__"]), t.failure)
		if err := d.add(t, entry); err != nil {
			return err
		}
	}
	d.waiting = d.waiting[:0]
	return nil
}

func (d *document) finishCache() error {
	d.device, d.kernel = text(d.header["device_name"]), text(d.header["kernel_name"])
	d.size = problemSize(d.header["problem_size"])
	return d.addWaiting()
}

// problemSize takes an integer or a list of them. A size that is an expression gives nil.
func problemSize(raw json.RawMessage) []int {
	var list []json.RawMessage
	if json.Unmarshal(raw, &list) != nil {
		list = []json.RawMessage{raw}
	}
	var size []int
	for _, item := range list {
		n, ok := integer(text(item))
		if !ok {
			return nil
		}
		size = append(size, n)
	}
	return size
}

package foreign

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/results"
)

// format names a kind of file.
type format string

const (
	kernelTuner format = "Kernel Tuner cache"
	t4          format = "T4 file"
	clblast     format = "CLBlast tuner output"
)

// headerKeys lists the top-level values that matter, besides the trials.
var headerKeys = []string{
	namesKey, "device_name", "kernel_name", "problem_size", "metadata",
	"device", "clblast_device_name", "precision", "arg_m", "arg_n", "arg_k",
}

func readDocument(r io.Reader) (*results.Run, error) {
	d := document{dec: newDecoder(&pythonNumbers{Reader: r}), header: object{}, unit: millisecond}
	if err := d.read(); err != nil {
		return nil, err
	}
	return d.finish()
}

func explain(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the file is truncated: copy or export it again")
	}
	if _, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("the JSON is damaged: %w", err)
	}
	return err
}

// document is a file while it is read. Its keys may come in any order.
type document struct {
	dec    *json.Decoder
	header object
	format format
	trials []trial
	table  table
	// unfinished marks the cache of a Kernel Tuner run that had not ended.
	unfinished bool
	// waiting holds cache entries that came before the parameters' names.
	waiting []object

	// objectives lists what the file was tuned for, other than time.
	objectives []string

	// What a file does not say is left empty.
	device, kernel string
	size           []int
	precision      kernels.Precision
	started        string
	unit           float64 // of the file's times, in seconds
}

func (d *document) read() error {
	first, err := d.dec.Token()
	if errors.Is(err, io.EOF) {
		return errors.New("the file is empty")
	}
	if _, syntax := errors.AsType[*json.SyntaxError](err); err != nil && !syntax {
		return err
	}
	if first != json.Delim('{') {
		return fmt.Errorf("%w: it is not a JSON object", errUnknownFormat)
	}
	for !d.unfinished {
		token, err := d.dec.Token()
		if err != nil {
			return err
		}
		key, more := token.(string)
		if !more {
			return d.end()
		}
		if err := d.readValue(key); err != nil {
			return err
		}
	}
	return nil
}

func (d *document) readValue(key string) error {
	switch key {
	case "cache":
		return d.readCache()
	case "results":
		return d.readResults()
	}
	var raw json.RawMessage
	err := d.dec.Decode(&raw)
	if slices.Contains(headerKeys, key) {
		d.header[key] = raw
	}
	if err == nil && (key == "objective" || key == "objectives") {
		d.noteObjectives(objectiveNames(raw))
	}
	return err
}

// open enters the container of the trials.
func (d *document) open(key string, want json.Delim) error {
	token, err := d.dec.Token()
	if err == nil && (token != want || d.format != "") {
		return fmt.Errorf("%w: its %q does not hold trials", errUnknownFormat, key)
	}
	return err
}

// end reads on to the end, where gzip keeps its checksum.
func (d *document) end() error {
	if d.format == "" {
		return fmt.Errorf(`%w: it has no trials under "cache" or "results"`, errUnknownFormat)
	}
	_, err := d.dec.Token()
	if err == nil {
		return errors.New("more data follows the JSON object: keep one run in a file")
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (d *document) add(t trial, values object) error {
	if len(d.trials) == maxTrials {
		return errManyTrials
	}
	if err := d.table.add(values); err != nil {
		return fmt.Errorf("trial %d: %w", len(d.trials)+1, err)
	}
	d.trials = append(d.trials, t)
	return nil
}

func (d *document) finish() (*results.Run, error) {
	var err error
	switch d.format {
	case kernelTuner:
		err = d.finishCache()
	case t4:
		err = d.finishT4()
	case clblast:
		d.finishCLBlast()
	}
	if err = cmp.Or(err, d.checkObjectives()); err != nil {
		return nil, err
	}
	if len(d.trials) == 0 {
		return nil, fmt.Errorf("the %s holds no trials: let the tuner run longer", d.format)
	}
	return d.run(), nil
}

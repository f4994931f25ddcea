package foreign

import (
	"bufio"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ReadFile is [Read] on a file. Its errors name the file.
func ReadFile(path string) (*Run, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	run, err := Read(f)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return run, nil
}

// Read tells the format from the content, and returns at least one trial.
func Read(r io.Reader) (*Run, error) { return read(r, MaxBytes) }

func read(r io.Reader, maxBytes int64) (*Run, error) {
	plain, err := decompress(r)
	if err != nil {
		return nil, explain(err)
	}
	limited := &io.LimitedReader{R: plain, N: maxBytes + 1}
	d := document{
		dec:    json.NewDecoder(transform.NewReader(limited, unicode.BOMOverride(transform.Nop))),
		header: object{},
	}
	err = d.read()
	if limited.N == 0 {
		return nil, fmt.Errorf("the content is larger than the limit of %d bytes: split it", maxBytes)
	}
	if err != nil {
		return nil, explain(err)
	}
	return d.finish()
}

func decompress(r io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(r)
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		return gzip.NewReader(buffered)
	}
	return buffered, nil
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
	dec *json.Decoder
	// header holds every top-level value but the trials.
	header object
	run    Run
	table  table
	// waiting holds cache entries that came before the parameters' names.
	waiting []object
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
		return fmt.Errorf("%w: it is not a JSON object", ErrUnknownFormat)
	}
	for !d.run.Unfinished {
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
	d.header[key] = raw
	return err
}

// open enters the container of the trials.
func (d *document) open(key string, want json.Delim) error {
	token, err := d.dec.Token()
	if err == nil && (token != want || d.run.Format != "") {
		return fmt.Errorf("%w: its %q does not hold trials", ErrUnknownFormat, key)
	}
	return err
}

// end reads on to the end, where gzip keeps its checksum.
func (d *document) end() error {
	if d.run.Format == "" {
		return fmt.Errorf(`%w: it has no trials under "cache" or "results"`, ErrUnknownFormat)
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

func (d *document) add(t Trial, values object) error {
	if len(d.run.Trials) == MaxTrials {
		return fmt.Errorf("more trials than the limit of %d: split the file", MaxTrials)
	}
	if err := d.table.add(values); err != nil {
		return fmt.Errorf("trial %d: %w", len(d.run.Trials)+1, err)
	}
	d.run.Trials = append(d.run.Trials, t)
	return nil
}

func (d *document) finish() (*Run, error) {
	var err error
	unit := millisecond
	switch d.run.Format {
	case KernelTuner:
		err = d.finishCache()
	case T4:
		unit, err = d.finishT4()
	case CLBlast:
		d.finishCLBlast()
	}
	if err != nil {
		return nil, err
	}
	if len(d.run.Trials) == 0 {
		return nil, fmt.Errorf("the %s holds no trials: let the tuner run longer", d.run.Format)
	}
	d.run.Params = d.table.params()
	for i := range d.run.Trials {
		d.run.Trials[i].Config = d.table.config(i)
		d.run.Trials[i].settle(unit)
	}
	return &d.run, nil
}

package bench

import (
	"encoding/json"
	"fmt"
	"io"
	"runtime"
	"strings"
	"unicode"

	"github.com/blastune/blastune/internal/formats/benchmark"
	"github.com/blastune/blastune/internal/text/table"
	"github.com/blastune/blastune/kernels"
)

// Printer shows runs as they proceed.
type Printer interface {
	// Progress shows a line that is no result.
	Progress(line string)
	Begin(run *benchmark.Run)
	// Problem shows the outcomes of one problem, Blastune's first.
	Problem(outcomes []Outcome)
	End(run *benchmark.Run)
	// Close follows the last run, and reports a failure to write.
	Close() error
}

// Formats lists the formats of [NewPrinter].
func Formats() []string { return []string{"table", "json", "go"} }

// NewPrinter gives a printer of results to stdout and of all else to stderr.
func NewPrinter(format string, stdout, stderr io.Writer) (Printer, error) {
	s := &streams{stdout: stdout, stderr: stderr}
	switch strings.ToLower(format) {
	case "table":
		return &tablePrinter{streams: s}, nil
	case "json":
		return &jsonPrinter{streams: s, elements: []element{}}, nil
	case "go":
		return goPrinter{s}, nil
	}
	return nil, fmt.Errorf("unknown format %q: use one of %s", format, strings.Join(Formats(), ", "))
}

// streams writes to stdout, and keeps the first error.
type streams struct {
	stdout, stderr io.Writer
	err            error
}

func (s *streams) Write(data []byte) (int, error) {
	if s.err == nil {
		_, s.err = s.stdout.Write(data)
	}
	return len(data), nil
}

func (s *streams) Progress(line string) { fmt.Fprintln(s.stderr, table.Plain(line)) }
func (s *streams) Close() error         { return s.err }

// Begin names the missing peers, for formats that have no place for them.
func (s *streams) Begin(run *benchmark.Run) {
	for _, i := range run.Impls {
		if i.Missing != "" {
			s.Progress(i.Name + " is missing: " + i.Missing)
		}
	}
}

// End gives the summary of several problems, for formats that have no place for it.
func (s *streams) End(run *benchmark.Run) {
	for _, summary := range summarize(run) {
		if len(summary.ratios) > 1 {
			s.Progress(summary.String())
		}
	}
}

// timed names the failures, for formats that have no place for them, and gives the rest.
func (s *streams) timed(outcomes []Outcome) (timed []Outcome) {
	for _, o := range outcomes {
		if o.Failure != "" {
			s.Progress(fmt.Sprintf("%s: %s: %s", o.Problem, o.Impl, o.Failure))
		} else {
			timed = append(timed, o)
		}
	}
	return timed
}

type element struct {
	benchmark.Result
	Device       string  `json:"device"`
	EmptySeconds float64 `json:"empty_seconds"`
}

type jsonPrinter struct {
	*streams
	run      *benchmark.Run
	elements []element
}

func (p *jsonPrinter) Begin(run *benchmark.Run) {
	p.run = run
	p.streams.Begin(run)
}

func (p *jsonPrinter) Problem(outcomes []Outcome) {
	for _, o := range p.timed(outcomes) {
		p.elements = append(p.elements, element{o.Result, p.run.Device.Name, o.emptySeconds})
	}
}

func (p *jsonPrinter) Close() error {
	if p.run == nil {
		return nil
	}
	encoder := json.NewEncoder(p.stdout)
	encoder.SetIndent("", "  ")
	return encoder.Encode(p.elements)
}

// goPrinter writes Go's benchmark format: one line a round, as -count would.
type goPrinter struct{ *streams }

func (p goPrinter) Begin(run *benchmark.Run) {
	p.streams.Begin(run)
	fmt.Fprintf(p, "goos: %s\ngoarch: %s\ndevice: %s\ncache: %s\n", runtime.GOOS, runtime.GOARCH, table.Plain(run.Device.Name), cacheMode(run))
}

func (p goPrinter) Problem(outcomes []Outcome) {
	for _, o := range p.timed(outcomes) {
		name := benchmarkName(o.Result)
		for _, seconds := range o.rounds {
			fmt.Fprintf(p, "%s\t1\t%.1f ns/op\t%.2f MB/s\t%.4g GFLOP/s\n", name, seconds*1e9, o.Bytes()/seconds/1e6, o.Flops()/seconds/1e9)
		}
	}
}

func benchmarkName(r benchmark.Result) string {
	name := fmt.Sprintf("Benchmark%s%s/precision=%s/shape=%s", strings.ToUpper(string(r.Op[:1])), r.Op[1:], r.Precision, r.Shape)
	if r.Form != 0 {
		name += "/form=" + r.Form.String()
	}
	if r.Batch > 0 {
		name += fmt.Sprint("/batch=", r.Batch)
	}
	if r.Math != kernels.Strict {
		name += "/math=" + r.Math.String()
	}
	return name + "/impl=" + strings.Map(func(c rune) rune {
		if c == '/' || unicode.IsSpace(c) {
			return '_'
		}
		return c
	}, table.Plain(r.Impl))
}

func cacheMode(run *benchmark.Run) string {
	if run.ColdCache {
		return "cold"
	}
	return "warm"
}

package report

import (
	"encoding/csv"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/blastune/blastune/internal/analysis/study"
	"github.com/blastune/blastune/internal/text/table"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/results"
)

// Table names what a CSV file has a row for.
type Table string

// The tables.
const (
	// Problems has each tuned problem, with its default, its winner and the gain.
	Problems Table = "problems"
	// Trials has every trial of every run.
	Trials Table = "trials"
	// Peers has each benchmarked library on each problem.
	Peers Table = "peers"
)

// WriteCSV writes a table. Times are in seconds, and what is unknown is empty. Text
// that a spreadsheet would take for a formula gets an apostrophe in front.
func (r *Report) WriteCSV(w io.Writer, t Table) error {
	var heads string
	var rows func(c *study.Case, row func(...string))
	switch t {
	case Problems:
		heads, rows = "basis,baseline_seconds,seconds,low,high,gain,gain_low,gain_high,tie,gflops,gbps,family,parameters,failure,cache", problemRows
	case Trials:
		heads, rows = "run,trial,status,seconds,low,high,samples,compile_seconds,elapsed_seconds,queue,family,parameters,message", trialRows
	case Peers:
		heads, rows = "peer,peer_seconds,peer_low,peer_high,seconds,low,high,speedup,speedup_low,speedup_high,tie,failure", peerRows
	default:
		return fmt.Errorf("unknown table %q: use %s, %s or %s", t, Problems, Trials, Peers)
	}
	out := csv.NewWriter(w) // it keeps its first error for the end
	_ = out.Write(strings.Split("device,driver,problem,op,precision,shape,"+heads, ","))
	for _, c := range r.cases() {
		p := c.Problem
		first := []string{csvText(c.Device.Name), csvText(c.Device.Driver), csvText(c.Name), csvText(string(p.Op)), csvText(string(p.Precision)), csvText(p.Shape.String())}
		rows(c, func(cells ...string) { _ = out.Write(append(first, cells...)) })
	}
	out.Flush()
	return out.Error()
}

func problemRows(c *study.Case, row func(...string)) {
	if c.Basis == "" && c.Failure == "" {
		return
	}
	var flops, bytes float64
	t, v := c.Tuned.Time, c.Tuned.Variant
	if c.Basis == study.NotSearched {
		t, v = results.Timing{}, kernels.Variant{}
	}
	if c.Costed() && t.Median > 0 {
		flops, bytes = c.Problem.Flops()/t.Median, c.Problem.Bytes()/t.Median
	}
	row(string(c.Basis), decimal(c.Baseline.Time.Median), decimal(t.Median), decimal(t.Low), decimal(t.High),
		decimal(c.Gain.Ratio), decimal(c.Gain.Low), decimal(c.Gain.High), tied(c.Gain, c.Gain.Tie()),
		decimal(flops/1e9), decimal(bytes/1e9), csvText(v.Family), csvText(c.Search.Describer()(v)), csvText(c.Failure), cacheOf(c))
}

// cacheOf is empty for another tuner's result, which does not say.
func cacheOf(c *study.Case) string {
	if c.Search != nil && study.Foreign(c.Search.Run) {
		return ""
	}
	return caches(c.Cold()).Text
}

func trialRows(c *study.Case, row func(...string)) {
	for _, s := range c.Searches {
		describe := s.Describer()
		for i, t := range s.Trials {
			row(csvText(s.Run.ID), strconv.Itoa(i+1), csvText(string(t.Status)), decimal(t.Time.Median), decimal(t.Time.Low), decimal(t.Time.High),
				strconv.Itoa(len(t.Time.Samples)), decimal(t.Compile), decimal(t.Elapsed), strconv.Itoa(t.Queue),
				csvText(t.Variant.Family), csvText(describe(t.Variant)), csvText(t.Message))
		}
	}
}

func peerRows(c *study.Case, row func(...string)) {
	for _, p := range c.Peers {
		row(csvText(p.Impl), decimal(p.Seconds), decimal(p.Low), decimal(p.High), decimal(p.Ours.Seconds), decimal(p.Ours.Low), decimal(p.Ours.High),
			decimal(p.Speedup.Ratio), decimal(p.Speedup.Low), decimal(p.Speedup.High), tied(speedup(p), p.Speedup.Tie), csvText(p.Failure))
	}
}

func decimal(v float64) string {
	if !(v > 0) {
		return ""
	}
	return strconv.FormatFloat(v, 'g', 9, 64)
}

func tied(g results.Gain, tie bool) string {
	if !known(g) {
		return ""
	}
	return strconv.FormatBool(tie)
}

// csvText keeps a spreadsheet from running text as a formula, also one that splits
// cells at semicolons.
func csvText(s string) string {
	parts := strings.Split(table.Plain(s), ";")
	for i, part := range parts {
		if rest := strings.TrimLeft(part, ` "`); rest != "" && strings.ContainsRune("=+-@＝＋－＠", []rune(rest)[0]) {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}

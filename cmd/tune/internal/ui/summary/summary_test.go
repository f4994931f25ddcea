package summary

import (
	"regexp"
	"strings"
	"testing"

	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/results"
	"github.com/blastune/blastune/tuner"
)

func TestTheTableShowsGainSpeedAndRejections(t *testing.T) {
	j, err := results.ReadFile("../../../../../results/testdata/v1.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	run := j.Runs[0]
	run.Device.Name, run.Outcomes[0].Weight, run.End.Warnings = "Evil\x1b[2J", 1000, []string{"noisy"}
	var out, log strings.Builder
	if err := Write(&out, &log, Of([]tuner.Result{{Run: run, Journal: "run.jsonl"}})); err != nil {
		t.Fatal(err)
	}
	const want = `device 0: Evil [2J
routine   shape  default  tuned    gain               speed      choice
axpy f32  4096   21.0 µs  10.5 µs  2.00× (1.90–2.10)  4.68 GB/s  new: map
whole workload: 21.0 ms by default, 10.5 ms tuned, gain 2.00× (1.90–2.10)
3 trials in 3.50 s; rejected: wrong 1
journal: run.jsonl
`
	if out.String() != want || log.String() != "warning: noisy\n" {
		t.Errorf("got\n%s%s", out.String(), log.String())
	}
}

func TestOneVariantWithNoGainIsNoNews(t *testing.T) {
	d := Device{Selectors: []results.Selector{{Variants: 1, Gain: 1}, {Variants: 1, Gain: 1.2}, {Variants: 3, Gain: 1}}}
	for i, want := range []string{"no gain:", "new:", "new:"} {
		if got := d.selectorRows()[i+1][3]; !strings.HasPrefix(got, want) {
			t.Errorf("%+v is shown as %q", d.Selectors[i], got)
		}
	}
}

func TestWhatIsNotEstablishedIsSaidToBeSo(t *testing.T) {
	swept := results.Measured{Variant: kernels.Variant{Family: "map"}, Time: results.Timing{Median: 1e-5}}
	d := Device{
		Outcomes: []results.Outcome{{
			Problem: kernels.Problem{Op: kernels.Axpy, Precision: kernels.F32, Shape: kernels.N(8)},
			Default: swept, Tuned: swept, Gain: results.Gain{Ratio: 1, Low: 1, High: 1},
		}},
		Workload: Workload{Default: 1.1, Tuned: 1, Gain: results.Gain{Ratio: 1.1, Low: 0.9, High: 1.2}},
	}
	var out strings.Builder
	if err := Write(&out, &out, []Device{d}); err != nil {
		t.Fatal(err)
	}
	if !regexp.MustCompile(`10.0 µs +- +- +- +no final round\n.*gain 1.10× \(0.90–1.20\), a tie\n`).MatchString(out.String()) {
		t.Errorf("got\n%s", &out)
	}
}

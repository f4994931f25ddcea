package report

import (
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"errors"
	"fmt"
	"image/png"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/blastune/blastune/internal/analysis/study"
	"github.com/blastune/blastune/internal/formats/benchmark"
	"github.com/blastune/blastune/internal/tuning/selection"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/params"
	"github.com/blastune/blastune/results"
)

func TestPageAnswersTheSixQuestionsInOrder(t *testing.T) {
	wantInOrder(t, page(t, benchmarked(madeUpRun(gpu("Big"), problems(12), 90), "peer")),
		"What did I gain?", "Against peer: 4 faster, 4 tied, 4 slower", "Gain over the default", "Blastune against its peers", `badge flat">tie`,
		"How near is the limit?", "Roofline", "f32 limit: 20000 GFLOP/s", "Speed against size: gemm f32",
		"Was the budget enough?", "Best so far", "time since the run began (s)",
		"Why this variant?", "Importance of each parameter", "Work-group size against unrolling", "The two parameters that matter most",
		"Spread of all variants", "Source and launch plan", "global size", "kernel void",
		"What failed?", "60 of 1,080 trials failed", ">constraint<", "tune kernel gemm:f32:256x256x256 --device 0 --variant", "--run",
		">build<", ">wrong result<", ">crash<", ">time-out<",
		"Under what conditions?", "Made up", "tune run", "blastune test", "in order", "1.2%")
}

func markdownOf(t *testing.T, r *Report) string {
	t.Helper()
	var out strings.Builder
	check(t, r.WriteMarkdown(&out))
	return out.String()
}

// mixedRun is a cold workload of four problems: two that gained 2× and 8×, a tie, and one
// at which only the default ran.
func mixedRun() *results.Run {
	run := madeUpRun(gpu("Big"), problems(3), 12)
	unsearched := madeUpRun(gpu("Big"), problems(4)[3:], 1)
	run.Problems, run.Spaces = problems(4), append(run.Spaces, unsearched.Spaces...)
	run.Trials, run.Outcomes = append(run.Trials, unsearched.Trials...), append(run.Outcomes, unsearched.Outcomes...)
	for i, gain := range []results.Gain{{Ratio: 2, Low: 1.9, High: 2.1}, {Ratio: 8, Low: 7, High: 9}, {Ratio: 1.3, Low: 0.9, High: 1.5}, {Ratio: 1, Low: 1, High: 1}} {
		o := &run.Outcomes[i]
		o.Weight, o.Gain, o.Default.Time, o.Tuned.Time = float64(10+i), gain, around(8e-3), around(8e-3/gain.Ratio)
		if i < 3 {
			o.Default.Variant.Family = "another"
		}
	}
	run.ColdCache, run.Limits = true, results.Limits(madeUpLimits)
	run.End.Warnings = []string{"gemv f32 512x512 was noisy", "the device was busy"}
	return run
}

func TestThePageOpensWithWhatWasGained(t *testing.T) {
	r := New(mixedRun())
	facts := r.document(0).Facts
	if !strings.HasPrefix(facts[0].Label, "on the whole workload") || facts[1] != (fact{"4.00×", "on the 2 of 3 searched problems that got faster"}) {
		t.Errorf("the headline is %q", facts)
	}
	text := markdownOf(t, r)
	wantInOrder(t, text, "| Problem | Gain | Default | Tuned | Speed | Calls | Caches | Family |", "| gemv f32 512x512 | 8.00× (7.00–9.00) | 8.00 ms", "| 11 | cold |",
		"### 1 problem with no gain", "| axpy f32 262144 | 1.30× (0.90–1.50, a tie)", "### 1 problem not searched", "| dot f32 262144 | 13 | 8.00 ms |",
		"| Variant | Final time | Search time | Parameters |", "| winner | 4.00 ms (±1.0%) | ", "| default | 8.00 ms (±1.0%) | – |")
	wantInOrder(t, page(t, r), "f32 limit: 20000 GFLOP/s")
	if got := strings.Count(page(t, r), "dot f32"); got != 1 {
		t.Errorf("the problem that was not searched is named %d times", got)
	}
}

func TestOnlyFiltersTheWholePage(t *testing.T) {
	other := madeUpRun(gpu("Big"), problems(2)[1:], 3)
	other.ID, other.Command = "other", []string{"tune", "run", "gemv"}
	r, err := of(&study.Inputs{Runs: []*results.Run{other, mixedRun()}, Benches: []*benchmark.Run{madeUpBench(other, "peer")}}, "").Only("gemm")
	check(t, err)
	got := regexp.MustCompile(`(?s)<pre.*?</pre>`).ReplaceAllString(page(t, r), "")
	wantInOrder(t, got, "1 tuning run", "<b>2.00×</b>", "<b>12</b> trials</li>", "the device was busy")
	if other := regexp.MustCompile(`gemv |axpy|whole workload|Benchmarks`).FindString(got); other != "" {
		t.Errorf("the page still shows %q", other)
	}
}

func TestAMapShowsWhichProgramServesEachShape(t *testing.T) {
	run := madeUpRun(gpu("Big"), slices.DeleteFunc(problems(40), func(p kernels.Problem) bool { return p.Op != kernels.Gemm || p.Precision != kernels.F32 }), 12)
	for i := range run.Outcomes[1:] {
		run.Outcomes[1+i].Tuned.Variant = run.Outcomes[4].Default.Variant
	}
	run.Outcomes[0].Gain, run.Trials[1].Time = results.Gain{Ratio: 2, Low: 1.9, High: 2.1}, around(run.Trials[0].Time.Median/2)
	run.Outcomes[0].Tuned.Variant = run.Trials[1].Variant
	wantInOrder(t, page(t, New(run)), "Which program serves where: gemm f32", "5 shapes, from 2 programs", "Gain against size: gemm f32", "Gain against the number of programs")
}

// selectorRun has a selector for gemm whose first variant gains 4× at two of four shapes,
// and whose second gains 2× at a third. A variant that is not in it gains less.
func selectorRun() *results.Run {
	run, class := madeUpRun(gpu("Big"), nil, 0), kernels.Problem{Op: kernels.Gemm, Precision: kernels.F32}
	s := results.Selector{Problem: class, Gain: 2.2, Shapes: 4, Programs: 2, Portfolio: []kernels.Variant{{Family: "wide"}, {Family: "skinny"}}}
	for i, seconds := range []float64{0.25, 0.25, 0.5, 1} {
		s.Picks = append(s.Picks, results.Pick{SampleTiming: results.SampleTiming{Shape: kernels.MNK(64<<i, 64, 64), Variant: i / 2, Seconds: seconds}, Baseline: 1})
	}
	run.Selectors = []results.Selector{s, {Problem: kernels.Problem{Op: kernels.Dot, Precision: kernels.F32}, Remark: results.NotSearched}}
	run.Sweeps = []results.Sweep{{
		Problem: class, Count: 1234, Variants: []kernels.Variant{{Family: "other"}},
		Timings: []results.SampleTiming{{Shape: kernels.MNK(64, 64, 64), Seconds: 0.5}, {Shape: kernels.MNK(64, 64, 64), Variant: 7, Seconds: 0.1}},
	}}
	return run
}

func TestSelectorsGiveTheGainAcrossShapes(t *testing.T) {
	r := New(selectorRun())
	wantInOrder(t, page(t, r), "<b>2.20×</b> across 4 sampled shapes of gemm f32", "<b>1,234</b> trials", "1 of 2 routines got faster",
		"1 routine with no gain across shapes", "not searched", "Which program serves where", "1: wide", "2: skinny")
	if got := fmt.Sprintf("%.3f", r.devices[0].Coverages()[0].Curve); got != "[1.000 2.000 2.378]" {
		t.Errorf("the portfolio's curve is %s", got)
	}
	r, err := r.Only("dot")
	if check(t, err); strings.Contains(page(t, r), "gemm") {
		t.Error("--only leaves gemm's selector on the page")
	}
}

func TestTheMapsOfSelectorsThatGainedComeFirst(t *testing.T) {
	run := selectorRun()
	tie := run.Selectors[0]
	tie.Problem.Precision, tie.Gain = kernels.F16, 1
	run.Selectors = append(run.Selectors, tie)
	wantInOrder(t, page(t, New(run)), "Which program serves where: gemm f32", "Which program serves where: gemm f16")
}

func TestAPartialSelectorsPlotsShowNoMoreThanItGained(t *testing.T) {
	run := selectorRun()
	s := &run.Selectors[0]
	for i := range 4 {
		s.Picks = append(s.Picks, results.Pick{SampleTiming: results.SampleTiming{Shape: kernels.MNK(8, 8<<i, 64), Variant: -1, Seconds: 1}, Baseline: 1})
	}
	// The search had lucky timings where the selector gained less, and where the default serves.
	run.Sweeps[0].Timings = []results.SampleTiming{{Shape: kernels.MNK(64, 64, 64), Seconds: 0.01}, {Shape: kernels.MNK(8, 8, 64), Seconds: 0.01}}
	r := New(run)
	wantInOrder(t, page(t, r), "Which program serves where", "8 shapes, from 2 programs", ">the default<", "1: wide", "2: skinny")
	if got := fmt.Sprintf("%.3f", r.devices[0].Coverages()[0].Curve); got != "[1.000 1.414 1.542]" {
		t.Errorf("the portfolio's curve is %s", got)
	}
}

func TestAnUnconfirmedSearchHasNoWinner(t *testing.T) {
	run := madeUpRun(gpu("Big"), problems(1), 12)
	o := &run.Outcomes[0]
	o.Default.Time = results.Timing{Median: 1e-3}
	o.Tuned, o.Gain = o.Default, results.Gain{Ratio: 1, Low: 1, High: 1}
	wantInOrder(t, page(t, New(run)), "1 problem with no final round", "no winner to explain")
}

func TestDevicesStandSideBySide(t *testing.T) {
	slow, fast := madeUpRun(gpu("Slow"), problems(1), 3), madeUpRun(gpu("Fast"), problems(1), 3)
	slow.Outcomes[0].Tuned.Time, fast.Outcomes[0].Tuned.Time = around(3e-3), around(1e-3)
	var out strings.Builder
	check(t, New(slow, fast).WriteMarkdown(&out))
	wantInOrder(t, out.String(), "| Problem | Slow | Fast |", "| gemm f32 256x256x256 | 3.00 ms (3.00×) | 1.00 ms (1.00×) |")
	wantInOrder(t, page(t, New(slow, fast)), `class="columns"`, "<h3>Slow</h3>", "<h3>Fast</h3>")
}

func TestFewResultsGiveASensiblePage(t *testing.T) {
	unfinished := func(trials int) *results.Run {
		run := madeUpRun(gpu("Small"), problems(1), 1)
		run.Trials, run.Outcomes, run.End = run.Trials[:trials], nil, nil
		return run
	}
	invalid := unfinished(1)
	invalid.Trials[0].Status, invalid.Trials[0].Message = results.Wrong, "element 3 differs"
	for name, c := range map[string]struct {
		report *Report
		want   []string
	}{
		"one trial":      {New(unfinished(1)), []string{"nothing to compare yet", "Best trial", "too few trials", "Spread of all variants", "has not finished"}},
		"no valid trial": {New(invalid), []string{"no variant ran right", "no trial has a time", "no winner", "1 of 1 trial failed", "element 3 differs"}},
		"no trial":       {New(unfinished(0)), []string{"1 problem not searched", "before any problem was searched", "hold no trials"}},
		"no run":         {New(), []string{"nothing to compare yet", "no winner"}},
	} {
		t.Run(name, func(t *testing.T) {
			got := page(t, c.report)
			wantInOrder(t, got, c.want...)
			got = regexp.MustCompile(`(?s)<pre.*?</pre>`).ReplaceAllString(got, "") // a kernel's comments may speak of NaN
			if bad := regexp.MustCompile(`NaN|Inf\b|%!`).FindString(got); bad != "" {
				t.Errorf("the page shows %q", bad)
			}
		})
	}
}

// named is the run of a user's kernel in which everything has the given name.
func named(name string) *results.Run {
	p := kernels.Problem{Op: kernels.Op(name)}
	run := &results.Run{
		Header: results.Header{ID: name, Tool: "blastune " + name, Device: gpu(name), Strategy: name, Command: []string{"tune", "run", "--spec", name}},
		Spaces: []results.Space{{Problem: p, Family: name, Params: []params.Param{{Name: name, Values: []int{0, 1}, Labels: []string{name, "b"}}}}},
		End:    &results.End{Warnings: []string{name}},
	}
	for i := range 12 {
		v := kernels.Variant{Family: name, Config: params.Config{name: i % 2, "Unroll": i}}
		run.Trials = append(run.Trials, results.Trial{Problem: p, Variant: v, Status: results.OK, Time: around(float64(1+i%2) / 1e3)})
	}
	run.Trials[11].Status, run.Trials[11].Message = results.Build, name
	return run
}

const scriptName = "<script>alert(1)</script>"

func TestNamesStayText(t *testing.T) {
	for _, name := range []string{scriptName, "=1+1", "../../up \x1b[2J", "a'; echo $(id) `id` | [x](y)"} {
		r := New(named(name), madeUpRun(gpu("Other"), problems(1), 1))
		if got := page(t, r); strings.Count(got, "<script") != 1 || strings.Contains(got, "\x1b") {
			t.Errorf("%q became markup in the page", name)
		}
		var markdown strings.Builder
		check(t, r.WriteMarkdown(&markdown))
		prose := regexp.MustCompile("(?m)^```sh\n.*\n```$").ReplaceAllString(markdown.String(), "")
		if bad := regexp.MustCompile("<|\x1b|[^\\\\][`\\[]").FindString(prose); bad != "" {
			t.Errorf("%q left %q in the Markdown", name, bad)
		}
		wantPlainPlots(t, r, strings.ReplaceAll(name, "\x1b", " "))
		for _, table := range []Table{Problems, Trials} {
			for _, row := range rowsOf(t, r, table) {
				if i := slices.IndexFunc(row, func(c string) bool { return strings.IndexAny(c, "=+-@") == 0 }); i >= 0 {
					t.Errorf("cell %q of the %s is a formula", row[i], table)
				}
			}
		}
	}
	if got := rowsOf(t, New(named("=1+1")), Problems)[1][0]; got != "'=1+1" {
		t.Errorf("the device is %q", got)
	}
}

func wantPlainPlots(t *testing.T, r *Report, name string) {
	t.Helper()
	dir := t.TempDir()
	paths, err := r.SavePlots(dir, "svg")
	check(t, err)
	drawn := false
	for _, path := range paths {
		if filepath.Dir(path) != dir || !regexp.MustCompile(`^[a-z][a-z0-9-]*\.svg$`).MatchString(filepath.Base(path)) {
			t.Errorf("a plot is at %q", path)
		}
		data, err := os.ReadFile(path)
		check(t, err)
		for decoder := xml.NewDecoder(bytes.NewReader(data)); ; {
			token, err := decoder.Token()
			if errors.Is(err, io.EOF) {
				break
			}
			check(t, err)
			if e, ok := token.(xml.StartElement); ok && !slices.Contains([]string{"svg", "g", "path", "text"}, e.Name.Local) {
				t.Errorf("%s has an element %s", path, e.Name.Local)
			}
			if text, ok := token.(xml.CharData); ok && string(text) == name {
				drawn = true
			}
		}
	}
	if !drawn {
		t.Errorf("no plot shows %q", name)
	}
}

func rowsOf(t *testing.T, r *Report, table Table) [][]string {
	t.Helper()
	var out bytes.Buffer
	check(t, r.WriteCSV(&out, table))
	rows, err := csv.NewReader(&out).ReadAll() // it refuses rows of unequal length
	check(t, err)
	return rows
}

func TestCSVHoldsTheFigures(t *testing.T) {
	run := madeUpRun(gpu("Big"), problems(1), 20)
	run.Outcomes[0].Default.Time, run.Outcomes[0].Tuned.Time = around(4e-3), around(2e-3)
	run.Outcomes[0].Gain = results.Gain{Ratio: 2, Low: 1.9, High: 2.1}
	r := benchmarked(run, "peer")
	wantInOrder(t, strings.Join(rowsOf(t, r, Problems)[1], ","), "Big,1.0,gemm f32 256x256x256,gemm,f32,256x256x256,final round,0.004,0.002,0.00198,0.00202,2,1.9,2.1,false,16.777216,")
	wantInOrder(t, strings.Join(rowsOf(t, r, Peers)[1], ","), ",peer,0.0016,", ",0.002,", ",0.8,0.784,0.816,false,")
	if rows := rowsOf(t, r, Trials); len(rows) != 21 || !slices.Contains(rows[17], "made-up failure") {
		t.Errorf("got %d rows of trials, the 17th being %q", len(rows), rows[17])
	}
}

func TestShellGetsTheWordsBack(t *testing.T) {
	words := []string{scriptName, "=1+1", "it's $(echo x) `echo y`; *", "", "~", "A=1 B=2"}
	out, err := exec.CommandContext(t.Context(), "sh", "-c", `printf '%s\n' `+shellLine(words)).Output()
	check(t, err)
	if want := strings.Join(words, "\n") + "\n"; string(out) != want {
		t.Errorf("got %q, want %q", out, want)
	}
}

func TestCommandsNameEveryProblem(t *testing.T) {
	d := gpu("Big")
	all, err := (&selection.Flags{}).Problems(d, selection.Defaults{AllForms: true})
	check(t, err)
	gemm := problems(1)[0]
	batched, split := gemm, gemm
	batched.Batch, split.Math = 7, kernels.SplitTF32
	for _, p := range append(all, batched, split, kernels.Problem{Op: kernels.Gbmv, Precision: kernels.F32, Shape: kernels.MNK(9, 9, 3), Skew: -2}) {
		words := []string{problemWord(p)}
		got, err := (&selection.Flags{}).Expand(words, d, selection.Defaults{})
		if err != nil || len(got) != 1 || got[0] != p {
			t.Fatalf("%s is written %q, which reads as %v, %v", p, words, got, err)
		}
	}
}

func TestPlotsInEveryFormat(t *testing.T) {
	run := madeUpRun(gpu("µ-GPU 図"), problems(1), 20)
	run.Outcomes[0].Default.Variant.Family, run.Outcomes[0].Gain = "another", results.Gain{Ratio: 2, Low: 1.9, High: 2.1}
	paths, err := New(run).SavePlots(t.TempDir(), "png", "pdf")
	check(t, err)
	if len(paths) != 2*9 {
		t.Errorf("got %q", paths)
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		check(t, err)
		if _, err := png.Decode(bytes.NewReader(data)); (err == nil) != strings.HasSuffix(path, ".png") || err != nil && !bytes.HasPrefix(data, []byte("%PDF-")) {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestPageStaysSmallWithManyProblems(t *testing.T) {
	got := page(t, New(madeUpRun(gpu("Big"), problems(200), 40)))
	if len(got) > 10<<20 || strings.Count(got, `<details id="why-`) != 200 {
		t.Errorf("%d bytes hold %d problems", len(got), strings.Count(got, `<details id="why-`))
	}
	wantInOrder(t, got, "To keep the page small")
}

// FuzzJournal draws whatever reads as a journal.
func FuzzJournal(f *testing.F) {
	for _, run := range []*results.Run{named(scriptName), madeUpRun(gpu("Big"), problems(1), 9), selectorRun()} {
		var journal bytes.Buffer
		check(f, results.Write(&journal, run))
		f.Add(journal.Bytes())
		for _, odd := range []string{"-1", "0", "1e-300", "1e300"} {
			f.Add(regexp.MustCompile(`"(median|low|ratio|elapsed|seconds|gain)":[\d.e-]+`).ReplaceAll(journal.Bytes(), []byte(`"$1":`+odd)))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if journal, err := results.Read(bytes.NewReader(data)); err == nil && strings.Count(page(t, New(journal.Runs...)), "<script") != 1 {
			t.Error("text became markup")
		}
	})
}

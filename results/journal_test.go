package results

import (
	"bytes"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func fixture(tb testing.TB) []byte {
	tb.Helper()
	data, err := os.ReadFile("testdata/v1.jsonl")
	check(tb, err)
	return data
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func TestVersion1OpensAndSurvivesSaving(t *testing.T) {
	j, err := Read(bytes.NewReader(fixture(t)))
	check(t, err)
	run := j.Runs[0]
	if run.Problems[0].String() != "axpy f32 4096" || len(run.Trials) != 3 || run.Trials[2].Status != Wrong || run.Outcomes[0].Gain.Ratio != 2 ||
		run.Spaces[0].Rejections[0].Count != 1 || run.Controls[0].Drift != 1.05 || run.Elapsed() != 3.5 {
		t.Errorf("read %+v", run)
	}
	path, err := Save(t.TempDir(), run)
	check(t, err)
	again, err := ReadFile(path)
	if check(t, err); !reflect.DeepEqual(again.Runs, j.Runs) {
		t.Errorf("saved and read again: %+v", again.Runs[0])
	}
}

func TestAJournalCutAnywhereLosesOneLineAndGoesOn(t *testing.T) {
	data, path := fixture(t), filepath.Join(t.TempDir(), "cut.jsonl")
	for size := bytes.IndexByte(data, '\n'); size < len(data); size++ {
		j, err := Read(bytes.NewReader(data[:size]))
		check(t, err)
		whole := data[:bytes.LastIndexByte(data[:size+1], '\n')]
		if got, want := len(j.Runs[0].Trials), bytes.Count(whole, []byte(`{"trial"`)); got != want {
			t.Fatalf("cut at %d: %d trials, want %d", size, got, want)
		}
		if size%97 != 0 && data[size] != '\n' {
			continue
		}
		check(t, os.WriteFile(path, data[:size], 0o600))
		w, err := Reopen(path)
		check(t, err)
		check(t, errors.Join(w.Append(Trial{Status: Crash}), w.Close()))
		after, err := ReadFile(path)
		if check(t, err); after.Torn || len(after.Runs[0].Trials) != len(j.Runs[0].Trials)+1 {
			t.Fatalf("cut at %d, then added to: %+v", size, after)
		}
	}
}

func TestWhatIsNoJournalIsRefusedWithTheCause(t *testing.T) {
	text := string(fixture(t))
	for want, input := range map[string]io.Reader{
		"empty":                 strings.NewReader(""),
		"does not start":        strings.NewReader(`{"cache": {}}`),
		"truncated":             strings.NewReader(text[:60]),
		"line 3 is damaged":     strings.NewReader(strings.Replace(text, `{"trial"`, `{trial`, 1)),
		"line 1 is damaged":     strings.NewReader(strings.Replace(text, `"version":1`, `"version":"1"`, 1)),
		"more objects":          strings.NewReader(text + `{"space":{"params":[` + strings.Repeat("{},", maxObjects)),
		"newer Blastune":        strings.NewReader(strings.Replace(text, `"version":1`, `"version":2`, 1)),
		"longer than the limit": strings.NewReader(strings.Repeat("x", maxLine+1)),
	} {
		if _, err := Read(input); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAnEditorsMarkAndLineEndsChangeNothing(t *testing.T) {
	clean, err := Read(bytes.NewReader(fixture(t)))
	check(t, err)
	saved, err := Read(strings.NewReader("\ufeff" + strings.ReplaceAll(string(fixture(t)), "\n", "\r\n")))
	if check(t, err); !reflect.DeepEqual(saved.Runs, clean.Runs) {
		t.Errorf("read %+v", saved.Runs[0])
	}
}

func TestAWorkloadsGainFollowsItsTime(t *testing.T) {
	took := func(seconds float64) Measured { return Measured{Time: Timing{Median: seconds}} }
	run := Run{Outcomes: []Outcome{
		{Weight: 10, Default: took(4), Tuned: took(1), Gain: Gain{4, 2, 5}},
		{Weight: 5, Default: took(2), Failure: "the budget ran out"},
		{Default: took(100), Tuned: took(1), Gain: Gain{100, 100, 100}},
	}}
	standard, tuned, gain := run.Workload()
	if standard != 50 || tuned != 20 || gain.Ratio != 2.5 || math.Abs(gain.Low-50.0/30)+math.Abs(gain.High-50.0/18) > 1e-12 {
		t.Errorf("%g s, %g s, %+v", standard, tuned, gain)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(fixture(f))
	f.Fuzz(func(t *testing.T, data []byte) {
		j, err := Read(bytes.NewReader(data))
		var out bytes.Buffer
		if err != nil || Write(&out, j.Runs...) != nil {
			return
		}
		if again, err := Read(&out); err != nil || len(again.Runs) != len(j.Runs) {
			t.Errorf("what was read cannot be written and read again: %v", err)
		}
	})
}

package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/blastune/blastune/cmd/tune/internal/replay"
	"github.com/blastune/blastune/internal/formats/foreign"
	"github.com/blastune/blastune/results"
)

// recordedSpace writes an unfinished cache of 40×40 configurations, in which
// those with an x below 10 fail.
func recordedSpace(t *testing.T) string {
	t.Helper()
	var cache strings.Builder
	cache.WriteString(`{"kernel_name": "bowl", "tune_params_keys": ["x", "y"], "cache": {`)
	for i := range 40 * 40 {
		x, y := i/40, i%40
		time := fmt.Sprint(1 + math.Hypot(float64(x-30), float64(y-7)))
		if x < 10 {
			time = `"RuntimeFailedConfig"`
		}
		fmt.Fprintf(&cache, "\n\"%d,%d\": {\"x\": %[1]d, \"y\": %d, \"time\": %s},", x, y, time)
	}
	path := filepath.Join(t.TempDir(), "bowl.json")
	if err := os.WriteFile(path, []byte(cache.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func replayed(t *testing.T, args ...string) (s replay.Summary) {
	t.Helper()
	r := tune(t, append([]string{"replay", "--json", "--repeats", "4"}, args...)...)
	if err := json.Unmarshal([]byte(r.stdout), &s); err != nil || !strings.Contains(r.stdout, `"fraction_of_optimum"`) {
		t.Fatalf("%v: %+v", err, r)
	}
	return s
}

func TestReplayRanksStrategies(t *testing.T) {
	path := recordedSpace(t)
	model, random := replayed(t, path, "--evals", "50"), replayed(t, path, "--evals", "50", "--strategy", "random")
	if model.Strategy != "model" || model.Evals != 50 || model.Repeats != 4 || model.Fraction < 0.85 || random.Fraction > 0.7 {
		t.Errorf("model %+v, random %+v", model, random)
	}
	if again := replayed(t, path, "--evals", "50", "--strategy", "random"); again.Fraction != random.Fraction {
		t.Errorf("one seed gave %g and %g", random.Fraction, again.Fraction)
	}
	if all := replayed(t, path, "--evals", "9999", "--strategy", "random"); all.Fraction != 1 || all.Spaces[0].Failed != 400 {
		t.Errorf("trying everything gave %+v", all)
	}
}

func TestReplayCountsFailedEvaluations(t *testing.T) {
	if s := replayed(t, recordedSpace(t), "--evals", "80", "--batch", "7", "--strategy", "exhaustive"); s.Fraction != 0 {
		t.Errorf("80 failures gave %g", s.Fraction)
	}
}

func TestImportedJournalReplaysAlike(t *testing.T) {
	dir, path := scratchHome(t), recordedSpace(t)
	var imported []foreign.Imported
	for range 2 {
		if r := tune(t, "import", path, "--json"); json.Unmarshal([]byte(r.stdout), &imported) != nil {
			t.Fatalf("%+v", r)
		}
	}
	if journals, _ := filepath.Glob(filepath.Join(dir, "results", "*.jsonl")); len(journals) != 1 {
		t.Errorf("two imports left %q", journals)
	}
	journal := imported[0].Journal
	if a, b := replayed(t, path, "--evals", "12"), replayed(t, journal, "--evals", "12"); a.Fraction != b.Fraction {
		t.Errorf("the cache gave %g and its journal %g", a.Fraction, b.Fraction)
	}
	own, err := results.Save(dir, &results.Run{Header: results.Header{Tool: "Blastune"}})
	if err != nil {
		t.Fatal(err)
	}
	if r := tune(t, "import", own); r.status != exitFailed || !strings.Contains(r.stderr, "tune merge") {
		t.Errorf("importing a journal gave %+v", r)
	}
}

func TestReplayRefusals(t *testing.T) {
	path := recordedSpace(t)
	for _, c := range []struct {
		args   []string
		status int
		want   string
	}{
		{nil, exitUsage, "arg"},
		{[]string{path, "--evals", "0"}, exitUsage, "--evals"},
		{[]string{path, "--strategy", "magic"}, exitUsage, "genetic"},
		{[]string{path, "--space", "gemm"}, exitFailed, `"bowl"`},
		{[]string{"replay.go"}, exitFailed, "replay.go: not a Blastune journal"},
	} {
		if r := tune(t, append([]string{"replay"}, c.args...)...); r.status != c.status || !strings.Contains(r.stderr, c.want) {
			t.Errorf("%q: got %+v", c.args, r)
		}
	}
}

package merge

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/profiles"
	"github.com/blastune/blastune/results"
)

const journalFixture = "../../../results/testdata/v1.jsonl"

func write(t *testing.T, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	cltest.Check(t, os.WriteFile(path, data, 0o600))
	return path
}

func profileOf(t *testing.T, driver string, seconds float64) []byte {
	t.Helper()
	p := profiles.Profile{Device: kernels.Identity{Name: "twin", Driver: driver}}
	p.Put(profiles.Entry{Key: profiles.Key{Problem: kernels.Problem{Op: kernels.Axpy, Precision: kernels.F32, Shape: kernels.N(9)}}, Seconds: seconds})
	var b bytes.Buffer
	cltest.Check(t, p.Write(&b))
	return b.Bytes()
}

func mergeInto(t *testing.T, out string, paths ...string) ([]Device, []string) {
	t.Helper()
	t.Setenv("BLASTUNE_HOME", t.TempDir())
	in, err := Read(paths)
	cltest.Check(t, err)
	devices, err := in.Write(out)
	cltest.Check(t, err)
	return devices, in.Warnings
}

func TestIdentitiesStayApartAndTheFasterEntryStays(t *testing.T) {
	out := t.TempDir()
	mergeInto(t, out, write(t, "a.json", profileOf(t, "1", 2)), write(t, "b.json", profileOf(t, "1", 3)), write(t, "c.json", profileOf(t, "2", 5)))
	devices, _ := mergeInto(t, out, write(t, "d.json", profileOf(t, "1", 2.5)), write(t, "e.json", profileOf(t, "2", 4)))
	for i, want := range []float64{2, 4} {
		p, err := profiles.Load(devices[i].Profile)
		if cltest.Check(t, err); p.Entries[0].Seconds != want || devices[i].Changed != i {
			t.Errorf("driver %s: %+v after %+v", p.Device.Driver, p.Entries, devices[i])
		}
	}
}

func TestAJournalGivesItsWinnersAndAShorterCopyLosesNothing(t *testing.T) {
	out := t.TempDir()
	if devices, warnings := mergeInto(t, out, journalFixture); devices[0].Runs != 1 || devices[0].Changed != 1 || len(warnings) > 0 {
		t.Errorf("%+v, %q", devices, warnings)
	}
	data, err := os.ReadFile(journalFixture)
	cltest.Check(t, err)
	if _, warnings := mergeInto(t, out, write(t, "cut.jsonl", data[:1200])); !strings.Contains(strings.Join(warnings, ""), "cut.jsonl is truncated") {
		t.Errorf("warnings: %q", warnings)
	}
	paths, err := results.List(filepath.Join(out, "results"))
	cltest.Check(t, err)
	j, err := results.ReadFile(paths[0])
	if cltest.Check(t, err); len(paths) != 1 || j.Runs[0].End == nil {
		t.Errorf("journals %q, the first %+v", paths, j.Runs[0])
	}
}

func TestALaterVersionsFieldsAndRecordsSurvive(t *testing.T) {
	data, err := os.ReadFile(journalFixture)
	cltest.Check(t, err)
	edit := func(text, old, replacement string) string { return cltest.Replace(t, text, old, replacement) }
	first := edit(edit(string(data), `{"trial":{`, `{"power":{"watts":3}}`+"\n"+`{"trial":{"joules":2,`), `"run":{`, `"run":{"room":"B2",`)
	second := edit(first, `"id":"`, `"id":"second-`)
	out := t.TempDir()
	mergeInto(t, out, journalFixture)
	mergeInto(t, out, write(t, "both.jsonl", []byte("\ufeff"+strings.ReplaceAll(first+second, "\n", "\r\n")+`{"trial":{"prob`)))
	mergeInto(t, out, journalFixture)
	paths, err := results.List(filepath.Join(out, "results"))
	cltest.Check(t, err)
	stored := map[string]bool{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		cltest.Check(t, err)
		stored[string(text)] = true
	}
	if len(stored) != 2 || !stored[first] || !stored[second] {
		t.Errorf("the stored journals are not the two runs as they were written: %v", stored)
	}
}

func TestAJournalAloneGivesOnlyConfirmedWinners(t *testing.T) {
	j, err := results.ReadFile(journalFixture)
	cltest.Check(t, err)
	run := j.Runs[0]
	run.Outcomes[0].Tuned = results.Measured{Variant: run.Outcomes[0].Default.Variant, Time: results.Timing{Median: 1e-9}}
	run.Selectors = []results.Selector{{Gain: 1.1}}
	path, err := results.Save(t.TempDir(), run)
	cltest.Check(t, err)
	if devices, warnings := mergeInto(t, t.TempDir(), path); devices[0].Entries != 0 || len(warnings) != 1 || !strings.Contains(warnings[0], "selectors") {
		t.Errorf("%+v, %q", devices, warnings)
	}
}

func TestABadFileIsNamedWithItsCause(t *testing.T) {
	journal, err := os.ReadFile(journalFixture)
	cltest.Check(t, err)
	for path, cause := range map[string]string{
		write(t, "empty.json", nil):                          "is empty",
		write(t, "cut.json", profileOf(t, "1", 1)[:90]):      "truncated",
		write(t, "cut.jsonl", journal[:90]):                  "truncated",
		write(t, "foreign.json", []byte(`{"cache": {}}`)):    "neither a journal nor a profile",
		write(t, "picture.png", []byte("\x89PNG\r\n\x1a\n")): "neither a journal nor a profile",
		write(t, "newer.json", []byte(`{"version": 9}`)):     "newer format",
		filepath.Join(t.TempDir(), "missing.json"):           "no such file",
		t.TempDir(): "holds no journal or profile",
	} {
		if _, err := Read([]string{journalFixture, path}); err == nil || !strings.Contains(err.Error(), path) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want %q", path, err, cause)
		}
	}
}

func TestAWinnerKeepsItsRunsCacheMode(t *testing.T) {
	j, err := results.ReadFile(journalFixture)
	cltest.Check(t, err)
	for cold, want := range map[bool]profiles.CacheMode{false: profiles.Warm, true: profiles.Cold} {
		j.Runs[0].ColdCache = cold
		if entries := entriesOf(j.Runs[0]); len(entries) == 0 || entries[0].Cache != want {
			t.Errorf("got %+v, want entries that are %s", entries, want)
		}
	}
}

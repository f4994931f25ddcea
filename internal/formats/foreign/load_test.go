package foreign

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/blastune/blastune/results"
)

func fixture(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func zipped(content string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = io.WriteString(w, content)
	_ = w.Close()
	return b.String()
}

func mustRead(t *testing.T, content string) *results.Run {
	t.Helper()
	runs, err := read(strings.NewReader(content))
	if err != nil {
		t.Fatal(err)
	}
	return runs[0]
}

func describe(trials []results.Trial) []string {
	var lines []string
	for _, t := range trials {
		lines = append(lines, fmt.Sprintf("%v %s %.3g", t.Variant.Config, t.Status, t.Time.Median))
	}
	return lines
}

var cacheTrials = []string{"tile=8 type=0 ok 0.002", "tile=4 type=0 build 0", "tile=4 type=1 constraint 0", "tile=8 type=1 ok 0.0005"}

func TestReadsACacheHoweverItWasSaved(t *testing.T) {
	clean := fixture(t, "cache.json")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	header, cache, _ := strings.Cut(strings.TrimSuffix(clean, "}\n")[1:], `,
"cache"`)
	for name, content := range map[string]string{
		"clean": clean, "gzip": zipped(clean), "utf-16": wide, "mark and CRLF": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"Python's numbers": strings.Replace(clean, `1e20`, `Infinity, "NaN \" I": [NaN, -Infinity]`, 1),
		"unfinished":       strings.TrimSuffix(clean, "}\n}\n") + ",\n",
		"cache first":      `{"cache"` + cache + "," + header + "}",
	} {
		run := mustRead(t, content)
		if got := describe(run.Trials); !reflect.DeepEqual(got, cacheTrials) || (run.End == nil) != (name == "unfinished") {
			t.Errorf("%s: got %q, end %v", name, got, run.End)
		}
		got := fmt.Sprintln(run.Device.Name, run.Problems, run.Spaces[0].Params, run.Trials[0].Compile, run.Started.Year())
		if want := "Test GPU [blur 64x32] [{tile [4 8] []} {type [0 1] [float half]}] 0.1 2025\n"; got != want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestT4TrustsInvalidityAndItsUnit(t *testing.T) {
	want := []string{"tile=8 ok 2e-05", "tile=4 wrong 0", "tile=2 ok 4e-05"}
	if got := describe(mustRead(t, fixture(t, "t4.json")).Trials); !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
}

// The fixture is the output of clblast_tuner_xaxpy 1.5.3 on PoCL.
func TestReadsCLBlast(t *testing.T) {
	run := mustRead(t, fixture(t, "clblast.json"))
	first := run.Trials[0]
	if first.Problem.String() != "XaxpyFastest f32 262144" || first.Variant.Config["WGS"] < 64 || first.Time.Median <= 0 || first.Time.Median > 0.1 {
		t.Errorf("got %+v", first)
	}
}

func TestKernelNamedLikeARoutineIsNone(t *testing.T) {
	if p := mustRead(t, strings.Replace(fixture(t, "cache.json"), "blur", "gemm", 1)).Problems[0]; p.Flops() != 0 {
		t.Errorf("%s has a routine's cost", p)
	}
}

func TestErrorsNameFileAndCause(t *testing.T) {
	cache := fixture(t, "cache.json")
	var manyValues strings.Builder
	for i := range maxValues + 1 {
		fmt.Fprintf(&manyValues, `{"configuration":{"a":%d}},`, i)
	}
	for _, c := range []struct{ content, want string }{
		{"", "empty"},
		{" \n", "empty"},
		{cache[:len(cache)-20], "truncated"},
		{cache[:30], "truncated"},
		{zipped(cache)[:200], "truncated"},
		{fixture(t, "t4.json")[:170], "truncated"},
		{"a,b\n1,2\n", "not a Blastune journal, Kernel Tuner cache"},
		{`{"name": "package"}`, "no trials under"},
		{`{"results": [1]}`, "not a Blastune journal"},
		{`{"results": []}`, "no trials"},
		{`{"tune_params_keys": ["a"], "cache": {`, "no trials"},
		{strings.Replace(cache, `"tile": 8, `, "", 1), `trial 1: parameter "tile" is missing`},
		{strings.Replace(cache, "2.0", "2,0", 1), "damaged"},
		{strings.Replace(cache, "2.0", "None", 1), "damaged"},
		{cache + cache, "more data"},
		{strings.Replace(fixture(t, "t4.json"), "microseconds", "ticks", 1), `"ticks" is unknown`},
		{`{"a":` + strings.Repeat("[", 20000), "depth"},
		{`{"a":"` + strings.Repeat("x", 3*maxValue), "limit of 4 MiB"},
		{"{" + strings.Repeat(" ", 3*maxValue), "limit of 4 MiB"},
		{zipped("{" + strings.Repeat(`"a":"`+strings.Repeat("x", 1<<20)+`",`, 12)), "200 times its size"},
		{`{"a": "\"[", "results": [` + strings.Repeat("{},", maxTrials+1), "more trials than the limit"},
		{`{"results": [` + manyValues.String(), "more values than the limit"},
	} {
		path := filepath.Join(t.TempDir(), "input.json")
		if err := os.WriteFile(path, []byte(c.content), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Load(path); err == nil || !strings.HasPrefix(err.Error(), path+": ") || !strings.Contains(err.Error()[len(path):], c.want) {
			t.Errorf("%.40q: got %v, want %q", c.content, err, c.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, name := range []string{"cache.json", "t4.json", "clblast.json"} {
		f.Add(fixture(f, name))
		f.Add(zipped(fixture(f, name)))
	}
	f.Fuzz(func(t *testing.T, content string) {
		runs, err := read(strings.NewReader(content))
		if err != nil {
			return
		}
		if err := results.Write(io.Discard, runs...); err != nil {
			t.Error(err)
		}
		for _, s := range split(runs[0]) {
			if err := WriteT4(io.Discard, s); err != nil {
				t.Error(err)
			}
		}
	})
}

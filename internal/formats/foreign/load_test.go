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

	"github.com/blastune/blastune/internal/cltest"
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
		"Python's numbers": cltest.Replace(t, clean, `1e20`, `Infinity, "NaN \" I": [NaN, -Infinity]`),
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

// t4File gives a file whose first trial has the given fields.
func t4File(metadata, fields string) string {
	return `{"metadata": {` + metadata + `}, "results": [{"configuration": {"tile": 1}, "invalidity": "correct", ` + fields + `}]}`
}

func TestT4TimesAreInTheirOwnUnits(t *testing.T) {
	const duration = `"objectives": ["TotalDuration"], "measurements": [{"name": "KernelDuration", "value": 1, "unit": "us"}, {"name": "TotalDuration", "value": 25, "unit": "Microseconds"}]`
	for file, want := range map[string]string{
		t4File("", `"times": {"compilation_time": 7, "runtimes": [24, 26]}, `+duration):                                          "2.5e-05 [2.4e-05 2.6e-05] 7e-06",
		t4File("", `"times": {"compilation_time": 7, "runtimes": [0.024]}, `+duration):                                           "2.5e-05 [2.4e-05] 0.007",
		t4File(`"timeunit": "ms"`, `"times": {"runtimes": [24]}, `+duration):                                                     "2.5e-05 [] 0",
		t4File("", `"objectives": ["latency"], "measurements": [{"name": "latency", "value": 25, "unit": "µs"}]`):                "2.5e-05 [] 0",
		t4File("", `"times": {"runtimes": [25]}, "measurements": [{"name": "Dauer", "value": 25, "unit": "us"}]`):                "2.5e-05 [2.5e-05] 0",
		t4File(`"TimeUnit": "Nanoseconds"`, `"objectives": "time", "measurements": [{"name": "time", "value": 25, "unit": ""}]`): "2.5e-08 [] 0",
		t4File("", `"measurements": [{"name": "power", "value": 9, "unit": "W"}, {"name": "time", "value": 2, "unit": "s"}]`):    "2 [] 0",
	} {
		first := mustRead(t, file).Trials[0]
		if got := fmt.Sprintf("%.3g %.3g %.3g", first.Time.Median, first.Time.Samples, first.Compile); got != want {
			t.Errorf("%s: got %s, want %s", file, got, want)
		}
	}
}

func TestARateOverTheTimeIsTheOnlyOtherObjective(t *testing.T) {
	cache := func(objective string, second float64) string {
		return fmt.Sprintf(`{"tune_params_keys": ["a"], "objective": %[1]q, "cache": {"1": {"a": 1, "time": 2, %[1]q: 50}, `+
			`"2": {"a": 2, "time": "InvalidConfig"}, "3": {"a": 3, "time": 4, %[1]q: %[2]g}}}`, objective, second)
	}
	if got := describe(mustRead(t, cache("GFLOP/s", 25)).Trials); got[0] != "a=1 ok 0.002" {
		t.Errorf("got %q", got)
	}
	for file, objective := range map[string]string{
		cache("GFLOP/s", 60): "GFLOP/s",
		cache("energy", 25):  "energy",
		t4File("", `"objectives": ["accuracy"], "times": {"runtimes": [3]}, "measurements": [{"name": "accuracy", "value": 0.5}]`): "accuracy",
		t4File("", `"objectives": ["time", "energy"], "times": {"runtimes": [3]}`):                                                 "energy",
	} {
		if _, err := read(strings.NewReader(file)); err == nil || !strings.Contains(err.Error(), `objective "`+objective+`"`) {
			t.Errorf("%s: got %v", file, err)
		}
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
	if p := mustRead(t, cltest.Replace(t, fixture(t, "cache.json"), "blur", "gemm")).Problems[0]; p.Flops() != 0 {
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
		{t4File("", `"measurements": [{"name": "time", "value": 9, "unit": "cycles"}]`), `"cycles" is unknown`},
		{strings.Replace(fixture(t, "clblast.json"), `"kernel": "XaxpyFastest"`, `"kernel": "Xaxpy"`, 1), "keep one kernel"},
		{"PK\x03\x04", "zip archive"},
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

package spec_test

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/tuning/custom"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/params"
	"github.com/blastune/blastune/spec"
)

func fixture(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// edited is a fixture with pairs of an old and a new text exchanged.
func edited(t testing.TB, name string, pairs ...string) string {
	t.Helper()
	text := fixture(t, name)
	for i := 0; i < len(pairs); i += 2 {
		if !strings.Contains(text, pairs[i]) {
			t.Fatalf("%s lacks %q", name, pairs[i])
		}
		text = strings.ReplaceAll(text, pairs[i], pairs[i+1])
	}
	return text
}

func folder(t testing.TB, text string) fstest.MapFS {
	return fstest.MapFS{
		"k/s.json": {Data: []byte(text)}, "k/scale.cl": {Data: []byte(fixture(t, "scale.cl"))}, "k/bounds.h": {Data: []byte(fixture(t, "bounds.h"))},
	}
}

func compile(files fstest.MapFS) (*spec.Kernel, error) {
	s, err := spec.LoadFS(files, "k/s.json")
	if err != nil {
		return nil, err
	}
	return s.Compile()
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

var roomy = kernels.Device{MaxWorkGroup: 256, LocalMemory: 1 << 15, GlobalMemory: 1 << 30, MaxBuffer: 1 << 30}

// meaning lists all that a tuning would see of a kernel.
func meaning(t *testing.T, k *spec.Kernel) []string {
	t.Helper()
	s := must(custom.Ready(k, roomy))(t)
	lines := []string{fmt.Sprint(s.Problem, s.Default.Config, s.Verified)}
	for c := range s.Space.All() {
		job := s.Job(c)
		lines = append(lines, fmt.Sprint(job.Timed.Launch, job.Timed.Case.Buffers, len(job.Checks)))
	}
	return lines
}

func TestReadsVersion1(t *testing.T) {
	k := must(must(spec.Load("testdata/v1.json"))(t).Compile())(t)
	v := must(k.Variant(nil))(t)
	if want := (cl.Range{Dims: 1, Global: [3]int{512}, Local: [3]int{16, 1, 1}}); v.Range != want || v.Config.String() != "GROUP=16 WORK=2" {
		t.Errorf("the default is %v over %v", v.Config, v.Range)
	}
	if !strings.HasPrefix(v.Source, "#define GROUP 16\n#define WORK 2\n") || !strings.Contains(v.Source, "#define END") || strings.Contains(v.Source, "#include") {
		t.Errorf("the source is\n%s", v.Source)
	}
	if v.Args[0] != cl.ScalarArg(int32(1000)) || v.Args[1] != cl.ScalarArg(float32(1.5)) || len(meaning(t, k)) != 1+5 {
		t.Errorf("got the arguments %v and %d variants", v.Args, len(meaning(t, k))-1)
	}
	if _, err := k.Variant(params.Config{"GROUP": 32, "WORK": 4}); err == nil || !strings.Contains(err.Error(), "GROUP * WORK <= 64") {
		t.Errorf("a variant outside the space gave %v", err)
	}
}

func TestUntidyFilesMeanTheSame(t *testing.T) {
	clean := fixture(t, "v1.json")
	windows := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }
	want := meaning(t, must(compile(folder(t, clean)))(t))
	for name, text := range map[string]string{
		"mark and CRLF":  windows(clean),
		"UTF-16":         must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean))(t),
		"title":          "My scaling kernel; March\n\n" + clean,
		"blank lines":    strings.ReplaceAll(clean, "\n", "\n\n"),
		"comments":       "// mine\n" + edited(t, "v1.json", `["17"]`, `["17",], /* odd */`) + "// end",
		"semicolons":     edited(t, "v1.json", `"[16, 32]"`, `"16; 32"`),
		"keys reordered": edited(t, "v1.json", `"GROUP": "[16, 32]",`, ``, `[1, 2, 4]`, `[1, 2, 4], "GROUP": [16, 32]`),
		"other order":    edited(t, "v1.json", `[1, 2, 4]`, `["4", 1, 2, 2]`),
		"letter case": edited(t, "v1.json", `"kernel"`, `"Kernel"`, `"type": "float"`, `"TYPE": "Float"`, `"update"`, `"Read-Write"`,
			"GROUP * WORK", "group * Work", `{"WORK": 2}`, `{"work": "2"}`),
		"no lists": edited(t, "v1.json", `["GROUP"]`, `"GROUP"`, `["17"]`, `17`, `1000`, `"10**3"`),
	} {
		files := folder(t, text)
		files["k/scale.cl"].Data = []byte(windows(fixture(t, "scale.cl")))
		if k, err := compile(files); err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := meaning(t, k); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestMistakesGetLineAndCause(t *testing.T) {
	for _, c := range []struct{ file, old, new, want string }{
		{"v1.json", `"version": 1`, `"version": 2`, ":2: the format has version 2"},
		{"v1.json", `"version": 1`, `"Local": 1`, `:13: "local" is ambiguous, since line 2`},
		{"v1.json", `"global"`, `"globl"`, `:12: the key "globl" is unknown`},
		{"v1.json", `"scale.cl"`, `"gone.cl"`, ":4: cannot read the source: open k/gone.cl"},
		{"v1.json", `"scale",`, `"scale";`, "line 3"},
		{"v1.json", `["17"]` + "\n}", `["17"`, "truncated"},
		{"v1.json", `1000`, `"1,500"`, ":5: \"1,500\": a list is no number"},
		{"v1.json", `1000`, `0`, ":5: sizes: the shape 0 has a size below 1"},
		{"v1.json", `"[16, 32]"`, `"1,5; 2"`, ":7: \"1,5; 2\" is ambiguous"},
		{"v1.json", `"[16, 32]"`, `"np.arange(3)"`, ":7: parameter GROUP: \"np.arange(3)\": the function np.arange is not supported"},
		{"v1.json", `"[16, 32]"`, `"range(5000)"`, ":7: parameter GROUP: it has 5000 values"},
		{"v1.json", `"[16, 32]"`, `["a\nb"]`, "does not fit on one line"},
		{"v1.json", `"GROUP":`, `"N":`, "the name is taken"},
		{"v1.json", `{"WORK": 2}`, `{"WORK": 3}`, "the default 3 is not among the values"},
		{"v1.json", `<= 64`, `<= LIMIT`, ":11: constraint 1: \"GROUP * WORK <= LIMIT\": the name LIMIT is unknown"},
		{"v1.json", `<= 64`, `< 'x'`, ":11: constraint 1"},
		{"v1.json", `<= 64`, `<= 4`, ":11: constraints: no configuration meets them all"},
		{"v1.json", `ceil(N / WORK)`, `N / 7`, ":12: global: \"N / 7\": 142.857"},
		{"v1.json", `["GROUP"]`, `["GROUP", 1]`, ":13: local: it has 2 dimensions"},
		{"v1.json", `"int", "value": "N"`, `"char", "value": "N"`, "1000 does not fit the type char; no configuration can be launched"},
		{"v1.json", `"int"`, `"size_t"`, ":15: argument n: the type \"size_t\" is not supported"},
		{"v1.json", `"name": "x"`, `"name": "\u001b[2Jx"`, ":17: argument  [2Jx"},
		{"v1.json", `"read"`, `"maybe"`, ":17: argument x: the access \"maybe\" is unknown"},
		{"v1.json", `"N", "access": "read"`, `"N * WORK", "access": "read"`, ":17: argument x"},
		{"v1.json", `, "expect": "factor * x[i] + y[i]"`, ``, ":18: argument y: there is nothing to verify it against"},
		{"v1.json", `["17"]`, `["3x3"]`, ":20: checks: the shape \"3x3\" does not match the declared sizes (N)"},
		{"v1.json", `["17"]`, strings.Repeat("[", 20000), "the limit is 10000"},
		{"v1.json", `["17"]`, strings.Repeat(" ", 1<<18), "larger than the limit"},
		{"t1.json", `"OpenCL"`, `"CUDA"`, ":11: the language CUDA is not supported"},
		{"t1.json", `"SharedMemory": 0`, `"Modifiers": [{}]`, `:18: "Modifiers" are not supported`},
		{"t1.json", `"Constant"`, `"Script"`, ":23: the FillType Script is not supported"},
		{"t1.json", `"int32"`, `"custom"`, `:20: argument n: the type "custom"`},
		{"t1.json", `"8 < GROUP * WORK <= 16"`, `"lambda p: p['WORK'] > 1"`, "a lambda is not supported"},
		{"t1.json", `"TargetName": "y"`, `"TargetName": "z"`, `:26: "z" is no argument`},
		{"t1.json", `"ReferenceArguments"`, `"Notes"`, `add "ReferenceArguments"; or accept unverified results with --unverified`},
	} {
		_, err := compile(folder(t, edited(t, c.file, c.old, c.new)))
		if err == nil || !strings.HasPrefix(err.Error(), "k/s.json:") || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.30s: got %v, want %q", c.new, err, c.want)
		}
	}
	for text, want := range map[string]string{"": "empty", "a,b\n1,2\n": "no specification", "[\n{}]": "no specification", "{}": `"kernel" is missing`} {
		if _, err := compile(folder(t, text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestT1LaunchSizes(t *testing.T) {
	for _, c := range []struct {
		edits  []string
		global int
	}{
		{nil, 1024},
		{[]string{`"CUDA"`, `"OpenCL"`}, 64},
		{[]string{`"SharedMemory": 0`, `"ProblemSize": [1000], "GridDivX": ["GROUP", "WORK"]`}, 1008},
	} {
		v := must(must(compile(folder(t, edited(t, "t1.json", c.edits...))))(t).Variant(nil))(t)
		if want := (cl.Range{Dims: 1, Global: [3]int{c.global}, Local: [3]int{16, 1, 1}}); v.Range != want {
			t.Errorf("%q: got %v, want %v", c.edits, v.Range, want)
		}
	}
}

func TestT1IsTunedOnlyForTime(t *testing.T) {
	for objective, refused := range map[string]bool{`"time"`: false, `"energy"`: true, `["Time", "energy"]`: true} {
		_, err := compile(folder(t, edited(t, "t1.json", `"BenchmarkName": "scale"`, `"Objective": `+objective)))
		if (err != nil) != refused || refused && !strings.Contains(err.Error(), `the objective "energy"`) {
			t.Errorf("%s: got %v", objective, err)
		}
	}
}

func TestT1SpaceServesWithoutItsKernel(t *testing.T) {
	s := must(spec.LoadFS(folder(t, edited(t, "t1.json", "scale.cl", "gone.cl")), "k/s.json"))(t)
	got := slices.Collect(must(s.Space())(t).All())
	if want := []params.Config{{"GROUP": 8, "WORK": 2}, {"GROUP": 16, "WORK": 1}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
	if _, err := s.Compile(); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("compiling it gave %v", err)
	}
}

func TestLabelsDefinesAndDeviceLimits(t *testing.T) {
	k := must(compile(folder(t, edited(t, "v1.json",
		`"[16, 32]",`, `[16, 512], "T": ["half", "float"], "SKEW": [0, 1],`, `"GROUP * WORK <= 64"]`,
		`"T == 'float'", "WORK % SKEW == 0"], "defines": {"TILE": "GROUP * WORK", "VECTOR": "T + '4'"}`))))(t)
	v := must(k.Variant(params.Config{"GROUP": 16, "WORK": 4}))(t)
	if want := map[string]string{"GROUP": "16", "WORK": "4", "T": "float", "SKEW": "1", "TILE": "64", "VECTOR": "float4"}; !reflect.DeepEqual(v.Macros, want) {
		t.Errorf("got %v", v.Macros)
	}
	if variants := len(meaning(t, k)) - 1; variants != 3 {
		t.Errorf("%d variants fit the device, want 3", variants)
	}
}

func TestHashesFollowTheirSubjects(t *testing.T) {
	identify := func(files fstest.MapFS) (string, int) {
		s := must(custom.Ready(must(compile(files))(t), roomy))(t)
		return s.SourceHash, s.Default.Version
	}
	files := folder(t, fixture(t, "v1.json"))
	hash, version := identify(files)
	if h, v := identify(folder(t, edited(t, "v1.json", "[1, 2, 4]", "[1, 2, 4, 8]"))); h != hash || v == version {
		t.Error("more values must keep the winner and retire the trials")
	}
	files["k/bounds.h"].Data = []byte("#include \"bounds.h\"\n/*\n#include \"scale.cl\"\n*/\n#define END(n) n")
	if h, v := identify(files); h == hash || v == version {
		t.Error("another header must retire the winner and the trials")
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(fixture(f, "v1.json"), fixture(f, "bounds.h"))
	f.Add(fixture(f, "t1.json"), "#include <scale.cl>\n")
	f.Fuzz(func(t *testing.T, text, header string) {
		files := folder(t, text)
		files["k/bounds.h"].Data = []byte(header)
		k, err := compile(files)
		if err != nil {
			if !strings.Contains(err.Error(), "k/s.json") {
				t.Errorf("the error names no file: %v", err)
			}
			return
		}
		if _, err := k.Variant(nil); err != nil {
			t.Errorf("a kernel has no default: %v", err)
		}
	})
}

package registry

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/familytest"
	"github.com/blastune/blastune/internal/kernel/level2/gemv"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

const versionsFile = "testdata/versions.json"

// A profile entry is trusted for as long as its family keeps its version, so a kernel
// must not change under the same version. versionsFile holds a hash of the source of
// every version. BLASTUNE_TEST_UPDATE=1 records new versions; it never replaces a hash.
func TestAChangedKernelHasANewVersion(t *testing.T) {
	recorded := map[string]string{}
	text, err := os.ReadFile(versionsFile)
	if err == nil {
		err = json.Unmarshal(text, &recorded)
	}
	if err != nil {
		t.Fatal(err)
	}
	update := os.Getenv("BLASTUNE_TEST_UPDATE") != ""
	for _, f := range All() {
		key, hash := fmt.Sprintf("%s v%d", f.Name, f.Version), sourceHash(t, f)
		switch want, known := recorded[key]; {
		case known && hash != want:
			t.Errorf("the source of %s has changed: raise its Version, then run this test with BLASTUNE_TEST_UPDATE=1", key)
		case !known && !update:
			t.Errorf("%s has no hash for %s: run this test with BLASTUNE_TEST_UPDATE=1", versionsFile, key)
		case !known:
			recorded[key] = hash
		}
	}
	if !update {
		return
	}
	if text, err = json.MarshalIndent(recorded, "", "  "); err == nil {
		err = os.WriteFile(versionsFile, append(text, '\n'), 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// sourceHash covers the programs of the family's starting variants, on each kind of
// device and for each of its routines and precisions.
func sourceHash(t *testing.T, f *family.Family) string {
	t.Helper()
	sources := map[plan.Source]bool{}
	for _, d := range []kernels.Device{familytest.AVX2, familytest.PlainGPU, familytest.Hopper} {
		for _, p := range hashedProblems(f) {
			for _, config := range f.Starts(d, p) {
				// A variant that declines the problem has no steps.
				planned, _ := Plan(d, plan.Dense(p), f.Variant(config))
				for _, step := range planned.Steps {
					if launch, ok := step.(plan.Launch); ok {
						sources[launch.Source] = true
					}
				}
			}
		}
	}
	hashes := map[string]bool{}
	for source := range sources {
		text, err := source.Text()
		if err != nil {
			t.Fatal(err)
		}
		hashes[fmt.Sprintf("%x", sha256.Sum256([]byte(withoutNames(text))))] = true
	}
	if len(hashes) == 0 && f != gemv.Gemm { // it has only sub-calls
		t.Errorf("family %s generated no program", f.Name)
	}
	sum := sha256.Sum256([]byte(strings.Join(slices.Sorted(maps.Keys(hashes)), "")))
	return fmt.Sprintf("%x", sum[:8])
}

// hashedProblems are fixed, so that a new routine or precision changes no family's hash.
func hashedProblems(f *family.Family) (problems []kernels.Problem) {
	forms := []kernels.Form{
		0, kernels.TransA, kernels.TransB, kernels.TransA | kernels.ConjA, kernels.Upper, kernels.Lower | kernels.TransA,
		kernels.BiasPerCol | kernels.GELU, kernels.BiasPerRow,
	}
	for _, precision := range []kernels.Precision{kernels.F16, kernels.F32, kernels.F64, kernels.C64} {
		for _, form := range forms {
			for _, edge := range []int{13, 2048} {
				shape := kernels.ShapeOf(slices.Repeat([]int{edge}, f.Op.Rank())...)
				p := kernels.Problem{Op: f.Op, Precision: precision, Form: form, Shape: shape}
				if p.Validate() == nil {
					problems = append(problems, p)
				}
				if p.Math = kernels.SplitF16; p.Validate() == nil {
					problems = append(problems, p)
				}
			}
		}
	}
	return problems
}

var (
	// A token is a comment, a string, a number, a word or one other character.
	token = regexp.MustCompile(`//.*|"(?:[^"\\]|\\.)*"|\d[\w.]*|\w+|\S`)
	// openCLWord matches the keywords, types, built-in functions and swizzles of OpenCL C.
	openCLWord = regexp.MustCompile(`^(__\w+|_Pragma|CLK_\w+|cl_\w+|(FLT|DBL|INT|LONG)_\w+|INFINITY|NAN|` +
		`(get|atomic|convert|as)_\w+|v(load|store)\w*|(u?(char|short|int|long)|half|float|double)\d*|s[0-9a-f]+|lo|hi|even|odd|[xyzw]{2,}|` +
		`if|else|for|while|do|break|continue|return|const|volatile|restrict|static|inline|void|bool|true|false|struct|union|typedef|sizeof|asm|` +
		`define|undef|pragma|barrier|mem_fence|min|max|fmin|fmax|clamp|abs|fabs|sqrt|hypot|select|fma|mad|isnan|isinf|isfinite|any|ldexp|ilogb|shuffle2?)$`)
)

// withoutNames drops comments and layout, and numbers the program's own names in the
// order of their first use.
func withoutNames(source string) string {
	var out strings.Builder
	numbers := map[string]string{}
	for _, word := range token.FindAllString(source, -1) {
		switch first := word[0]; {
		case strings.HasPrefix(word, "//") || word == `\`:
			continue
		case first == '_' || first|0x20 >= 'a' && first|0x20 <= 'z':
			if numbers[word] == "" {
				numbers[word] = fmt.Sprint("$", len(numbers))
				if openCLWord.MatchString(word) {
					numbers[word] = word
				}
			}
			word = numbers[word]
		}
		out.WriteString(word + " ")
	}
	return out.String()
}

func TestTheHashSeesCodeButNotNamesOrComments(t *testing.T) {
	const source = "int f(int a, int b) { return min(a, 2) - b; }"
	for text, same := range map[string]bool{
		"int g(int p,int q){ // a comment\n return min(p, 2) - q; }": true,
		"int f(int a, int b) { return max(a, 2) - b; }":              false,
		"int f(int a, int b) { return min(b, 2) - a; }":              false,
		"int f(int a, int b) { return min(a, 3) - b; }":              false,
	} {
		if got := withoutNames(text) == withoutNames(source); got != same {
			t.Errorf("%q counts as the same program: %t, want %t", text, got, same)
		}
	}
}

package kernels_test

import (
	"strings"
	"testing"

	"github.com/blastune/blastune/kernels"
)

func TestParseProblemReadsEverySpelling(t *testing.T) {
	for text, want := range map[string]string{
		"gemm f32 512x256x128 NT":         "gemm f32 512x256x128 NT",
		"GEMM:nt:512×256×128":             "gemm f32 512x256x128 NT",
		"dgemm:4x5x6:batch=100":           "gemm f64 4x5x6 batch 100",
		"zgemm complex128 4x5x6 CN":       "gemm c128 4x5x6 CN",
		"gemm half 4x5x6":                 "gemm f16 4x5x6",
		"gemm bfloat16 4x5x6":             "gemm bf16 4x5x6",
		"sgemm 4x5x6 split-tf32 batch 3":  "gemm f32 4x5x6 batch 3 split-tf32",
		"gbmv f64 9x8x3 TN skew -2":       "gbmv f64 9x8x3 TN skew -2",
		"strsm 8x4 T+lower+right":         "trsm f32 8x4 TN+lower+right",
		"idamax 77":                       "iamax f64 77",
		"dsdot 77":                        "dsdot f32 77",
		"  scal\tsingle   1000  strict  ": "scal f32 1000",
	} {
		p, err := kernels.ParseProblem(text)
		if err != nil || p.String() != want {
			t.Errorf("%q: got %s, %v; want %s", text, p, err, want)
		}
	}
}

func TestParseProblemNamesTheMistake(t *testing.T) {
	for text, want := range map[string]string{
		" : ":                   "names no routine",
		"xgemm 4x4x4":           `unknown routine "xgemm"`,
		"gemm f64":              "needs a shape",
		"dgemm f32 4x4x4":       "dgemm is in f64, not in f32",
		"gemm fp8 4x4x4":        `unknown precision "fp8"`,
		"gemm 4x4x4 8x8x8":      "keep one",
		"gemm 4x4x4 batch=":     "lacks its number",
		"gemm 4x4x4 batch=many": "malformed batch count",
		"gemm 4x4x4 split-f8":   "unknown math mode",
		"gemm 4x4":              "does not suit gemm",
		"hrot 4":                "has no precision",
	} {
		if _, err := kernels.ParseProblem(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzParseProblem(f *testing.F) {
	f.Add("gbmv c64 9x8x3 C skew -2")
	f.Add("sgemm:4x5x6:TT+upper:batch=2:split-tf32")
	f.Fuzz(func(t *testing.T, text string) {
		p, err := kernels.ParseProblem(text)
		if err != nil {
			return
		}
		if again, err := kernels.ParseProblem(p.String()); err != nil || again != p {
			t.Errorf("%q is printed as %q, which reads as %v, %v", text, p, again, err)
		}
	})
}

package bench

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/blastune/blastune/internal/tuning/selection"
	"github.com/blastune/blastune/kernels"
)

var gpu = kernels.Device{FP64: true, GlobalMemory: 80 << 30, MaxBuffer: 20 << 30}

func TestProblems(t *testing.T) {
	for want, r := range map[string]Request{
		"[gemm f32 4096x4096x4096 gemv f32 4096x4096 dot f32 16777216 axpy f32 16777216]": {},
		"[gemm f64 8x8x8 gemm f64 8x8x8 NT dot f32 5]":                                    {Specs: []string{"GEMM:8x8x8:f64:nn,nt", "dot:5", "dot 5"}},
		"[gemm c64 2x3x4 CN batch 7]":                                                     {Specs: []string{"gemm c64 2x3x4 CN batch 7"}},
		"[gemm f32 2x3x4 gemm f64 2x3x4]":                                                 {Specs: []string{"sgemm,dgemm:2x3x4"}, Flags: selection.Flags{Precisions: []string{"f16"}}},
		"[gemv f64 2x3 dot c64 4]":                                                        {Flags: selection.Flags{Ops: []string{"dgemv", "dot"}, Precisions: []string{"c64"}, Shapes: []string{"2x3", "4"}}},
		"[gbmv f32 9x8x3 TN skew -2]":                                                     {Specs: []string{"gbmv f32 9x8x3 TN skew -2"}},
		"[gemm f32 2x3x4 split-tf32]":                                                     {Specs: []string{"gemm:2x3x4:split-tf32"}},
		"[dot c128 9 axpy f32 9]":                                                         {Specs: []string{"dot", "axpy:f32"}, Flags: selection.Flags{Precisions: []string{"c128"}, Shapes: []string{"9"}}},
		"[gemm f32 3x3x3 gemm f32 6x6x6 gemm f32 12x12x12]":                               {Sweep: "3..20"},
		"[gemv f32 10x10 gemv f32 15x15 gemv f32 20x20]":                                  {Sweep: "10..20+5", Specs: []string{"gemv"}},
		"[sbmv f32 64x8 NN+upper]":                                                        {Sweep: "64..64", Specs: []string{"sbmv"}},
	} {
		if got, err := r.Problems(gpu); err != nil || fmt.Sprint(got) != want {
			t.Errorf("got %v, %v; want %s", got, err, want)
		}
	}
}

func TestHeadlineSuitsTheDevice(t *testing.T) {
	cpu := gpu
	cpu.CPU = true
	for edge, device := range map[int]kernels.Device{4096: gpu, 1536: cpu} {
		problems, err := (&Request{Specs: []string{selection.Headline}}).Problems(device)
		want := kernels.Problem{Op: kernels.Gemm, Precision: kernels.F64, Shape: kernels.MNK(edge, edge, edge)}
		if err != nil || !slices.Contains(problems, want) {
			t.Errorf("got %v, %v; want %s among them", problems, err, want)
		}
	}
}

func TestBadRequests(t *testing.T) {
	for want, r := range map[string]Request{
		`unknown routine "gem"`:   {Specs: []string{"gem:8x8x8"}},
		`unknown precision "f31"`: {Specs: []string{"gemm:f31"}},
		"dgemm is in f64":         {Specs: []string{"dgemm:f32"}},
		"trsv has no precision":   {Specs: []string{"htrsv,strsv"}},
		"does not suit gemm":      {Specs: []string{"gemm:8"}},
		"malformed batch count":   {Specs: []string{"gemm:batch=many"}},
		"malformed transposition": {Specs: []string{"gemm:fast"}},
		"nothing to time":         {Specs: []string{"gemm:8x8x0"}},
		"malformed sweep":         {Sweep: "64..8"},
		"more than 1000 sizes":    {Sweep: "1..99999999999+1"},
	} {
		if _, err := r.Problems(gpu); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzProblems(f *testing.F) {
	f.Add("gemm:f32,c64:8x8x8:NT:batch=3", "")
	f.Add("gemv", "8..64+8")
	f.Fuzz(func(t *testing.T, spec, sweep string) {
		problems, _ := (&Request{Specs: []string{spec}, Sweep: sweep}).Problems(gpu)
		for _, p := range problems {
			if err := p.Validate(); err != nil {
				t.Error(err)
			}
		}
	})
}

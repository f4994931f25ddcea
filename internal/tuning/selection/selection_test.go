package selection

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/kernels"
)

var smallGPU = kernels.Device{Identity: kernels.Identity{Name: "Radeon 7900"}, GlobalMemory: 4 << 30, MaxBuffer: 1 << 30}

func TestFlagsCombineIntoProblems(t *testing.T) {
	for want, flags := range map[string]Flags{
		"[gemm f32 8x8x8]":                               {Shapes: []string{"8x8x8"}},
		"[dot f32 5 gemm f32 2x3x4]":                     {Ops: []string{"DOT", "gemm"}, Shapes: []string{"5", "2x3x4"}},
		"[gemv f32 4x4 gemv f32 4x4 TN]":                 {Ops: []string{"gemv"}, Shapes: []string{"4x4"}, Trans: []string{"all"}},
		"[axpy f16 7 axpy bf16 7 axpy f32 7 axpy c64 7]": {Ops: []string{"axpy"}, Shapes: []string{"7"}, Precisions: []string{"all"}},
		"[gemm f32 8x8x8 batch 3]":                       {Shapes: []string{"8x8x8"}, Batch: 3},
		"[dot f32 67108864 dot f32 1048576]":             {Ops: []string{"dot"}},
	} {
		if got, err := flags.Problems(smallGPU, Tuning); err != nil || fmt.Sprint(got) != want {
			t.Errorf("%+v: got %v, %v, want %s", flags, got, err, want)
		}
	}
}

func TestALevelSelectsAllItsRoutines(t *testing.T) {
	device := smallGPU
	device.FP64 = true
	for level := 1; level <= 3; level++ {
		problems, err := (&Flags{Ops: []string{fmt.Sprint("level", level)}}).Problems(device, Tuning)
		for _, op := range kernels.Ops() {
			if got := slices.ContainsFunc(problems, func(p kernels.Problem) bool { return p.Op == op }); err != nil || got != (op.Level() == level) {
				t.Errorf("level%d holds %s: %t, %v", level, op, got, err)
			}
		}
	}
}

func TestAPrecisionThatTheDeviceLacksIsRefusedOnlyIfNamed(t *testing.T) {
	if _, err := (&Flags{Precisions: []string{"f32", "f64"}}).Problems(smallGPU, Tuning); !errors.Is(err, kernels.ErrUnsupported) {
		t.Errorf("got %v", err)
	}
	standard := Standard(smallGPU)
	if len(standard) == 0 || slices.ContainsFunc(standard, func(p kernels.Problem) bool { return p.Precision == kernels.F64 }) {
		t.Errorf("the standard set is %v", standard)
	}
}

func TestDevicesArePickedByNumberOrName(t *testing.T) {
	all := []Device{{0, smallGPU}, {1, kernels.Device{Identity: kernels.Identity{Name: "Xeon", Platform: "PoCL"}}}}
	for want, words := range map[string][]string{"[0 1]": {"all", "1"}, "[1 0]": {"pocl", "RADEON"}, "[0]": {"7900"}, "[1]": {"1"}} {
		picked, err := pick(all, words)
		var got []int
		for _, d := range picked {
			got = append(got, d.Index)
		}
		if err != nil || fmt.Sprint(got) != want {
			t.Errorf("%q: got %v, %v", words, got, err)
		}
	}
	if _, err := pick(all, []string{"2"}); !errors.Is(err, cl.ErrNoDevice) {
		t.Errorf("got %v", err)
	}
}

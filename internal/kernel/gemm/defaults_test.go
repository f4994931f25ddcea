package gemm

import (
	"errors"
	"slices"
	"testing"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/familytest"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

func request(t *testing.T, problem string) plan.Request {
	t.Helper()
	p, err := kernels.ParseProblem("gemm " + problem)
	if err != nil {
		t.Fatal(err)
	}
	return plan.Dense(p)
}

func kernelsOf(p plan.Plan) (names []string) {
	for _, step := range p.Steps {
		if launch, ok := step.(plan.Launch); ok {
			names = append(names, launch.Kernel)
		}
	}
	return names
}

func TestDefaultsCountTheirLaunches(t *testing.T) {
	one := []string{"gemm"}
	for _, c := range []struct {
		device  kernels.Device
		problem string
		family  *family.Family
		kernels []string
		split   bool
	}{
		{familytest.Hopper, "f32 64x64x65536", MMA, one, true},
		{familytest.Hopper, "f32 4097x4097x1023", MMA, one, false},
		{familytest.Hopper, "f32 4097x4097x4097", MMA, []string{"realign", "gemm"}, false},
		{familytest.Hopper, "f32 4097x4097x4097 NT", MMA, []string{"realign", "gemm"}, false},
		{familytest.Hopper, "f32 4097x4097x4097 TN", MMA, one, false},
		{familytest.Hopper, "f64 4096x4096x4096", MMATMA, one, true},
		{familytest.Hopper, "f64 4095x4095x4095", MMATMA, []string{"realign", "gemm"}, true},
		{familytest.Hopper, "f64 4096x4096x4096 NT+upper", MMA, one, false},
		{familytest.Hopper, "f16 101x103x107", MMA, one, false},
		{familytest.Hopper, "f16 8x4096x4096 NT", WGMMA, one, true},
		{familytest.Hopper, "f16 4096x4096x4096", WGMMA, one, false},
		{familytest.Hopper, "f16 4097x4097x4097", WGMMA, []string{"realign", "gemm"}, false},
		{familytest.Ampere, "f32 64x64x65536", Tiled, one, true},
		{familytest.PlainGPU, "f32 64x64x65536", Tiled, []string{"gemm", "reduce_split_k"}, true},
		{familytest.PlainGPU, "f32 64x64x512", Tiled, one, false},
	} {
		r := request(t, c.problem)
		if fit := c.family.Fit(c.device, r.Problem); fit != family.Best {
			t.Errorf("%s has the fit %d for %s on %s, want the best", c.family.Name, fit, c.problem, c.device.Name)
			continue
		}
		p, err := c.family.Plan(c.device, r, c.family.Starts(c.device, r.Problem)[0])
		if err != nil || !slices.Equal(kernelsOf(p), c.kernels) || c.split && p.Scratch == 0 {
			t.Errorf("%s on %s: kernels %v with %d bytes of scratch (%v); want %v, split: %t", c.problem, c.device.Name, kernelsOf(p), p.Scratch, err, c.kernels, c.split)
		}
	}
}

// For unaligned operands it would be a ninth program.
func TestTheAlignedDefaultIsOfferedOnlyWhereRowsAreAligned(t *testing.T) {
	for problem, want := range map[string]bool{
		"f32 1000x1000x1000":    true,
		"f32 1001x1000x1000":    true,
		"f32 1001x1000x1000 TN": false,
		"f32 1000x1001x1000":    false,
		"f32 1000x1001x1000 NT": true,
		"f32 1000x1000x1001 NT": false,
		"f32 1025x1025x1025 NT": true,  // both operands are copied
		"f32 1025x1025x1025":    false, // only A is
	} {
		target := family.Target{Device: familytest.Hopper, Problem: request(t, problem).Problem}
		if got := slices.ContainsFunc(f32Defaults(target), func(p mmaGemm) bool { return p.repaysLdmatrix(target) }); got != want {
			t.Errorf("%s has the aligned default: %t, want %t", problem, got, want)
		}
	}
}

// Three tiles for each compute unit and a split remainder look balanced at these shapes, but took a third longer on an H200.
func TestFewLongWorkGroupsAreNotMixedWithManyShortOnes(t *testing.T) {
	for _, problem := range []string{"f32 5375x143x4289", "f32 3802x196x2357", "f32 798x1035x6364 TT"} {
		target := family.Target{Device: familytest.Hopper, Problem: request(t, problem).Problem}
		d, units := mmaStarts(target)[0].traits(target), target.Device.ComputeUnits
		if s, _ := d.schedule(target); s.dataParallelTiles > 0 && s.dataParallelTiles < d.resident(target.Device)*units && s.splitGroups > units {
			t.Errorf("%s has the schedule %+v", problem, s)
		}
	}
}

func TestOnlyTMANeedsRoomToRealign(t *testing.T) {
	r := request(t, "f16 4097x4097x4097")
	r.Scratch = 40 << 20 // enough for one operand
	if _, err := WGMMA.Plan(familytest.Hopper, r, WGMMA.Starts(familytest.Hopper, r.Problem)[0]); !errors.Is(err, plan.ErrUnsuited) {
		t.Errorf("wgmma: %v, want it to decline", err)
	}
	p, err := MMA.Plan(familytest.Hopper, r, MMA.Starts(familytest.Hopper, r.Problem)[0])
	if err != nil || !slices.Equal(kernelsOf(p), []string{"gemm"}) || p.Scratch > r.Scratch {
		t.Errorf("mma: kernels %v with %d bytes of scratch (%v), want it to read the operands in place", kernelsOf(p), p.Scratch, err)
	}
}

func TestSplitTF32IsUsedOnlyWhereItIsFaster(t *testing.T) {
	p, device := request(t, "f32 2048x2048x2048").Problem, familytest.Ampere
	p.Math = kernels.SplitTF32
	for _, device.FastTF32 = range []bool{false, true} {
		if got := MMA.Fit(device, p) == family.Best; got != device.FastTF32 {
			t.Errorf("with FastTF32 %t, the tensor cores serve: %t", device.FastTF32, got)
		}
	}
}

func TestVariantsOfTheFirstReleaseStillRun(t *testing.T) {
	for f, stored := range map[*family.Family]map[string]int{
		WGMMA: {"TileM": 128, "TileN": 256, "TileK": 64, "Schedule": 0, "Wave": 1, "Band": 8, "Stages": 4, "Pending": 1},
		Tiled: {"TileM": 128, "TileN": 128, "TileK": 16, "Schedule": 1, "Wave": 2, "Band": 8, "ItemM": 8, "ItemN": 8, "Stages": 2, "Unroll": 16, "Registers": 128},
	} {
		if err := f.Check(familytest.Hopper, request(t, "f16 512x512x512").Problem, f.Upgrade(stored)); err != nil {
			t.Error(err)
		}
	}
}

func TestLittleScratchMemoryMeansFewerSplits(t *testing.T) {
	r := request(t, "f32 64x64x65536")
	config := MMA.Starts(familytest.Hopper, r.Problem)[0]
	ample, err := MMA.Plan(familytest.Hopper, r, config)
	r.Scratch = ample.Scratch / 2
	scarce, scarceErr := MMA.Plan(familytest.Hopper, r, config)
	if err != nil || scarceErr != nil || scarce.Scratch == 0 || scarce.Scratch > r.Scratch {
		t.Errorf("it takes %d bytes of %d (%v, %v), want a split that fits", scarce.Scratch, r.Scratch, err, scarceErr)
	}
}

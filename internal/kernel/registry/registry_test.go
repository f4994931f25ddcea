package registry

import (
	"errors"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/blastune/blastune/internal/kernel/familytest"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/params"
)

func randomProblem(op kernels.Op, random *rand.Rand) kernels.Problem {
	choices := []int{0, 1, 2, 5, 16, 33, 100, 256, 1000, 4097}
	for {
		sizes := make([]int, op.Rank())
		for i := range sizes {
			sizes[i] = choices[random.IntN(len(choices))]
		}
		p := kernels.Problem{Op: op, Precision: op.Precisions()[random.IntN(len(op.Precisions()))], Shape: kernels.ShapeOf(sizes...)}
		p.Form = kernels.Form(random.Uint32()) & op.Forms(p.Precision)
		if p.Validate() == nil {
			return p
		}
	}
}

// Whatever the device, the call and the scratch limit, some default must serve.
func TestEveryCallHasADefault(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, d := range familytest.Devices {
		for _, op := range kernels.Ops() {
			rounds := 8
			if op == kernels.Gemm {
				rounds = 200
			}
			for range rounds {
				r := plan.Dense(randomProblem(op, random))
				r.Scratch = []int{0, 4096, plan.DefaultScratch}[random.IntN(3)]
				if random.IntN(2) == 0 {
					r.Layouts[0].Align = r.Operands()[0].Size
				}
				if !slices.ContainsFunc(Defaults(d, r.Problem), func(v kernels.Variant) bool { return plans(t, d, r, v) }) {
					t.Errorf("no default serves %s with %d bytes of scratch on %s", r.Problem, r.Scratch, d.Name)
				}
			}
		}
	}
}

func plans(t *testing.T, d kernels.Device, r plan.Request, v kernels.Variant) bool {
	t.Helper()
	p, err := Plan(d, r, v)
	if err != nil && !errors.Is(err, plan.ErrUnsuited) {
		t.Errorf("%s on %s: %v", r.Problem, d.Name, err)
	}
	return err == nil && p.Scratch <= r.Scratch
}

func TestPlanRefusesWhatIsNotInTheSpace(t *testing.T) {
	r := plan.Dense(kernels.Problem{Op: kernels.Gemm, Precision: kernels.F32, Shape: kernels.MNK(64, 64, 64)})
	good := Defaults(familytest.AVX2, r.Problem)[0]
	with := func(changes params.Config) kernels.Variant {
		v := good
		v.Config = maps.Clone(v.Config)
		maps.Copy(v.Config, changes)
		return v
	}
	if _, err := Plan(familytest.AVX2, r, with(nil)); err != nil {
		t.Fatal(err)
	}
	for name, v := range map[string]kernels.Variant{
		"an unlisted value":       with(params.Config{"Rows": 7}),
		"an unknown parameter":    with(params.Config{"x; #include": 1}),
		"a broken constraint":     with(params.Config{"Rows": 14, "Vectors": 6}),
		"an unknown family":       {Family: "../gemm", Config: good.Config},
		"another device's family": Defaults(familytest.Hopper, r.Problem)[0],
	} {
		if _, err := Plan(familytest.AVX2, r, v); err == nil {
			t.Errorf("a variant with %s was planned", name)
		}
	}
}

// The tensor-core families run on few machines, so a change to their source must at
// least be seen. After one, run the tests on such a device, then this one with
// BLASTUNE_TEST_UPDATE=1.
func TestTensorCoreSource(t *testing.T) {
	for name, p := range map[string]kernels.Problem{
		"mma-c64":     {Precision: kernels.C64, Form: kernels.TransA | kernels.ConjA},
		"wgmma-f16":   {Precision: kernels.F16, Form: kernels.TransB},
		"mma-tma-f64": {Precision: kernels.F64},
	} {
		p.Op, p.Shape = kernels.Gemm, kernels.MNK(2048, 2048, 2048)
		steps, err := Plan(familytest.Hopper, plan.Dense(p), Defaults(familytest.Hopper, p)[0])
		if err != nil {
			t.Fatal(err)
		}
		launch, _ := steps.Steps[0].(plan.Launch)
		got, err := launch.Source.Text()
		path := filepath.Join("testdata", name+".golden")
		if err == nil && os.Getenv("BLASTUNE_TEST_UPDATE") != "" {
			err = os.WriteFile(path, []byte(got), 0o644)
		}
		if want, _ := os.ReadFile(path); err != nil || got != string(want) {
			t.Errorf("the source differs from %s (error: %v)", path, err)
		}
	}
}

func TestDeepShapesFillTheDevice(t *testing.T) {
	p := kernels.Problem{Op: kernels.Gemm, Precision: kernels.F32, Shape: kernels.MNK(64, 64, 65536)}
	for _, d := range []kernels.Device{familytest.PlainGPU, familytest.Ampere, familytest.Hopper} {
		if v := Defaults(d, p)[0]; v.Config["Schedule"] == 0 {
			t.Errorf("%s leaves the depth of %s whole: %s", d.Name, p, v)
		}
	}
}

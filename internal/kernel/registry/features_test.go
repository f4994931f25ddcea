package registry

import (
	"encoding/json"
	"testing"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/familytest"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/params"
)

func problemOf(t *testing.T, text string) kernels.Problem {
	t.Helper()
	p, err := kernels.ParseProblem(text)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestAFamilyGetsOnlyTheFeaturesThatItDeclares(t *testing.T) {
	type none struct{}
	var planned kernels.Math
	plain := family.Define(family.Spec[none]{
		Name: "plain", Op: kernels.Gemm, Fit: family.ForAll, Starts: func(family.Target) []none { return []none{{}} },
		Plan: func(_ kernels.Device, r plan.Request, _ none) (plan.Plan, error) {
			planned = r.Math
			return plan.Plan{}, nil
		},
	})
	for _, text := range []string{"gemm bf16 8x8x8", "gemm f32-f16-f32 8x8x8", "gemm f32 8x8x8 NN+relu", "gemm f32 8x8x8 NN+bias-per-col"} {
		if p := problemOf(t, text); plain.Check(familytest.Hopper, p, params.Config{}) == nil || len(plain.Starts(familytest.Hopper, p)) > 0 {
			t.Errorf("a family without features was offered %s", p)
		}
	}
	split := problemOf(t, "gemm f32 8x8x8 split-f16")
	planned = split.Math
	if _, err := plain.Plan(familytest.Hopper, plan.Dense(split), params.Config{}); err != nil || planned != kernels.Strict || plain.Fit(familytest.Hopper, split) != family.Best {
		t.Errorf("it saw %s in the math mode %s (error: %v)", split, planned, err)
	}
}

// firstSubCall is the first problem that the default's plan hands to another family.
func firstSubCall(t *testing.T, d kernels.Device, p kernels.Problem) string {
	t.Helper()
	planned, err := Plan(d, plan.Dense(p), Defaults(d, p)[0])
	if err != nil {
		t.Fatal(err)
	}
	for _, step := range planned.Steps {
		if call, ok := step.(plan.SubCall); ok {
			return call.Problem.String()
		}
	}
	return ""
}

func TestPlansHandOnTheRightProblem(t *testing.T) {
	for text, want := range map[string]string{
		"gemm f32 4096x1x512":                              "gemv f32 4096x512",
		"gemm c64 1x4096x512 NC":                           "gemv c64 4096x512 RN",
		"gemm f32-f16-f32 1x4096x512 NN+bias-per-col+gelu": "gemv f16-f32-f32 512x4096 TN+bias-per-row+gelu",
		"syrk f32 4096x512 N+upper split-f16":              "gemm f32 4096x4096x512 NT+upper split-f16",
	} {
		for _, d := range []kernels.Device{familytest.AVX2, familytest.PlainGPU, familytest.Hopper} {
			if got := firstSubCall(t, d, problemOf(t, text)); got != want {
				t.Errorf("%s on %s calls %q, want %q", text, d.Name, got, want)
			}
		}
	}
}

// The first release ignores unknown fields, but refuses an unknown precision, form or math mode.
func TestNewKindsOfProblemAreStoredInFieldsThatTheFirstReleaseChecks(t *testing.T) {
	const want = `{"op":"gemm","precision":"f32-f16-f32","shape":"2x3x4","form":"NT+bias-per-col+silu"}`
	if got, err := json.Marshal(problemOf(t, "gemm f32-f16-f32 2x3x4 NT+silu+bias-per-col")); err != nil || string(got) != want {
		t.Errorf("got %s (error: %v), want %s", got, err, want)
	}
}

func TestTheFirstReleasesVariantsStillPlan(t *testing.T) {
	for text, v := range map[string]kernels.Variant{
		"gemv 99x99":         {Family: "gemv-rows", Config: params.Config{"WorkGroup": 256, "Lanes": 128, "Rows": 2, "VectorWidth": 4, "Unroll": 4, "Waves": 4}},
		"gemv 99x99 T":       {Family: "gemv-columns", Config: params.Config{"WorkGroup": 512, "Lanes": 8, "VectorWidth": 4, "Unroll": 8, "Waves": 1}},
		"gbmv 99x99x9":       {Family: "band-teams", Config: params.Config{"WorkGroup": 256, "Outputs": 8, "Unroll": 8}},
		"spmv 99 N+upper":    {Family: "band-strips", Config: params.Config{"Rows": 4, "VectorWidth": 4, "Waves": 4, "Split": 1}},
		"symv 99 N+upper":    {Family: "mirror-tiles", Config: params.Config{"WorkGroup": 256, "Tile": 64, "Rows": 4}},
		"trsv 99 N+upper":    {Family: "solve-relay", Config: params.Config{"WorkGroup": 128, "Nap": 50}},
		"tpsv 99 N+upper":    {Family: "solve-teams", Config: params.Config{"WorkGroup": 256, "Outputs": 32, "Block": 128}},
		"trsv 99 N+lower":    {Family: "solve-strips", Config: params.Config{"Rows": 4, "VectorWidth": 4, "Block": 512}},
		"ger 99x99":          {Family: "outer-tiles", Config: params.Config{"WorkGroup": 128, "Lanes": 32, "Rows": 4, "Columns": 4}},
		"syr 99 N+upper":     {Family: "outer-rows", Config: params.Config{"VectorWidth": 4, "Waves": 4}},
		"trsm 99x99 N+upper": {Family: "trsm", Config: params.Config{"Leaf": 64, "Strip": 32, "Step": 16, "VectorWidth": 1, "WorkGroup": 256, "Batched": 0}},
		"gemm 99x99x99": {Family: "gemm-cpu", Config: params.Config{
			"Rows": 6, "Vectors": 2, "VectorWidth": 8, "Unroll": 4, "BlockN": 128, "BlockK": 128, "PackA": 0, "PackB": 1, "Prefetch": 2, "Jobs": 1,
		}},
	} {
		if _, err := Plan(familytest.Hopper, plan.Dense(problemOf(t, text)), v); err != nil {
			t.Errorf("%s: %v", text, err)
		}
	}
}

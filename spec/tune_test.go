package spec_test

import (
	"context"
	"errors"
	"maps"
	"os"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/results"
	"github.com/blastune/blastune/spec"
	"github.com/blastune/blastune/tuner"
)

func TestMain(m *testing.M) {
	tuner.WorkerMain()
	os.Exit(m.Run())
}

// cpu gives the test a home of its own and a CPU device, on which a kernel may hang.
func cpu(t *testing.T) (*cl.Device, int) {
	t.Helper()
	t.Setenv("BLASTUNE_HOME", t.TempDir())
	t.Setenv("TMPDIR", t.TempDir())
	t.Setenv("BLASTUNE_PROFILE", "")
	return cltest.PoCL(t)
}

var everything = tuner.Options{Strategy: "exhaustive", Budget: 2 * time.Minute}

func tune(ctx context.Context, o tuner.Options, device int, k *spec.Kernel) (*results.Run, error) {
	runs, err := tuner.Tune(ctx, o, tuner.Target{Device: device, Kernels: []*spec.Kernel{k}})
	if len(runs) == 0 {
		return nil, err
	}
	return runs[0].Run, err
}

// The fault is an argument, so that the driver compiles all variants once.
const faultySource = `
__kernel void twice(int fault, int n, __global float* x, __global float* y, __local float* tile) {
  int i = get_global_id(0);
  if (i >= n + (fault == 1)) return;
  tile[get_local_id(0)] = 2 * x[i];
  if (fault != 2 || i != n - 1) y[i] = tile[get_local_id(0)];
  if (fault == 3) x[i] = 0;
  if (fault == 4) y[i] *= 1.001f;
  if (fault == 5 && n == 5) y[i] = 0;
  if (fault == 6) y[(long)n << 36] = 0;
  while (fault == 7 && n > 5) ((volatile __global float*)y)[i] = 1;
}
#if FAULT == 8
#error refused
#endif`

func twice(faults spec.Expr) *spec.Spec {
	return &spec.Spec{
		Kernel: "twice", Source: faultySource, Sizes: []spec.Size{{Name: "N", Value: 1001}},
		Parameters: []spec.Parameter{{Name: "FAULT", Values: faults}},
		Global:     []spec.Expr{"N"}, Local: []spec.Expr{"8"}, Checks: []kernels.Shape{kernels.N(5)},
		Arguments: []spec.Argument{
			{Name: "fault", Type: "int", Value: "FAULT"},
			{Name: "n", Type: "int", Value: "N"},
			{Name: "x", Type: "float", Count: "N"},
			{Name: "y", Type: "float", Count: "N", Access: spec.Write},
			{Name: "tile", Type: "float", Count: "8", Access: spec.Local},
		},
		Reference: spec.Reference{Host: func(_ kernels.Shape, b spec.Buffers) error {
			for i, x := range spec.View[float32](b, "x") {
				spec.View[float32](b, "y")[i] = 2 * x
			}
			return nil
		}},
	}
}

func TestFaultyVariantsAreRecordedAndNeverWin(t *testing.T) {
	device, index := cpu(t)
	k := must(twice("range(9)").Compile())(t)
	o := everything
	o.Timeout = 3 * time.Second
	run := must(tune(t.Context(), o, index, k))(t)
	want := []string{
		"ok", "wrong at size 5: it wrote past the end of y", "wrong at size 5: y[4] is NaN", "wrong at size 5: it changed x", "wrong at size 5: y[",
		"wrong at size 5: y[0] is 0", "crash", "timeout", "build",
	}
	for _, trial := range run.Trials {
		fault := trial.Variant.Config["FAULT"]
		if got := string(trial.Status) + " " + trial.Message; !strings.HasPrefix(got, want[fault]) {
			t.Errorf("fault %d: got %q, want %q", fault, got, want[fault])
		}
	}
	if v := must(k.Best(device))(t); len(run.Trials) != len(want) || !v.Verified || v.Config["FAULT"] != 0 {
		t.Errorf("%v won after %d trials", v.Config, len(run.Trials))
	}
	for shape, tuned := range map[kernels.Shape]bool{kernels.N(2000): true, kernels.N(1 << 20): true} {
		if v := must(must(k.At(shape))(t).Best(device))(t); v.Tuned != tuned || v.Range.Global[0] != shape.N() {
			t.Errorf("at %s got %+v, tuned %t", shape, v.Range, v.Tuned)
		}
	}
	changed := twice("range(9)")
	changed.Source += "\n// changed"
	if must(must(changed.Compile())(t).Best(device))(t).Tuned {
		t.Error("a winner outlived its source")
	}
}

func TestBadReferenceEndsTheRun(t *testing.T) {
	for want, reference := range map[string]spec.Reference{
		"would prove nothing":         {Host: func(kernels.Shape, spec.Buffers) error { return nil }},
		"no data today":               {Host: func(kernels.Shape, spec.Buffers) error { return errors.New("no data today") }},
		"the reference kernel failed": {Kernel: "missing"},
		"running the reference":       {Kernel: "twice"},
	} {
		_, index := cpu(t)
		s := twice("[6, 0]")
		s.Reference, s.Checks = reference, nil
		run, err := tune(t.Context(), everything, index, must(s.Compile())(t))
		if err == nil || !strings.Contains(err.Error(), want) || len(run.Trials) > 0 {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAReferenceWithTooFewWorkItemsIsBlamedAndCostsNoWinner(t *testing.T) {
	device, index := cpu(t)
	s := &spec.Spec{
		Kernel: "pairs", Sizes: []spec.Size{{Name: "N", Value: 64}}, Parameters: []spec.Parameter{{Name: "UNUSED", Values: "[1, 2]"}},
		Source: `__kernel void pairs(__global int* y) { y[2 * get_global_id(0)] = y[2 * get_global_id(0) + 1] = 1; }
			__kernel void plain(__global int* y) { y[get_global_id(0)] = 1; }`,
		Global: []spec.Expr{"N // 2"}, Arguments: []spec.Argument{{Name: "y", Type: "int", Count: "N", Access: spec.Write}},
		Reference: spec.Reference{Kernel: "plain", Global: []spec.Expr{"N"}},
	}
	sound := must(s.Compile())(t)
	must(tune(t.Context(), everything, index, sound))(t)
	s.Reference.Global = nil
	const want = `y[32], which the reference kernel left unwritten: give the reference a "global"`
	if _, err := tune(t.Context(), everything, index, must(s.Compile())(t)); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
	if !must(sound.Best(device))(t).Tuned {
		t.Error("the stored winner is gone")
	}
}

func TestMostlyWrongVariantsPointAtTheSpecification(t *testing.T) {
	_, index := cpu(t)
	for faults, warned := range map[spec.Expr]bool{"[0, 2, 4]": true, "[0, 4, 9]": false} {
		run := must(tune(t.Context(), everything, index, must(twice(faults).Compile())(t)))(t)
		if got := strings.Join(run.End.Warnings, "\n"); strings.Contains(got, "check the reference") != warned {
			t.Errorf("%s: the warnings are %q", faults, got)
		}
	}
}

func TestASlowReferenceDoesNotHoldUpAnInterrupt(t *testing.T) {
	_, index := cpu(t)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	s := twice("[0]")
	s.Reference.Host = func(kernels.Shape, spec.Buffers) error {
		interrupt()
		<-t.Context().Done()
		return nil
	}
	if _, err := tune(ctx, everything, index, must(s.Compile())(t)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestUnverifiedResultsAreLabelled(t *testing.T) {
	device, index := cpu(t)
	s := twice("[4]")
	s.Reference, s.Checks = spec.Reference{}, nil
	if _, err := s.Compile(); !errors.Is(err, spec.ErrNoReference) {
		t.Fatalf("got %v", err)
	}
	s.Unverified = true
	k := must(s.Compile())(t)
	run := must(tune(t.Context(), everything, index, k))(t)
	v := must(k.Best(device))(t)
	if !v.Tuned || v.Verified || run.Trials[0].Variant.Family != "twice-unverified" || !strings.Contains(run.End.Warnings[0], "unverified") {
		t.Errorf("got %+v, %v", run.Trials[0].Variant, run.End.Warnings)
	}
	if must(must(k.At(kernels.N(1002)))(t).Best(device))(t).Tuned {
		t.Error("a winner that passed no other shape serves one")
	}
}

func TestResumesUnlessEdited(t *testing.T) {
	_, index := cpu(t)
	interrupted := func(values spec.Expr) *results.Run {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		o := everything
		o.Progress = func(p tuner.Progress) {
			if p.Trials > 0 {
				cancel()
			}
		}
		run, err := tune(ctx, o, index, must(twice(values).Compile())(t))
		if !errors.Is(err, context.Canceled) {
			t.Fatalf("got %v", err)
		}
		return run
	}
	first, second := interrupted("[0, 9]"), interrupted("[0, 9, 10]")
	last := must(tune(t.Context(), everything, index, must(twice("[0, 9, 10]").Compile())(t)))(t)
	if second.ID == first.ID || last.ID != second.ID || len(last.Trials) != 3 {
		t.Errorf("the runs are %s, %s and %s, with %d trials", first.ID, second.ID, last.ID, len(last.Trials))
	}
}

func TestTunesFilesOfBothFormats(t *testing.T) {
	counting := make([]float32, 1000)
	for i := range counting {
		counting[i] = float32(i)
	}
	raw := edited(t, "t1.json", `"Generator", "DataSource": "i"`, `"BinaryRaw", "DataSource": "x.bin"`)
	for _, c := range []struct{ text, want string }{
		{edited(t, "v1.json", "<= 64", "== 16"), ""},
		{raw, ""},
		{edited(t, "t1.json", "2 * i + 3", "2 * i + 3.01"), "y[0] is 3 and should be 3.00999"},
		{strings.Replace(raw, "996", "997", 1), "k/x.bin has 4000 bytes and the buffer takes 4004"},
	} {
		device, index := cpu(t)
		files := folder(t, c.text)
		files["k/x.bin"] = &fstest.MapFile{Data: cl.Bytes(counting)}
		k, o := must(compile(files))(t), everything
		o.Queues, o.OutOfOrder = 2, true
		_, err := tune(t.Context(), o, index, k)
		if won := must(k.Best(device))(t).Verified; won != (c.want == "") || (err == nil) != won || !won && !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

// The first value of STEP does not compile, and the reference shares the file. Each
// variant leaves STEP partial sums; the last drops an element.
func TestTunesAReductionWhoseFirstValueDoesNotCompile(t *testing.T) {
	device, index := cpu(t)
	files := fstest.MapFS{"total.json": {Data: []byte(`{
		"kernel": "partial", "sizes": {"N": 300}, "parameters": {"STEP": [0, 3, 5]}, "global": ["max(STEP, 1)"], "local": [1],
		"source": [
			"#if STEP == 0", "#error no step", "#endif",
			"__kernel void partial(__global int* sums, __global const int* x, int n) {",
			"  int sum = 0;",
			"  for (int i = get_global_id(0); i < n - (STEP == 5); i += STEP) sum += x[i] + 1;",
			"  sums[get_global_id(0)] = sum;",
			"}",
			"__kernel void serial(__global int* sums, __global const int* x, int n) { for (int i = 0; i < n; i++) sums[0] += x[i] + 1; }"],
		"arguments": [
			{"name": "sums", "type": "int", "count": "max(STEP)", "access": "write", "compare": "sum"},
			{"name": "x", "type": "int", "count": "N"}, {"name": "n", "type": "int", "value": "N"}],
		"reference": {"kernel": "serial", "global": [1]}}`)}}
	k := must(must(spec.LoadFS(files, "total.json"))(t).Compile())(t)
	got := map[int]results.Status{}
	for _, trial := range must(tune(t.Context(), everything, index, k))(t).Trials {
		got[trial.Variant.Config["STEP"]] = trial.Status
	}
	want := map[int]results.Status{0: results.Build, 3: results.OK, 5: results.Wrong}
	if v := must(k.Best(device))(t); !maps.Equal(got, want) || v.Config["STEP"] != 3 {
		t.Errorf("%v won after the trials %v", v.Config, got)
	}
}

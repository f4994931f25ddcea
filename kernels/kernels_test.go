package kernels_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/blastune/blastune/kernels"
)

func TestParseShape(t *testing.T) {
	for text, want := range map[string]kernels.Shape{
		"7": kernels.N(7), "0": kernels.N(0), "3x4": kernels.MN(3, 4), "3 X 4 × 5": kernels.MNK(3, 4, 5),
	} {
		if got, err := kernels.ParseShape(text); err != nil || got != want {
			t.Errorf("ParseShape(%q) = %v, %v; want %v", text, got, err, want)
		}
	}
	for _, text := range []string{"", "x", "3x", "-1", "1.5", "1x2x3x4", "1e3", "99999999999999999999"} {
		if _, err := kernels.ParseShape(text); err == nil || !strings.Contains(err.Error(), "MxNxK") {
			t.Errorf("ParseShape(%q) gives %v; want an error that shows the right form", text, err)
		}
	}
}

func TestParseForm(t *testing.T) {
	for text, want := range map[string]kernels.Form{
		"N": 0, "nt": kernels.TransB, "CR": kernels.TransA | kernels.ConjA | kernels.ConjB,
		"T+Upper+unit": kernels.TransA | kernels.Upper | kernels.Unit,
	} {
		if got, err := kernels.ParseForm(text); err != nil || got != want {
			t.Errorf("ParseForm(%q) = %v, %v; want %v", text, got, err, want)
		}
	}
	for _, text := range []string{"", "X", "NNN", "N+", "upper", "NN+sideways", "é"} {
		if _, err := kernels.ParseForm(text); err == nil {
			t.Errorf("ParseForm(%q) succeeds", text)
		}
	}
}

func FuzzShapeAndFormSurviveText(f *testing.F) {
	for _, seed := range []string{"3x4x5", "1×2", "CT+lower+right", "n", "+"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if s, err := kernels.ParseShape(text); err == nil {
			if again, err := kernels.ParseShape(s.String()); err != nil || again != s {
				t.Errorf("shape %v reads back as %v, %v", s, again, err)
			}
		}
		if form, err := kernels.ParseForm(text); err == nil {
			if again, err := kernels.ParseForm(form.String()); err != nil || again != form {
				t.Errorf("form %v reads back as %v, %v", form, again, err)
			}
		}
	})
}

func gemm(precision kernels.Precision, m, n, k int) kernels.Problem {
	return kernels.Problem{Op: kernels.Gemm, Precision: precision, Shape: kernels.MNK(m, n, k)}
}

func TestValidateNamesTheCause(t *testing.T) {
	for cause, spoil := range map[string]func(*kernels.Problem){
		"unknown routine": func(p *kernels.Problem) { p.Op = "gemmm" },
		"no precision":    func(p *kernels.Problem) { p.Precision = "f8" },
		"no math mode":    func(p *kernels.Problem) { p.Math = kernels.SplitTF32 },
		"no form":         func(p *kernels.Problem) { p.Form = kernels.ConjA },
		"batch":           func(p *kernels.Problem) { p.Batch = -1 },
		"MxNxK":           func(p *kernels.Problem) { p.Shape = kernels.N(4) },
		"negative":        func(p *kernels.Problem) { p.Shape = kernels.MNK(1, -1, 1) },
		"too large":       func(p *kernels.Problem) { p.Shape = kernels.MNK(1<<31, 1, 1) },
	} {
		p := gemm(kernels.F64, 2, 3, 4)
		if err := p.Validate(); err != nil {
			t.Fatal(err)
		}
		spoil(&p)
		if err := p.Validate(); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%v gives %v; want an error with %q", p, err, cause)
		}
	}
}

func TestCosts(t *testing.T) {
	batch := gemm(kernels.C64, 2, 3, 4)
	batch.Batch = 10
	for _, c := range []struct {
		problem      kernels.Problem
		flops, bytes float64
	}{
		{gemm(kernels.F32, 2, 3, 4), 48, 4 * (8 + 12 + 6)},
		{batch, 1920, 80 * (8 + 12 + 6)},
		{kernels.Problem{Op: kernels.Axpy, Precision: kernels.F64, Shape: kernels.N(10)}, 20, 240},
	} {
		if flops, bytes := c.problem.Flops(), c.problem.Bytes(); flops != c.flops || bytes != c.bytes {
			t.Errorf("%v costs %v flops and %v bytes; want %v and %v", c.problem, flops, bytes, c.flops, c.bytes)
		}
	}
}

func TestSupports(t *testing.T) {
	d := kernels.Device{MaxBuffer: 4 << 20, GlobalMemory: 10 << 20}
	if err := d.Supports(gemm(kernels.C64, 512, 512, 512)); err != nil {
		t.Error(err)
	}
	for cause, p := range map[string]kernels.Problem{
		"no double precision": gemm(kernels.C128, 1, 1, 1),
		"largest buffer":      gemm(kernels.F32, 2048, 1, 1024),
		"it takes 12 MiB":     gemm(kernels.F32, 1024, 1024, 1024),
	} {
		if err := d.Supports(p); !errors.Is(err, kernels.ErrUnsupported) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%v gives %v; want ErrUnsupported with %q", p, err, cause)
		}
	}
}

func TestProblemAsJSON(t *testing.T) {
	const text = `{"op":"gemm","precision":"f32","math":"split-tf32","shape":"2x3x4","batch":5,"form":"NT"}`
	want := gemm(kernels.F32, 2, 3, 4)
	want.Math, want.Batch, want.Form = kernels.SplitTF32, 5, kernels.TransB
	var got kernels.Problem
	if err := json.Unmarshal([]byte(text), &got); err != nil || got != want {
		t.Errorf("read %v, %v; want %v", got, err, want)
	}
	if written, err := json.Marshal(want); err != nil || string(written) != text {
		t.Errorf("wrote %s, %v; want %s", written, err, text)
	}
}

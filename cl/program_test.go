package cl_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/cltest"
)

func TestProgramReloadsFromItsBinary(t *testing.T) {
	q := cltest.Queue(t, 0)
	binary, err := cltest.Own(q.Context().BuildProgram(source, ""))(t).Binary(q.Device())
	cltest.Check(t, err)
	p := cltest.Own(q.Context().LoadProgram(q.Device(), binary, ""))(t)
	names, err := p.KernelNames()
	if slices.Sort(names); !slices.Equal(names, []string{"affine", "kinds"}) {
		t.Errorf("kernels %q, error %v", names, err)
	}
	k, x := cltest.Own(p.NewKernel("affine"))(t), cltest.Buffer(t, q.Context(), []int32{1, 2, 3, 4})
	if info, err := k.Info(q.Device()); err != nil || info.MaxWorkGroupSize < 1 || k.NumArgs() != 4 {
		t.Errorf("kernel of %d arguments: %+v, error %v", k.NumArgs(), info, err)
	}
	cltest.Check(t, q.Launch(k, four, affine(x, x, -1, 0), nil, nil))
	expect(t, q, x, []int32{-1, -2, -3, -4})
	if _, err := p.NewKernel("afine"); !errors.Is(err, cl.ErrInvalidKernelName) || !strings.Contains(err.Error(), "affine") {
		t.Errorf("the error for a wrong name does not list the kernels: %v", err)
	}
}

func TestBuildErrorCarriesTheLog(t *testing.T) {
	_, err := cltest.Context(t).BuildProgram("__kernel void k(__global int *x) { *x = undeclared; }", "")
	if build, ok := errors.AsType[*cl.BuildError](err); !ok || !strings.Contains(build.Log, "undeclared") || !errors.Is(err, cl.ErrBuildFailure) {
		t.Errorf("got %v", err)
	}
}

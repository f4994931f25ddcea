package peers

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/tuning/oracle"
	"github.com/blastune/blastune/kernels"
)

// check runs a problem on a library and has the oracle judge it.
func check(l Library, p kernels.Problem) error {
	c := oracle.Plain(p, oracle.Mantissas)
	c.Unguarded = true
	_, err := oracle.Check(func(host *oracle.Call) error {
		call := Call{Problem: p, Scalars: host.Scalars}
		for _, o := range host.Operands {
			b, err := l.Memory().Upload(o.Data)
			if err != nil {
				return err
			}
			defer b.Release()
			call.Buffers = append(call.Buffers, b)
		}
		start, err := l.Bind(call)
		if err != nil {
			return err
		}
		err = errors.Join(start(), l.Wait())
		for i, b := range call.Buffers {
			err = errors.Join(err, b.Read(host.Operands[i].Data))
		}
		if p.Op == kernels.Iamax {
			result := host.Operands[1].Data
			binary.NativeEndian.PutUint64(result, uint64(l.Index(result)))
		}
		return err
	}, c)
	return err
}

// smallProblems lists a routine in every precision and form, with unequal sizes.
func smallProblems(op kernels.Op) (problems []kernels.Problem) {
	shape := kernels.ShapeOf([]int{13, 7, 5}[:op.Rank()]...)
	for _, precision := range op.Precisions() {
		for form := range op.Forms(precision) + 1 {
			for _, p := range []kernels.Problem{{}, {Batch: 5}, {Skew: 2}} {
				p.Op, p.Precision, p.Shape, p.Form = op, precision, shape, form
				if p.Validate() == nil {
					problems = append(problems, p)
				}
			}
		}
	}
	return problems
}

// checkAll checks every call that the library has. It must have one for each
// routine but those that it lacks.
func checkAll(t *testing.T, l Library, lacks string, unchecked ...kernels.Op) {
	for _, op := range kernels.Ops() {
		if slices.Contains(unchecked, op) {
			continue
		}
		passed := 0
		for _, p := range smallProblems(op) {
			if err := check(l, p); err == nil {
				passed++
			} else if !errors.Is(err, ErrNoRoutine) {
				t.Error(err)
			}
		}
		if lacking := strings.Contains(" "+lacks+" ", " "+string(op)+" "); lacking != (passed == 0) {
			t.Errorf("%s: %d calls passed, and the library is to lack %s", op, passed, lacks)
		}
	}
}

func TestOpenBLASGetsEveryRoutineRight(t *testing.T) {
	checkAll(t, open(OpenOpenBLAS(""))(t), "axpyby had")
}

func open(l Library, err error) func(*testing.T) Library {
	return func(t *testing.T) Library {
		t.Helper()
		cltest.Check(t, err)
		t.Cleanup(func() { cltest.Check(t, l.Close()) })
		return l
	}
}

func TestOpenBLASLeavesOldKernels(t *testing.T) {
	if !cltest.InChild(t) {
		cltest.Rerun(t, "OPENBLAS_CORETYPE=Prescott", "OPENBLAS_NUM_THREADS=1")
		return
	}
	l := open(OpenOpenBLAS(""))(t)
	want := []string{fmt.Sprintf(" %d threads", runtime.NumCPU())}
	if best := bestCores(); best != nil {
		want = append(want, best[0])
	}
	for _, part := range want {
		if !strings.Contains(strings.ToLower(l.Detail()), part) {
			t.Errorf("%q lacks %q", l.Detail(), part)
		}
	}
	cltest.Check(t, check(l, kernels.Problem{Op: kernels.Gemm, Precision: kernels.F32, Shape: kernels.MNK(300, 200, 100)}))
}

func newOpenCL(t *testing.T) *OpenCL {
	memory, err := NewOpenCL(cltest.Queue(t, 0))
	cltest.Check(t, err)
	t.Cleanup(func() { cltest.Check(t, memory.Close()) })
	return memory
}

// CLBlast compiles for seconds for each routine, so these stand for each way of
// passing an argument.
func TestCLBlastTakesEveryKindOfArgument(t *testing.T) {
	l := open(OpenCLBlast("", newOpenCL(t), nil))(t)
	for _, p := range []kernels.Problem{
		{Op: kernels.Axpy, Precision: kernels.C64, Shape: kernels.N(13)},
		{Op: kernels.Axpy, Precision: kernels.C128, Shape: kernels.N(13)},
		{Op: kernels.Dot, Precision: kernels.F64, Shape: kernels.N(13)},
		{Op: kernels.Spr, Precision: kernels.F32, Shape: kernels.N(13), Form: kernels.Lower},
	} {
		if err := check(l, p); err != nil {
			t.Error(err)
		}
	}
}

func TestTunedCLBlastStandsApart(t *testing.T) {
	t.Setenv("BLASTUNE_HOME", t.TempDir())
	memory := newOpenCL(t)
	shipped := open(OpenCLBlast("", memory, nil))(t)
	// No device takes this work-group, so a call fails exactly where it is in force.
	tuned := open(OpenCLBlast("", memory, []Parameters{
		{"Xaxpy", kernels.C64, map[string]int{"VW": 1, "WGS": 64}},
		{"Xaxpy", kernels.C64, map[string]int{"WGS": 1 << 20, "WPT": 1}},
	}))(t)
	p := kernels.Problem{Op: kernels.Axpy, Precision: kernels.C64, Shape: kernels.N(13)}
	if err := check(tuned, p); err == nil || strings.Contains(err.Error(), "not timed") {
		t.Error("the parameters had no effect")
	}
	if err := check(shipped, p); err != nil {
		t.Errorf("the parameters reached CLBlast as shipped: %v", err)
	}
	for want, p := range map[string]Parameters{
		"one is missing": {"Xaxpy", kernels.F32, map[string]int{"VW": 1}},
		"no such kernel": {"Xnothing", kernels.F32, map[string]int{"VW": 1}},
	} {
		if _, err := OpenCLBlast("", memory, []Parameters{p}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", p, err, want)
		}
	}
}

func TestCLBlastIsTunedOnlyWhereItsKernelIs(t *testing.T) {
	t.Setenv("BLASTUNE_HOME", t.TempDir())
	xgemm, err := parseList("GEMMK=0 KREG=1 KWG=8 KWI=1 MDIMA=4 MDIMC=4 MWG=8 NDIMB=4 NDIMC=4 NWG=8 SA=0 SB=0 STRM=0 STRN=0 VWM=1 VWN=1")
	cltest.Check(t, err)
	l := open(OpenCLBlast("", newOpenCL(t), []Parameters{xgemm, {"GemmRoutine", kernels.F32, map[string]int{"XGEMM_MIN_INDIRECT_SIZE": 10}}}))(t)
	for text, want := range map[string]string{
		"sgemm 9x9x9": "XgemmDirect", "dgemm 9x9x9": "in f64", "ssymm 9x9 N+upper": "XgemmDirect", "sgemv 9x9 T": "Xgemv or XgemvFast", "sger 9x9": "Xger",
	} {
		p, err := kernels.ParseProblem(text)
		cltest.Check(t, err)
		if err := check(l, p); err == nil || !strings.Contains(err.Error(), "not timed") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
	cltest.Check(t, check(l, kernels.Problem{Op: kernels.Gemm, Precision: kernels.F32, Shape: kernels.MNK(13, 11, 9), Form: kernels.TransB}))
	if c, ok := l.(*clblast); !ok || c.temporary == nil {
		t.Error("the padded gemm got no work space")
	}
}

func TestAMissingLibraryNamesTheRemedy(t *testing.T) {
	absent := filepath.Join(t.TempDir(), "absent.so")
	for want, open := range map[string]func() (Library, error){
		"--clblast-lib":      func() (Library, error) { return OpenCLBlast(absent, nil, nil) },
		"--openblas-lib":     func() (Library, error) { return OpenOpenBLAS(absent) },
		"is another library": func() (Library, error) { return OpenOpenBLAS(fileNames("clblast", "1")[0]) },
	} {
		if _, err := open(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// On an NVIDIA GPU this checks cuBLAS itself, and elsewhere a stand-in with its rules.
func TestCUBLASGetsEveryRoutineRight(t *testing.T) {
	device := cltest.Device(t)
	standIn := device.Info().ComputeMajor == 0
	if standIn && !cltest.InChild(t) {
		dir := t.TempDir()
		driver := filepath.Join(dir, "libcuda.so.1")
		if out, err := exec.Command("cc", "-shared", "-fPIC", "-o", driver, "testdata/cuda.c", "-lopenblas").CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		cltest.Check(t, os.Symlink(driver, filepath.Join(dir, "libcublas.so.13")))
		cltest.Rerun(t, "LD_LIBRARY_PATH="+dir+":"+os.Getenv("LD_LIBRARY_PATH"), "CUDA_STAND_IN_NAME="+device.Info().Name)
		return
	}
	l := open(OpenCUBLAS("", device, false))(t)
	var unchecked []kernels.Op
	if !standIn {
		// cuBLAS 13.1 reads the imaginary parts of C's diagonal, where the oracle puts NaN.
		unchecked = append(unchecked, kernels.Her2k)
	}
	checkAll(t, l, "axpby axpyby had dsdot sdsdot", unchecked...)
	// Each goroutine may be on a thread that has never seen the context.
	OnAllCores(1, func(from, to int) {
		if from == to {
			return
		}
		if err := errors.Join(l.Memory().Empty(), l.Wait()); err != nil {
			t.Error(err)
		}
	})
	if !standIn {
		return
	}
	t.Setenv("CUDA_STAND_IN_FAIL", "1")
	if err := check(l, kernels.Problem{Op: kernels.Gemm, Precision: kernels.F32, Shape: kernels.MNK(2, 3, 4)}); err == nil || !strings.Contains(err.Error(), "status 13") {
		t.Errorf("a failed call gave %v", err)
	}
	t.Setenv("CUDA_STAND_IN_NAME", "a third GPU")
	if _, err := OpenCUBLAS("", device, false); err == nil || !strings.Contains(err.Error(), "is no CUDA device") {
		t.Errorf("another device gave %v", err)
	}
}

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
	"unsafe"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/dtype"
	"github.com/blastune/blastune/kernels"
)

// cuBLAS's constants.
const (
	// The default math mode has no TF32. This flag also keeps hgemm's partial sums in f32.
	noReducedPrecisionReduction = 16
	tf32TensorOpMath            = 3
	hostPointers                = 0
	devicePointers              = 1
	compute32                   = 68
	defaultAlgorithm            = ^uintptr(0)
)

var cublasOptions = map[int]uintptr{noTrans: 0, trans: 1, conjTrans: 2, lower: 0, upper: 1, nonUnit: 0, unit: 1, left: 0, right: 1}

type cublas struct {
	*cuda
	blas    library
	session uintptr
	// pointers says where cuBLAS now expects scalars and results.
	pointers uintptr
	tf32     bool
}

// OpenCUBLAS loads cuBLAS, from path or, if that is empty, from where CUDA and
// Python's packages put it. It runs on the same GPU as the OpenCL device. With tf32,
// it may round f32 operands to TF32.
func OpenCUBLAS(path string, device *cl.Device, tf32 bool) (Library, error) {
	// The environment can make cuBLAS trade precision for speed behind a program's back.
	for _, name := range []string{"NVIDIA_TF32_OVERRIDE", "CUBLAS_EMULATE_SINGLE_PRECISION", "CUBLAS_EMULATE_DOUBLE_PRECISION"} {
		if err := os.Unsetenv(name); err != nil {
			return nil, err
		}
	}
	driver, err := openCUDA(device)
	if err != nil {
		return nil, err
	}
	c := &cublas{cuda: driver, tf32: tf32}
	if c.blas, err = find(path, "cublasCreate_v2", cublasFiles()...); err != nil {
		return nil, errors.Join(fmt.Errorf("%w; install cuBLAS or give --cublas-lib", err), driver.close())
	}
	if err := c.callBLAS("cublasCreate_v2", uintptr(unsafe.Pointer(&c.session))); err != nil {
		return nil, errors.Join(err, driver.close())
	}
	mode := uintptr(noReducedPrecisionReduction)
	if tf32 {
		mode |= tf32TensorOpMath
	}
	if err := c.callBLAS("cublasSetMathMode", c.session, mode); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

// cublasFiles lists where cuBLAS may be, newest release first.
func cublasFiles() []string {
	folders := []string{"/usr/local/cuda*/lib64", "/opt/cuda/lib64"}
	for _, name := range []string{"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"} {
		if root := os.Getenv(name); root != "" {
			folders = append(folders, root+"/lib64", root+"/lib", root+"/bin", root+"/bin/x64")
		}
	}
	if python, err := exec.LookPath("python3"); err == nil {
		folders = append(folders, filepath.Dir(filepath.Dir(python))+"/lib/python3*/*-packages/nvidia/*/lib")
	}
	var files []string
	for _, release := range []string{"13", "12", "11"} {
		file := "libcublas.so." + release
		if runtime.GOOS == "windows" {
			file = "cublas64_" + release + ".dll"
		}
		files = append(files, file)
		for _, folder := range folders {
			found, _ := filepath.Glob(filepath.Join(folder, file))
			files = append(files, found...)
		}
	}
	return files
}

//go:uintptrescapes
func (c *cublas) callBLAS(name string, args ...uintptr) error {
	function, err := c.blas.symbol(name)
	if err != nil {
		return err
	}
	return cublasError(name, c.callAndReleaseThread(function, args...))
}

func cublasError(name string, status int32) error {
	if status == 0 {
		return nil
	}
	return fmt.Errorf("%s failed with cuBLAS status %d", name, status)
}

func (c *cublas) Detail() string {
	var v int32
	if err := c.callBLAS("cublasGetVersion_v2", c.session, uintptr(unsafe.Pointer(&v))); err != nil {
		return c.blas.path
	}
	arithmetic := "no TF32"
	if c.tf32 {
		arithmetic = "f32 as TF32"
	}
	return fmt.Sprintf("cuBLAS %d.%d.%d, %s", v/10000, v/100%100, v%100, arithmetic)
}

func (c *cublas) Memory() Memory { return c.cuda }
func (c *cublas) Rest()          {}

func (c *cublas) Index(result []byte) int { return int(binary.NativeEndian.Uint32(result)) - 1 }

func (c *cublas) Close() error {
	return errors.Join(c.callBLAS("cublasDestroy_v2", c.session), c.close())
}

func (c *cublas) Bind(call Call) (func() error, error) {
	name, args, err := describe(call, true)
	if err != nil {
		return nil, err
	}
	words, scalars, err := c.marshal(call.Problem, args)
	if err != nil {
		return nil, err
	}
	name = cublasName(call.Problem, name)
	function, err := c.blas.symbol(name)
	if err != nil {
		return nil, err
	}
	// A result stays on the device, as Blastune's does.
	pointers := uintptr(hostPointers)
	if slices.ContainsFunc(args, func(a argument) bool { return a.kind == resultKind }) {
		pointers = devicePointers
	}
	return func() error {
		if c.pointers != pointers {
			if err := c.callBLAS("cublasSetPointerMode_v2", c.session, pointers); err != nil {
				return err
			}
			c.pointers = pointers
		}
		status := c.callAndKeepThread(function, words...)
		runtime.KeepAlive(scalars)
		return cublasError(name, status)
	}, nil
}

// cublasName takes half precision to the calls that can accumulate in f32.
func cublasName(p kernels.Problem, name string) string {
	switch {
	case dtype.Of(p.Precision).Half() && p.Batch > 0:
		return "cublasGemmStridedBatchedEx"
	case dtype.Of(p.Precision).Half():
		return "cublasGemmEx"
	case p.Op == kernels.Transpose:
		return "cublas" + capital(letter(p), 0) + "geam"
	case p.Batch > 0:
		return "cublas" + capital(name, 0) + "StridedBatched"
	}
	return "cublas" + capital(name, 0) + "_v2"
}

// marshal gives the machine words of a call, and the scalars that some of them point to.
func (c *cublas) marshal(p kernels.Problem, args []argument) (words []uintptr, scalars []unsafe.Pointer, err error) {
	words = []uintptr{c.session}
	for _, a := range args {
		switch a.kind {
		case sizeKind:
			words = append(words, uintptr(a.value))
		case optionKind:
			option, ok := cublasOptions[a.value]
			if !ok {
				return nil, nil, errForm
			}
			words = append(words, option)
		case scalarKind, rotationKind:
			scalars = append(scalars, a.pointer())
			words = append(words, uintptr(scalars[len(scalars)-1]))
		case arrayKind:
			words = append(words, a.buffer.Handle())
			if dtype.Of(p.Precision).Half() {
				words = append(words, uintptr(dtype.Of(p.Precision).CUDA))
			}
			if words = append(words, uintptr(a.value)); p.Batch > 0 {
				words = append(words, uintptr(a.elements))
			}
		default:
			words = append(words, a.buffer.Handle())
		}
	}
	if p.Batch > 0 {
		words = append(words, uintptr(p.Batch))
	}
	if dtype.Of(p.Precision).Half() {
		words = append(words, compute32, defaultAlgorithm)
	}
	return words, scalars, nil
}

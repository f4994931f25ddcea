package cl

import (
	"sync"
	"syscall"
	"unsafe"

	"github.com/ebitengine/purego"
)

const installAdvice = "macOS ships OpenCL.framework; if this version lacks it, install a loader and PoCL " +
	"(brew install opencl-icd-loader pocl)"

const lastSignal = 31

var libraryNames = []string{"/System/Library/Frameworks/OpenCL.framework/OpenCL", "libOpenCL.dylib"}

var findSigaction = sync.OnceValues(func() (uintptr, error) {
	return purego.Dlsym(purego.RTLD_DEFAULT, "sigaction")
})

func sigaction(signal syscall.Signal, set, get *signalAction) bool {
	addr, err := findSigaction()
	if err != nil {
		return false
	}
	code, _, _ := purego.SyscallN(addr, uintptr(signal), uintptr(unsafe.Pointer(set)), uintptr(unsafe.Pointer(get)))
	return int32(code) == 0
}

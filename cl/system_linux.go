package cl

import (
	"syscall"
	"unsafe"
)

const installAdvice = "install your GPU vendor's OpenCL driver, or PoCL for the CPU " +
	"(Debian and Ubuntu: sudo apt install ocl-icd-libopencl1 pocl-opencl-icd)"

const lastSignal = 31

var libraryNames = []string{"libOpenCL.so.1", "libOpenCL.so"}

func sigaction(signal syscall.Signal, set, get *signalAction) bool {
	const maskBytes = 8
	_, _, errno := syscall.RawSyscall6(syscall.SYS_RT_SIGACTION, uintptr(signal),
		uintptr(unsafe.Pointer(set)), uintptr(unsafe.Pointer(get)), maskBytes, 0, 0)
	return errno == 0
}

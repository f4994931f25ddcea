package cl

import (
	"errors"
	"fmt"
)

// Errors that arise before the driver is called.
var (
	ErrNoDriver     = errors.New("no OpenCL driver found")
	ErrNoLoader     = fmt.Errorf("%w: the OpenCL library does not load", ErrNoDriver)
	ErrNoDevice     = errors.New("no such OpenCL device")
	ErrReleased     = errors.New("used after its release")
	ErrWrongContext = errors.New("belongs to another context")
	ErrOutOfRange   = errors.New("out of range")
)

// Status is an OpenCL error code. Errors from the driver wrap one: test for it
// with errors.Is, or get it with errors.As.
type Status int32

// The codes that callers commonly handle.
const (
	ErrDeviceNotFound       Status = -1
	ErrAllocationFailure    Status = -4
	ErrOutOfResources       Status = -5
	ErrOutOfHostMemory      Status = -6
	ErrNoProfiling          Status = -7
	ErrBuildFailure         Status = -11
	ErrMisalignedSubBuffer  Status = -13
	ErrFailedWaitList       Status = -14
	ErrInvalidValue         Status = -30
	ErrInvalidDevice        Status = -33
	ErrInvalidContext       Status = -34
	ErrInvalidQueue         Status = -36
	ErrInvalidBuffer        Status = -38
	ErrInvalidBinary        Status = -42
	ErrInvalidProgram       Status = -44
	ErrInvalidKernelName    Status = -46
	ErrInvalidKernel        Status = -48
	ErrInvalidArgIndex      Status = -49
	ErrInvalidKernelArgs    Status = -52
	ErrInvalidWorkGroupSize Status = -54
	ErrInvalidEvent         Status = -58
	ErrInvalidOperation     Status = -59
	ErrInvalidBufferSize    Status = -61
	ErrInvalidCommandBuffer Status = -1138

	errPlatformNotFound Status = -1001
)

var statusNames = map[Status]string{
	-1: "DEVICE_NOT_FOUND", -2: "DEVICE_NOT_AVAILABLE", -3: "COMPILER_NOT_AVAILABLE",
	-4: "MEM_OBJECT_ALLOCATION_FAILURE", -5: "OUT_OF_RESOURCES", -6: "OUT_OF_HOST_MEMORY",
	-7: "PROFILING_INFO_NOT_AVAILABLE", -8: "MEM_COPY_OVERLAP", -11: "BUILD_PROGRAM_FAILURE",
	-12: "MAP_FAILURE", -13: "MISALIGNED_SUB_BUFFER_OFFSET", -14: "EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST",
	-15: "COMPILE_PROGRAM_FAILURE", -17: "LINK_PROGRAM_FAILURE", -30: "INVALID_VALUE",
	-31: "INVALID_DEVICE_TYPE", -32: "INVALID_PLATFORM", -33: "INVALID_DEVICE", -34: "INVALID_CONTEXT",
	-35: "INVALID_QUEUE_PROPERTIES", -36: "INVALID_COMMAND_QUEUE", -37: "INVALID_HOST_PTR",
	-38: "INVALID_MEM_OBJECT", -42: "INVALID_BINARY", -43: "INVALID_BUILD_OPTIONS", -44: "INVALID_PROGRAM",
	-45: "INVALID_PROGRAM_EXECUTABLE", -46: "INVALID_KERNEL_NAME", -47: "INVALID_KERNEL_DEFINITION",
	-48: "INVALID_KERNEL", -49: "INVALID_ARG_INDEX", -50: "INVALID_ARG_VALUE", -51: "INVALID_ARG_SIZE",
	-52: "INVALID_KERNEL_ARGS", -53: "INVALID_WORK_DIMENSION", -54: "INVALID_WORK_GROUP_SIZE",
	-55: "INVALID_WORK_ITEM_SIZE", -56: "INVALID_GLOBAL_OFFSET", -57: "INVALID_EVENT_WAIT_LIST",
	-58: "INVALID_EVENT", -59: "INVALID_OPERATION", -61: "INVALID_BUFFER_SIZE",
	-63: "INVALID_GLOBAL_WORK_SIZE", -64: "INVALID_PROPERTY", -1001: "PLATFORM_NOT_FOUND_KHR",
	-1138: "INVALID_COMMAND_BUFFER_KHR", -1139: "INVALID_SYNC_POINT_WAIT_LIST_KHR",
	-1140: "INCOMPATIBLE_COMMAND_QUEUE_KHR", -1141: "INVALID_MUTABLE_COMMAND_KHR",
}

func (s Status) Error() string {
	if name, ok := statusNames[s]; ok {
		return fmt.Sprintf("CL_%s (%d)", name, int32(s))
	}
	return fmt.Sprintf("OpenCL error %d", int32(s))
}

// BuildError reports a program that the driver's compiler refused.
type BuildError struct {
	Status Status
	Log    string // the compiler's messages
}

func (e *BuildError) Error() string {
	return fmt.Sprintf("cl: build program: %v\n%s", e.Status, e.Log)
}

// Unwrap returns the status.
func (e *BuildError) Unwrap() error { return e.Status }

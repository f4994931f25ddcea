package worker

import (
	"os"
	"os/exec"
	"syscall"
)

// inherit hands the worker its two pipes and returns their handles there. The
// worker gets a process group of its own, so that Ctrl-C reaches only the session.
func inherit(cmd *exec.Cmd, requests, messages *os.File) (in, out uintptr, err error) {
	handles := []syscall.Handle{syscall.Handle(requests.Fd()), syscall.Handle(messages.Fd())}
	for _, h := range handles {
		if err := syscall.SetHandleInformation(h, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT); err != nil {
			return 0, 0, err
		}
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: handles, CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	return requests.Fd(), messages.Fd(), nil
}

// adopt opens an inherited pipe, and keeps it from the linker that a driver starts.
func adopt(handle uintptr) *os.File {
	syscall.CloseOnExec(syscall.Handle(handle))
	return os.NewFile(handle, "pipe")
}

// lowerPriority does nothing here: Windows favours a process that has been waiting.
func lowerPriority(*os.Process) {}

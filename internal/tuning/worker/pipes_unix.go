//go:build unix

package worker

import (
	"os"
	"os/exec"
	"syscall"
)

// inherit hands the worker its two pipes and returns their numbers there. The
// worker gets a process group of its own, so that Ctrl-C reaches only the session.
func inherit(cmd *exec.Cmd, requests, messages *os.File) (in, out uintptr, err error) {
	cmd.ExtraFiles = []*os.File{requests, messages}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return 3, 4, nil
}

// adopt opens an inherited pipe, and keeps it from the linker that a driver starts.
func adopt(number uintptr) *os.File {
	syscall.CloseOnExec(int(number))
	return os.NewFile(number, "pipe")
}

// lowerPriority lets the measuring worker go first when the host's cores are all busy.
func lowerPriority(p *os.Process) {
	const niceness = 5
	_ = syscall.Setpriority(syscall.PRIO_PROCESS, p.Pid, niceness) // it is only an optimisation
}

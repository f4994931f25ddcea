//go:build linux || darwin

package cl

import (
	"sync"
	"syscall"
)

// signalAction is large enough for struct sigaction on Linux and macOS.
type signalAction struct {
	handler uintptr
	_       [3]uintptr
}

var signals struct {
	sync.Mutex
	guards int
	saved  [lastSignal + 1]signalAction
}

// guardSignals saves the process's signal handlers and returns a function that
// puts them back. Drivers built on LLVM replace them when they start or compile,
// after which a nil dereference may kill the process instead of panicking.
func guardSignals() (restore func()) {
	signals.Lock()
	defer signals.Unlock()
	// A later guard must not save what a driver installed under an earlier one.
	if signals.guards == 0 {
		for s := syscall.Signal(1); s <= lastSignal; s++ {
			sigaction(s, nil, &signals.saved[s])
		}
	}
	signals.guards++
	return restoreSignals
}

func restoreSignals() {
	signals.Lock()
	defer signals.Unlock()
	signals.guards--
	// The runtime always handles SIGURG, for preemption, and drivers leave it alone.
	goHandler := signals.saved[syscall.SIGURG].handler
	for s := syscall.Signal(1); s <= lastSignal; s++ {
		var now signalAction
		// PoCL needs its SIGFPE handler for kernels that divide by zero; Go checks divisors itself.
		if s == syscall.SIGFPE || !sigaction(s, nil, &now) {
			continue
		}
		// Default, ignore and Go's handler are what package signal may have set meanwhile.
		const ignore = 1
		if now.handler > ignore && now.handler != goHandler && now.handler != signals.saved[s].handler {
			sigaction(s, &signals.saved[s], nil)
		}
	}
}

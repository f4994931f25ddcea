package main

// void register_exit_handler(void);
import "C"

import (
	"fmt"
	"os"
	"sync"
	"time"
)

// exitPatience bounds how long exit waits for idle queues that are being released. They
// take milliseconds, unless the application has left work on one that never ends.
const exitPatience = 2 * time.Second

// registerExitHandler is called once a driver is loaded. Exit handlers run in reverse
// order, so this one runs before the driver's.
var registerExitHandler = sync.OnceFunc(func() { C.register_exit_handler() })

// blastune_internal_exit writes the traces. It waits for no work on the device.
//
//export blastune_internal_exit
func blastune_internal_exit() {
	guard(func() error {
		for _, s := range sessions.all() {
			h, err := s.handle()
			if err != nil {
				continue // its first call has reported this
			}
			if err := h.FlushTrace(); err != nil {
				fmt.Fprintln(os.Stderr, "blastune:", err)
			}
		}
		sessions.awaitReleases(exitPatience)
		return nil
	})
}

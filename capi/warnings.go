package main

import (
	"fmt"
	"os"
	"sync"

	"github.com/blastune/blastune/blas"
)

// warned holds the warnings that have been printed, since every queue's handle has the same.
var warned sync.Map

// printWarnings tells of a profile or a trace that a new handle cannot use. A C program has no other way to learn of it.
func printWarnings(h *blas.Handle) {
	for _, warning := range h.Warnings() {
		if _, repeated := warned.LoadOrStore(warning.Error(), true); !repeated {
			fmt.Fprintln(os.Stderr, "blastune:", warning)
		}
	}
}

//go:build cgo

package main

import "testing"

func TestNoPanicReachesC(t *testing.T) {
	const failed = 6 // BLASTUNE_FAILED
	var c *call
	if status := guard(func() error { return c.err }); status != failed {
		t.Errorf("status %d", status)
	}
}

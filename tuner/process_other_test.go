//go:build !linux

package tuner

// limitFiles is used only by the tests that run on Linux.
func limitFiles(uint64) {}

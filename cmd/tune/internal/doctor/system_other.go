//go:build !linux

package doctor

// checkSystem has nothing to add where drivers are not registered in files.
func checkSystem(bool) []Finding { return nil }

// Package replay runs a search strategy against recorded trials, with no device,
// and says how near it came to the fastest of them.
package replay

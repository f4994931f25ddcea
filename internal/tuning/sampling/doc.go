// Package sampling holds the statistics of timings: a median with its interval,
// when to stop sampling, and whether two timings differ. It knows no device.
package sampling

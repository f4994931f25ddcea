// Package results holds the journal: every trial of every tuning run, one JSON
// line each, appended as it ends. Resuming, reports, replay and merging all read
// it. It is plain data and needs no OpenCL driver. All times are in seconds.
package results

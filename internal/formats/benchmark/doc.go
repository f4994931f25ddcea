// Package benchmark is the stored form of a run of "tune bench": one versioned JSON
// file in the folder "bench" beside the journals. It is plain data and loads no
// library. All times are in seconds.
package benchmark

// Package timing takes the samples that package sampling summarises. It holds the
// project's event timer, interleaver and cache flusher, which the tuner's workers and
// "tune bench" share.
package timing

// Package worker verifies and times kernel variants in other processes, because a
// variant may hang or kill the one that runs it.
//
// A [Session] lives in the calling process. It keeps one worker that measures and
// several that compile and verify in the background, times them out, and replaces
// those that die. Workers are copies of the program, which calls [Main] first in main.
//
// In a worker, a job is a run of a subject: a BLAS routine (routine.go) or a user's
// kernel (kernel.go). Package measure offers a part of this package to applications.
package worker

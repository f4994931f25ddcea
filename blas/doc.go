// Package blas runs tuned BLAS routines on an OpenCL device.
//
// [Open] gives a [Handle] for a device, with the profiles that "tune run" wrote
// for it; without any, the routines use defaults. [OpenQueue] does the same on an
// application's own queue.
//
// # Vectors, matrices and views
//
// [Vector] and [Matrix] are small values. Those that a constructor returns own
// device memory until Release. Their methods give views: values that share the
// memory and own nothing. A view that is out of range does not panic; it carries
// an error, which the first call that uses it returns. Views of one buffer may
// meet in one call if no output shares an element with another operand. Indices
// start at zero.
//
// # Order
//
// A routine enqueues its work and returns. Calls on one handle take effect in
// call order, on an out-of-order queue too. Read waits for the last write by any
// handle. To order a call after other commands, pass [WaitFor] and [Done].
//
// # Errors
//
// Every routine checks in one order: the handle, each operand, the sizes, the
// options, the overlap of operands. If a check fails, nothing is enqueued, and the
// error names the argument. Everything here is safe from many goroutines.
package blas

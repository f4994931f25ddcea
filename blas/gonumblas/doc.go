// Package gonumblas runs gonum's BLAS interfaces on an OpenCL device.
//
//	blas64.Use(gonumblas.New(h))
//
// moves gonum/mat's large products there; blas32, cblas64 and cblas128 take the same value.
// A call on the device copies its operands there, waits, and copies its results back. Only
// large calls of level 3 repay that, so the others run on the host, in gonum's own BLAS.
// There, threads share the calls that walk down the long columns of a factorisation.
// To leave data on the device between calls, use package blas itself.
//
// Bad arguments panic with gonum's messages. The interfaces have no room for an error,
// so a failure of the device panics too, with the error as the value.
package gonumblas

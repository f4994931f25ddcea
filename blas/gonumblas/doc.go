// Package gonumblas runs gonum's BLAS interfaces on an OpenCL device.
//
//	blas64.Use(gonumblas.New(h))
//
// moves gonum/mat there; blas32, cblas64 and cblas128 take the same value. Every call
// copies its operands to the device, waits, and copies its results back. That repays
// large calls of level 3; [WithHost] keeps the others on the host. To leave data on
// the device between calls, use package blas itself.
//
// Bad arguments panic with gonum's messages. The interfaces have no room for an error,
// so a failure of the device panics too, with the error as the value.
package gonumblas

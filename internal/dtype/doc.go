// Package dtype describes the floating-point element types, one row for each: size,
// accumulator, host codec, rounding unit, and the names that OpenCL and others give it.
// Code that depends on an element type asks its row, and never tests for a name.
//
// docs/contributing.md says how to add a type.
package dtype

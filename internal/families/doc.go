// Package families holds the kernel families. A family is one algorithm: a Go
// file with its parameters, constraints, defaults and launch plan, and a
// template with its OpenCL source. list.go names them all.
package families

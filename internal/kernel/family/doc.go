// Package family defines what a kernel family is, and holds what families share. A
// family is one algorithm: a Go file with its parameters, constraints, defaults and
// launch plan, and a template with its OpenCL source. Package registry lists them all.
package family

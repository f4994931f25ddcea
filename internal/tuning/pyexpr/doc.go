// Package pyexpr evaluates the Python expressions that kernel specifications
// hold. Starlark parses and runs them. This package adds the forms that Starlark
// leaves out, names those that it does not take, and bounds time and memory.
package pyexpr

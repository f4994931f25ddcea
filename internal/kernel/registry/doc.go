// Package registry lists the kernel families, says which of them can serve a problem,
// and turns a variant into a launch plan.
package registry

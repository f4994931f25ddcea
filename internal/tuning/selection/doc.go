// Package selection turns the flags that run, verify and bench share into
// devices and problems.
package selection

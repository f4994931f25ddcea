// Package params describes what can vary in a kernel: parameters with their
// allowed values, named constraints between them, and configurations.
package params

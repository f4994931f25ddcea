// Package trace counts the problems that an application calls, and keeps the
// counts in a file that the tuner takes as a workload.
package trace

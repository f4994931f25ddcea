// Package workload reads which problems an application solves and how often: from
// a trace that the runtime wrote, or from a table that a person typed or saved.
package workload

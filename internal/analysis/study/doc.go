// Package study gathers journals, benchmarks and profiles by device and problem,
// and works out what they show: gains, convergence, the parameters that matter and
// the causes of failure. It gives plain data, and draws nothing.
package study

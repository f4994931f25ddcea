// Package tuner finds the fastest kernel variants for a device within a budget,
// journals every trial and writes the winners to the device's profile. It is what
// "tune run" does, as a library.
//
// A program takes about a second to compile, and microseconds to time at one more
// shape. So a run spends its budget on programs, and times each at every shape where
// it might win:
//
//	propose.go    what to compile: defaults, seeds, and the proposals of a search strategy
//	mutate.go     and the neighbours of programs that have done well
//	sweep.go      what to time: a program at another shape, or with other launch arguments
//	portfolio.go  the few programs that together come nearest to the best at every shape
//	confirm.go    the finalists at a named shape, timed again beside the default
//	selector.go   a stored function from any other shape to a variant of the portfolio
//	verify.go     the checks that precede storing either
//
// The loop that drives them is in loop.go, and the table that they share in group.go.
package tuner

// Package peers loads CLBlast, OpenBLAS and cuBLAS at run time, so that Blastune
// can be timed beside them. Nothing but the benchmark uses it.
//
// The three keep the names and the argument order of reference BLAS. So one table
// describes each routine, and each library converts that description to its own calling convention.
package peers

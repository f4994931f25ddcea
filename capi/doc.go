// Capi is Blastune's runtime as a C library; blastune.h describes it. Install it with
//
//	capi/install.sh PREFIX
//
// A routine's C function, in routines.c, gathers its arguments in a struct and crosses into
// Go once. Its body, in routines.go, makes views of the buffers and calls package blas. Both
// files and the routines' declarations are generated; see internal/generate. The folder
// clblast holds the drop-in for CLBlast, which is a client of this library.
package main

func main() {}

// Capi is Blastune's runtime as a C library; blastune.h describes it. Install it with
//
//	capi/install.sh PREFIX
//
// The C compiler checks every exported function against the header.
package main

func main() {}

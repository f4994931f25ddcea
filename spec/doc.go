// Package spec describes a user's OpenCL kernel, so that it can be tuned and its
// winner found again.
//
// A [Spec] is written in Go or read by [Load], from Blastune's format or from T1.
// [Spec.Compile] checks it and gives a [Kernel], which package tuner tunes. An
// application then calls [Kernel.Best] for the source and launch size to use.
package spec

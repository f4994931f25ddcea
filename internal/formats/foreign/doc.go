// Package foreign exchanges results with other autotuners. It reads Kernel Tuner
// caches, T4 files and CLBlast tuner output into the types of package results,
// and writes the first two.
package foreign

// Package kernels names the work that Blastune tunes and runs: problems
// (routine, precision, shape and form), the devices that solve them, and the
// kernel variants that do it. It is plain data and needs no OpenCL driver.
package kernels

// Package oracle decides whether a routine gave the right result. Its oracle is
// host code that shares nothing with the kernels.
//
// A [Case] is a problem with scalars, a memory layout and a kind of data. [Check]
// builds its operands, hands them to an [Executor] and judges what comes back. A
// [Resident] does so for a large case whose operands stay on a device.
//
// To add a routine, register a description of its results; see core.go.
package oracle

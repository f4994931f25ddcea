// Package cl holds OpenCL objects as Go values. It loads the system's OpenCL
// library at run time, so it needs neither cgo nor OpenCL headers.
//
// # Lifetimes
//
// A context, queue, buffer, program, kernel, event or command buffer owns one
// OpenCL reference, which Release gives up. Release may be called twice and in
// any order: a child keeps its parent alive. Using a released object gives
// [ErrReleased]. Handle lends an object's raw handle, Retain returns it with a
// reference for the caller, and the Adopt functions wrap an existing one.
//
// # Events
//
// Commands end in the same two arguments, wait and done. The command starts
// after the events in wait, and its own event is stored in done. Both may be
// nil. See [Event].
//
// All methods are safe from many goroutines. Sizes and offsets are in bytes.
package cl

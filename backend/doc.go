// Package backend keeps numbered OpenCL contexts, one of which is current, for
// programs that are written against a current context, device and queue.
//
// A context is made on first use: by default on device 0, with one queue. Before
// that, [SetupDevices], [SetupType] or [SetupExisting] can say otherwise. Context 0
// is current at the start. What the package returns is borrowed until [Release].
//
// Everything is safe from many goroutines, but all of them share what is current.
// One that needs its own context keeps the result of [Get].
package backend

// Package measure verifies and times kernel variants on a device.
//
// A variant may hang or kill its process, so variants run in workers: copies of
// the program, which must call [WorkerMain] first in main. A [Session] starts
// them, times them out, and replaces those that die.
package measure

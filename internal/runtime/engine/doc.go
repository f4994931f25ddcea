// Package engine compiles, caches and enqueues launch plans, and owns their
// scratch memory. The tuner and the runtime share it, so the tuner times the very
// launches that an application gets.
//
// A call passes through three objects, from the most shared to the least:
//
//	library   one for each context and device: the device's description and the built programs
//	planner   one for each set of profiles in a library: the plan that serves each request
//	Engine    one for each queue: kernel objects, scratch memory and the order of commands
//
// No lock is held while a program compiles, so a compile holds up only the calls
// that need that program.
package engine

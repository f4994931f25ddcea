// Package engine compiles, caches and enqueues launch plans, and owns their
// scratch memory. The tuner and the runtime share it, so the tuner times the very
// launches that an application gets.
package engine

// Package plan describes the launches that solve one call. Kernel families
// write plans, and the engine enqueues them; neither knows the other.
package plan

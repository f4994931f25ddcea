// Package custom is a user's kernel as a worker sees it: plain data that says
// what to launch on which buffers, and what they must hold afterwards. It places
// the buffers on a device and judges them. Expressions were evaluated before.
package custom

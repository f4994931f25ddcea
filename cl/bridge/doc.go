// Package bridge turns the objects of a program built on go-opencl
// (github.com/jgillich/go-opencl/cl) into those of package cl, without a copy.
//
// That module hides its handles, so the bridge reads them by reflection, and
// does not import it. A value of any other shape gets [ErrShape]. Each result
// holds a reference of its own: release it, before or after the original.
//
// It works with go-opencl at commit a0efba3. The tests do not import that: they use
// structs of the same layout that hold real handles.
package bridge

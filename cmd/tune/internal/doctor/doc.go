// Package doctor checks what tuning and the runtime depend on, from the OpenCL
// loader to the cache folder, and says how to fix what it finds.
package doctor

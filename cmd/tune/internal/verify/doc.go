// Package verify does the work of "tune verify": it checks what an application
// would get on a device, from the defaults and from every profile entry.
package verify

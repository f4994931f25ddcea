//go:build linux || darwin

package peers

import (
	"fmt"
	"unsafe"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

func dlopen(path string) (uintptr, error) {
	return purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL)
}

func dlsym(handle uintptr, name string) (uintptr, error) { return purego.Dlsym(handle, name) }

func dlclose(handle uintptr) error { return purego.Dlclose(handle) }

// file gives the path from which the loader took the library that defines a symbol.
func (l library) file(symbol string) (string, error) {
	address, err := l.symbol(symbol)
	if err != nil {
		return "", err
	}
	dladdr, err := function[func(uintptr, unsafe.Pointer) int32](library{handle: purego.RTLD_DEFAULT}, "dladdr")
	if err != nil {
		return "", err
	}
	var info struct {
		path *byte
		_    [3]uintptr
	}
	if dladdr(address, unsafe.Pointer(&info)) == 0 {
		return "", fmt.Errorf("the loader does not know the file of %s", l.path)
	}
	return unix.BytePtrToString(info.path), nil
}

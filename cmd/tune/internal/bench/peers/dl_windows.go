package peers

import (
	"fmt"
	"path/filepath"

	"golang.org/x/sys/windows"
)

func dlopen(path string) (uintptr, error) {
	// The default folders leave out the working folder, where anyone may plant a DLL.
	flags := uintptr(windows.LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)
	if filepath.Base(path) != path {
		flags |= windows.LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR
		if absolute, err := filepath.Abs(path); err == nil {
			path = absolute
		}
	}
	handle, err := windows.LoadLibraryEx(path, 0, flags)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", path, err)
	}
	return uintptr(handle), nil
}

func dlsym(handle uintptr, name string) (uintptr, error) {
	return windows.GetProcAddress(windows.Handle(handle), name)
}

func dlclose(handle uintptr) error { return windows.FreeLibrary(windows.Handle(handle)) }

// file gives the path from which the loader took the library.
func (l library) file(string) (string, error) {
	path := make([]uint16, windows.MAX_LONG_PATH)
	_, err := windows.GetModuleFileName(windows.Handle(l.handle), &path[0], uint32(len(path)))
	return windows.UTF16ToString(path), err
}

package cl

import "golang.org/x/sys/windows"

const installAdvice = "install your GPU vendor's driver, which includes OpenCL, or Intel's CPU runtime for OpenCL"

func openLibrary() (uintptr, error) {
	// The default folders leave out the working folder, where anyone may plant a DLL.
	library, err := windows.LoadLibraryEx("OpenCL.dll", 0, windows.LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)
	return uintptr(library), err
}

func findSymbol(library uintptr, name string) (uintptr, error) {
	return windows.GetProcAddress(windows.Handle(library), name)
}

// guardSignals has nothing to do: Windows chains exception handlers.
func guardSignals() (restore func()) { return func() {} }

//go:build linux || darwin

package cl

import (
	"github.com/ebitengine/purego"
)

func openLibrary() (uintptr, error) {
	var firstErr error
	for _, name := range libraryNames {
		library, err := purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_LOCAL)
		if err == nil {
			return library, nil
		}
		if firstErr == nil {
			firstErr = err
		}
	}
	return 0, firstErr
}

func findSymbol(library uintptr, name string) (uintptr, error) { return purego.Dlsym(library, name) }

// Package version names the build of Blastune that is running.
package version

import (
	"runtime/debug"
	"slices"
)

const module = "github.com/blastune/blastune"

// String gives the module's version as the Go toolchain recorded it, or "devel".
func String() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range slices.Concat([]*debug.Module{&info.Main}, info.Deps) {
			if m.Path == module && m.Version != "" && m.Version != "(devel)" {
				return m.Version
			}
		}
	}
	return "devel"
}

package cl

import (
	"fmt"
	"unsafe"

	"github.com/ebitengine/purego"
)

var clGetExtensionFunction = declare("clGetExtensionFunctionAddressForPlatform")

const deviceExtensionVersions = 0x1060

// Revision is the version of an extension, packed as cl_version is. Zero means absent.
type Revision uint32

func draft(patch Revision) Revision { return 9<<12 | patch }

// isDraft reports whether r lies between the revisions 0.9.from and 0.9.to.
func (r Revision) isDraft(from, to Revision) bool { return draft(from) <= r && r <= draft(to) }

// String returns "major.minor.patch", or "none".
func (r Revision) String() string {
	if r == 0 {
		return "none"
	}
	return fmt.Sprintf("%d.%d.%d", uint32(r>>22), uint32(r>>12&0x3FF), uint32(r&0xFFF))
}

// MarshalText returns the same as String.
func (r Revision) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// revisions maps the names of the device's extensions to their versions. It is
// empty on devices that predate the query.
func (d *Device) revisions() map[string]Revision {
	type nameVersion struct {
		version Revision
		name    [64]byte
	}
	revisions := map[string]Revision{}
	for _, e := range queryList[nameVersion](&query{proc: clGetDeviceInfo, handle: d.handle}, deviceExtensionVersions) {
		revisions[goString(e.name[:])] = e.version
	}
	return revisions
}

// extension returns one of the platform's own entry points. Its address is zero if there is none.
func (p *Platform) extension(name string) *proc {
	addr, _, _ := purego.SyscallN(clGetExtensionFunction.addr, p.handle, uintptr(unsafe.Pointer(cString(name))))
	return &proc{name: name, addr: addr}
}

package custom

import (
	"strings"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/params"
	"github.com/blastune/blastune/profiles"
)

// Subject is a user's kernel at one size on one device, as the tuner needs it.
type Subject struct {
	Problem    kernels.Problem
	SourceHash string
	Space      params.Space
	// Default's version changes with anything that bears on a trial.
	Default kernels.Variant
	// Verified is false if there is no reference.
	Verified bool
	// Job takes a configuration of Space.
	Job func(params.Config) *Job
	// Lookup finds the entry that an application would get from the profiles.
	Lookup func(*profiles.Set) (profiles.Match, bool)
}

// Source makes subjects. A public type embeds it, under an unexported name, to
// offer them to this module alone.
type Source struct {
	ready func(kernels.Device) (*Subject, error)
}

// SourceOf wraps the function that readies a kernel for a device.
func SourceOf(ready func(kernels.Device) (*Subject, error)) Source { return Source{ready} }

func (s Source) source() Source { return s }

// Ready gives the subject of a kernel that embeds a [Source].
func Ready(kernel interface{ source() Source }, d kernels.Device) (*Subject, error) {
	return kernel.source().ready(d)
}

// Job is one variant with the cases that it must pass.
type Job struct {
	// Timed is at the size that is tuned, and Second is the same on other random data.
	Timed, Second Run
	// Checks are at other sizes.
	Checks []Run
}

// Run is a variant's launch on a case's buffers.
type Run struct {
	Case   *Case
	Launch Launch
}

// Launch is one enqueue of a kernel.
type Launch struct {
	Source, Options, Kernel string
	Range                   cl.Range
	Args                    []Arg
}

// Arg is a scalar's bytes, or else a size of local memory, or else the case's next buffer.
type Arg struct {
	Scalar []byte `json:",omitempty"`
	Local  int    `json:",omitempty"`
}

// Value gives the argument, or the zero one for a buffer.
func (a Arg) Value() cl.Arg {
	switch {
	case a.Scalar != nil:
		return cl.RawArg(a.Scalar)
	case a.Local > 0:
		return cl.LocalArg(a.Local)
	}
	return cl.Arg{}
}

// Case is a kernel's data at one size.
type Case struct {
	// ID is the same for two cases only if their data is.
	ID string
	// Name gives the size, for messages.
	Name    string
	Buffers []Buffer
	// Reference, if set, computes what the buffers whose Want is Computed must hold.
	Reference *Launch `json:",omitempty"`
	// ReferenceBorrowsLaunch is set if the Reference has the default variant's launch size.
	ReferenceBorrowsLaunch bool `json:",omitempty"`
	// Fallbacks are the Reference under other values of the parameters, for a source
	// that does not compile under the first. Their Source holds only their macros.
	Fallbacks []Launch `json:",omitempty"`
	// Content gives the content of a buffer whose Fill, or Want, is Given. It stays
	// in the session's process, where a worker asks for it.
	Content func(Part) ([]byte, error) `json:"-"`
}

// SourceStart stands between a launch's macros and the user's source, and keeps the
// source's line numbers in the compiler's messages.
const SourceStart = "#line 1\n"

// References lists the launches that can compute the reference. The first that
// compiles is to run.
func (c *Case) References() []Launch {
	if c.Reference == nil {
		return nil
	}
	_, source, _ := strings.Cut(c.Reference.Source, SourceStart)
	launches := []Launch{*c.Reference}
	for _, l := range c.Fallbacks {
		l.Source += source
		launches = append(launches, l)
	}
	return launches
}

// Part names what a case's buffer holds before a launch, or must hold after it.
type Part struct {
	Case   string
	Buffer int
	Want   bool
}

// Case finds one of the job's cases by its ID, or returns nil. The job may be nil.
func (j *Job) Case(id string) *Case {
	if j == nil {
		return nil
	}
	for _, r := range append([]Run{j.Timed, j.Second}, j.Checks...) {
		if r.Case.ID == id {
			return r.Case
		}
	}
	return nil
}

// Buffer is an argument in global memory.
type Buffer struct {
	Name string
	Type Type
	// Count is the number of scalars, so four for each float4.
	Count int
	// Reads and Writes say what the kernel may do with it.
	Reads, Writes bool
	// Fill is its content before a launch. Want, unless Unset, is that after it.
	Fill, Want Fill
	Tolerance  Tolerance
}

// Size is the number of bytes.
func (b *Buffer) Size() int { return b.Count * b.Type.Size }

// Size is the number of bytes of device memory that a resident case takes.
func (c *Case) Size() (size int) {
	for i := range c.Buffers {
		b := &c.Buffers[i]
		if size += b.Size() + 2*guardSize; b.Writes {
			size += b.Size()
		}
	}
	return size
}

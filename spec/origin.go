package spec

import (
	"errors"
	"fmt"

	"github.com/blastune/blastune/internal/text/table"
)

// origin tells where the parts of a loaded Spec stand, for messages.
type origin struct {
	file string
	// lines is keyed by a part's name, such as "constraint 2".
	lines map[string]int
	// flaws were found in the kernel's part of a T1 file, whose space may still be of use.
	flaws error
	t1    bool
}

// blame puts the place and the name of a part before an error, unless that is nil.
func (o origin) blame(part string, err error) error {
	switch line := o.lines[part]; {
	case err == nil:
		return nil
	case line > 0:
		return plainError{fmt.Errorf("%s:%d: %s: %w", o.file, line, part, err)}
	case o.file != "":
		return plainError{fmt.Errorf("%s: %s: %w", o.file, part, err)}
	}
	return fmt.Errorf("%s: %w", part, err)
}

// plainError keeps a file's text in a message from steering the terminal.
type plainError struct{ error }

func (e plainError) Error() string { return table.Plain(e.error.Error()) }
func (e plainError) Unwrap() error { return e.error }

// ErrNoReference marks a kernel that has nothing to be verified against, and is
// not declared [Spec.Unverified].
var ErrNoReference = errors.New("there is nothing to verify it against")

func parameterPart(name string) string { return "parameter " + name }
func argumentPart(name string) string  { return "argument " + name }
func constraintPart(index int) string  { return fmt.Sprint("constraint ", index+1) }

package spec

import (
	"errors"
	"fmt"

	"github.com/blastune/blastune/internal/text/table"
)

// origin holds the file and lines of a loaded Spec's parts, for error messages.
type origin struct {
	file string
	// lines is keyed by a part's name, such as "constraint 2".
	lines map[string]int
	// kernelErr is an error in a T1 file's KernelSpecification. It is reported late, so that
	// the file's space can still be counted.
	kernelErr error
	t1        bool
}

// errorAt prefixes an error with the file, line and name of a part. It keeps nil.
func (o origin) errorAt(part string, err error) error {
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

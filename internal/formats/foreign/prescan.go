package foreign

import (
	"errors"
	"fmt"
	"io"
	"os"
)

var errManyTrials = fmt.Errorf("more trials than the limit of %d: split the file", maxTrials)

// prescan finds a file with too many trials or too much content, many times faster
// than decoding would and in no memory. It leaves other faults to the decoder.
func prescan(f *os.File) error {
	content, err := textOf(f)
	if err == nil {
		_, err = io.Copy(&objectCounter{}, content)
	}
	if errors.Is(err, errManyTrials) || errors.Is(err, errTooLarge) {
		return err
	}
	_, err = f.Seek(0, io.SeekStart)
	return err
}

// objectCounter counts the objects in each of a JSON document's top-level values.
type objectCounter struct {
	depth, objects  int
	quoted, escaped bool
}

func (t *objectCounter) Write(text []byte) (int, error) {
	const trialDepth = 3
	for _, c := range text {
		switch {
		case t.quoted:
			t.quoted, t.escaped = t.escaped || c != '"', !t.escaped && c == '\\'
		case c == '"':
			t.quoted = true
		case c == '}' || c == ']':
			t.depth--
		case c == '{' || c == '[':
			if t.depth++; t.depth < trialDepth {
				t.objects = 0
			} else if t.depth == trialDepth && c == '{' {
				t.objects++
			}
			if t.objects > maxTrials {
				return 0, errManyTrials
			}
		}
	}
	return len(text), nil
}

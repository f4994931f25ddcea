// Package textfile reads the text files that users bring, however they were saved.
package textfile

import (
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewReader drops a byte-order mark, and turns text that it marks as UTF-16 into UTF-8.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// TooLargeError is the error for a text that is longer than its format allows.
type TooLargeError struct{ Limit int }

func (e *TooLargeError) Error() string {
	if e.Limit < 1<<20 {
		return fmt.Sprintf("it is larger than the limit of %d KiB", e.Limit>>10)
	}
	return fmt.Sprintf("it is larger than the limit of %d MiB", e.Limit>>20)
}

// ReadAll reads r through [NewReader]. If the text has more than limit bytes, it
// stops there and returns them with a [*TooLargeError].
func ReadAll(r io.Reader, limit int) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(NewReader(r), int64(limit)+1))
	if err == nil && len(text) > limit {
		return text[:limit], &TooLargeError{limit}
	}
	return text, err
}

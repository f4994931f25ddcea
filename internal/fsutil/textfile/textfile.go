// Package textfile reads the text files that users bring, however they were saved.
package textfile

import (
	"bytes"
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

// NotTextError is the error for a file in a well-known binary format.
type NotTextError struct{ Format string }

func (e *NotTextError) Error() string { return "it is " + e.Format + ", not text" }

// signatures holds the first bytes of the formats that get passed by mistake.
var signatures = map[string]string{
	"PK\x03\x04":       "an Excel workbook (.xlsx), an OpenDocument sheet (.ods) or another zip archive",
	"\xd0\xcf\x11\xe0": "an Excel 97-2003 workbook (.xls)",
	"\x1f\x8b":         "a gzip archive",
	"PAR1\x15":         "a Parquet file",
	"%PDF-":            "a PDF document",
}

// RefuseBinary gives a [*NotTextError] if a file starts as a well-known binary format does.
func RefuseBinary(start []byte) error {
	for signature, format := range signatures {
		if bytes.HasPrefix(start, []byte(signature)) {
			return &NotTextError{format}
		}
	}
	return nil
}

// ReadAll reads r through [NewReader] and [RefuseBinary]. If the text has more than
// limit bytes, it stops there and returns them with a [*TooLargeError].
func ReadAll(r io.Reader, limit int) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(NewReader(r), int64(limit)+1))
	if err == nil {
		err = RefuseBinary(text)
	}
	if err == nil && len(text) > limit {
		return text[:limit], &TooLargeError{limit}
	}
	return text, err
}

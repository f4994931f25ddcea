package foreign

import (
	"bufio"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
)

// Limits on one file. encoding/json limits nesting to 10,000 levels.
const (
	maxBytes  = 1 << 30 // also after decompression
	maxValue  = 4 << 20 // one trial, or one value beside the trials
	maxTrials = 1 << 19
	maxParams = 128
	maxValues = 1 << 13 // of one parameter
	// Real files shrink 3 to 30 times. The ratio finds a gzip bomb long before
	// maxBytes would.
	maxRatio  = 200
	ratioFrom = 8 << 20
)

var errTooLarge = fmt.Errorf("the content is larger than the limit of %d GiB: split it", maxBytes>>30)

func checkFile(f *os.File) error {
	info, err := f.Stat()
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return errors.New("it is a folder: name a file in it")
	case info.Size() > maxBytes:
		return errTooLarge
	case info.Mode().IsRegular(): // a pipe can be read only once
		return prescan(f)
	}
	return nil
}

// counter counts the bytes that are read through it.
type counter struct {
	io.Reader
	n int64
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.n += int64(n)
	return n, err
}

// bounded is a file's content, which ends in an error once it is past the limits.
type bounded struct{ stored, plain *counter }

func decompress(r io.Reader) (io.Reader, error) {
	stored := &counter{Reader: r}
	buffered := bufio.NewReader(stored)
	if magic, _ := buffered.Peek(2); string(magic) != "\x1f\x8b" {
		return bounded{stored, &counter{Reader: buffered}}, nil
	}
	plain, err := gzip.NewReader(buffered)
	return bounded{stored, &counter{Reader: plain}}, err
}

func (b bounded) Read(p []byte) (int, error) {
	switch {
	case b.plain.n > maxBytes:
		return 0, errTooLarge
	case b.plain.n > max(ratioFrom, maxRatio*b.stored.n):
		return 0, fmt.Errorf("it expands past the limit of %d times its size: if it holds results, unpack it first", maxRatio)
	}
	return b.plain.Read(p)
}

// window stops a decoder from buffering more than maxValue bytes.
type window struct {
	counter
	dec *json.Decoder
}

func newDecoder(r io.Reader) *json.Decoder {
	w := &window{counter: counter{Reader: r}}
	w.dec = json.NewDecoder(w)
	return w.dec
}

// Read fills p, because the decoder scans white space again after every read.
func (w *window) Read(p []byte) (n int, err error) {
	if w.n-w.dec.InputOffset() > maxValue {
		return 0, fmt.Errorf("a value is larger than the limit of %d MiB: remove it", maxValue>>20)
	}
	for n < len(p) && err == nil {
		var more int
		more, err = w.counter.Read(p[n:])
		n += more
	}
	return n, err
}

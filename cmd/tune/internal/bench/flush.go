package bench

import (
	"bytes"
	"errors"

	"github.com/blastune/blastune/cmd/tune/internal/bench/peers"
)

const hostFillerSize = 1 << 30

// flush empties the caches that an implementation uses.
func (s *session) flush(i *impl) error {
	if !s.onDevice(i) {
		s.flushHost()
		return nil
	}
	// The empty launch takes the cost of the GPU's switch from OpenCL to another API.
	return errors.Join(s.probe.flush(), i.library.Memory().Empty(), i.library.Wait())
}

func (s *session) flushHost() {
	if s.hostFiller == nil {
		// Pages that were never written would all be one page of zeros.
		s.hostFiller = bytes.Repeat([]byte{1}, hostFillerSize)
	}
	peers.OnAllCores(len(s.hostFiller), func(from, to int) { _ = bytes.Count(s.hostFiller[from:to], []byte{0}) })
}

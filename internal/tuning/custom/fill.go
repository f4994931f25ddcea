package custom

import (
	"bytes"
	"fmt"
	"math/rand/v2"
)

// Kind says where a buffer's content comes from.
type Kind int

// The kinds of content.
const (
	// Unset content is poison before a launch, and not looked at after it.
	Unset Kind = iota
	// Constant content is Low everywhere.
	Constant
	// Random content is uniform from Low to below High.
	Random
	// Given content comes from Case.Content.
	Given
	// Computed content is what Case.Reference leaves.
	Computed
)

// Fill describes a buffer's content in a few bytes, where it can.
type Fill struct {
	Kind      Kind
	Low, High float64
	Seed      uint64
}

// Make gives a buffer's Fill, or its Want unless that is Computed.
func (c *Case) Make(index int, want bool) ([]byte, error) {
	b := &c.Buffers[index]
	f := b.Fill
	if want {
		f = b.Want
	}
	switch f.Kind {
	case Given:
		data, err := c.Content(Part{c.ID, index, want})
		if err == nil && len(data) != b.Size() {
			err = fmt.Errorf("argument %s takes %d bytes at size %s and its data has %d", b.Name, b.Size(), c.Name, len(data))
		}
		return data, err
	case Random:
		data, source := make([]byte, b.Size()), rand.NewPCG(f.Seed, uint64(index))
		for i := range b.Count {
			b.Type.Set(data, i, f.Low+(f.High-f.Low)*float64(source.Uint64()>>11)/(1<<53))
		}
		return data, nil
	case Constant:
		element := make([]byte, b.Type.Size)
		b.Type.Set(element, 0, f.Low)
		return bytes.Repeat(element, b.Count), nil
	default:
		return bytes.Repeat(b.Type.poison(index), b.Count), nil
	}
}

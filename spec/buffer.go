package spec

import (
	"fmt"
	"math"
	"slices"

	"github.com/blastune/blastune/internal/tuning/custom"
	"github.com/blastune/blastune/kernels"
)

// buffers describes the arguments in global memory at a shape.
func (k *Kernel) buffers(shape kernels.Shape) (buffers []custom.Buffer, err error) {
	p := k.scope.at(shape, nil)
	for _, a := range k.bufferArguments() {
		b := custom.Buffer{
			Name: a.Name, Type: a.scalar, Tolerance: a.tolerance(),
			Reads: a.Access == Read || a.Access == Update || a.Access == Scratch && !a.Fill.isZero(), Writes: a.Access != Read,
		}
		if b.Count, err = p.count(a.amount); err != nil {
			return nil, err
		}
		b.Count *= a.lanes
		if b.Fill, err = p.fill(a.Fill, a.fill, &b); err != nil {
			return nil, err
		}
		if b.Want, err = p.fill(a.Expect, a.expect, &b); err != nil {
			return nil, err
		}
		k.complete(&b, a)
		buffers = append(buffers, b)
	}
	return buffers, nil
}

func (k *Kernel) bufferArguments() []argument {
	return slices.DeleteFunc(slices.Clone(k.arguments), func(a argument) bool { return !a.isBuffer() })
}

// fill says how a worker gets a buffer's content: by generating it, or from this process.
func (p point) fill(d Data, each formula, b *custom.Buffer) (custom.Fill, error) {
	switch {
	case d.isZero():
		return custom.Fill{}, nil
	case d.Random != nil:
		return custom.Fill{Kind: custom.Random, Low: d.Random.Low, High: d.Random.High, Seed: d.Random.Seed}, nil
	case d.Bytes != nil && len(d.Bytes) != b.Size():
		return custom.Fill{}, p.errorAt(argumentPart(b.Name), fmt.Errorf("it takes %d bytes at the sizes %v, and its data has %d", b.Size(), p.sizes, len(d.Bytes)))
	case d.isStored() || slices.ContainsFunc(each.Uses(), func(index int) bool { return index >= len(p.names) }):
		return custom.Fill{Kind: custom.Given}, nil
	}
	x, err := element(each, b.Type, p.value)
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return custom.Fill{Kind: custom.Given}, nil // the worker's protocol has no such numbers
	}
	return custom.Fill{Kind: custom.Constant, Low: x}, p.explain(each, err)
}

// complete chooses a first content for a buffer whose argument gives none.
func (k *Kernel) complete(b *custom.Buffer, a argument) {
	if b.Fill.Kind == custom.Unset && b.Reads {
		b.Fill = defaultRandom(b.Type)
	}
	if b.Fill.Kind == custom.Unset && a.Compare == Sum {
		b.Fill = custom.Fill{Kind: custom.Constant} // a variant need not use every element
	}
	switch r := k.spec.Reference; {
	case b.Want.Kind != custom.Unset || a.Access != Write && a.Access != Update:
	case r.Kernel != "":
		b.Want.Kind = custom.Computed
	case r.Host != nil:
		b.Want.Kind = custom.Given
	}
}

func defaultRandom(t custom.Type) custom.Fill {
	if t.Float {
		return custom.Fill{Kind: custom.Random, Low: -1, High: 1}
	}
	return custom.Fill{Kind: custom.Random, High: 100}
}

package verify

import (
	"slices"

	"github.com/blastune/blastune/kernels"
)

// Shared is one call in host memory, for several implementations to make and to
// repeat. It has full mantissas, no gaps, and the scalars of [Resident.Repeatable].
type Shared struct {
	Call
	c Case
	// after holds the outputs that are being judged.
	after []Operand
}

// NewShared builds a problem's operands.
func NewShared(p kernels.Problem) (*Shared, error) {
	c := Case{Problem: p, Data: Mantissas, Unguarded: true}.scaled(-1, 0)
	if err := c.known(); err != nil {
		return nil, err
	}
	s := &Shared{Call: Call{Problem: p, Operands: place(c), Scalars: c.scalars()}, c: c}
	s.after = slices.Clone(s.Operands)
	for i := range s.Operands {
		o := &s.Operands[i]
		o.Data = make([]byte, o.length*o.Size)
		o.fill(func(batch int) matrix { return c.initial(i, batch) })
		if o.Access != kernels.Read {
			s.after[i].Data = make([]byte, len(o.Data))
		}
	}
	return s, nil
}

// Judge checks the outputs of one call, which read fetches by their index among the
// operands. The error wraps [ErrWrong] or read's.
func (s *Shared) Judge(read func(operand int, dst []byte) error) (Report, error) {
	for i, o := range s.after {
		if o.Access != kernels.Read {
			if err := read(i, o.Data); err != nil {
				return Report{}, err
			}
		}
	}
	return s.c.report(judge(s.c, s.after))
}

// Compounds reports whether repeated calls drive the output to zero or infinity.
func (s *Shared) Compounds() bool { return routines[s.Op].compounds }

package oracle

import (
	"hash/maphash"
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
	// passed holds the reports on right outputs, by their hash. Implementations often
	// agree in every bit, and hashing is much quicker than judging.
	passed map[uint64]Report
	hash   maphash.Hash
}

// NewShared builds a problem's operands.
func NewShared(p kernels.Problem) (*Shared, error) {
	c := Case{Problem: p, Data: Mantissas, Unguarded: true}.scaled(-1, 0)
	if err := c.known(); err != nil {
		return nil, err
	}
	s := &Shared{Call: Call{Problem: p, Operands: place(c), Scalars: c.scalars()}, c: c, passed: map[uint64]Report{}}
	s.after = slices.Clone(s.Operands)
	for i := range s.Operands {
		o := &s.Operands[i]
		o.Data = make([]byte, o.length*o.Size)
		o.fill(func(batch int) matrix { return finiteIfScaled(c, o.Operand, c.initial(i, batch)) })
		if o.Access != kernels.Read {
			s.after[i].Data = make([]byte, len(o.Data))
		}
	}
	return s, nil
}

// finiteIfScaled puts ones in place of NaN where beta scales an output. Some
// libraries multiply by a beta of 0, and are right on any finite data.
func finiteIfScaled(c Case, o kernels.Operand, m matrix) matrix {
	if o.Access != kernels.Accumulate {
		return m
	}
	var touched span
	if o.Triangular || c.Op == kernels.Gemm {
		touched = triangleOf(c.Form, o.Cols)
	}
	untouched := m.at
	m.at = func(i, j int) complex128 {
		if from, to := touched.of(i, o.Cols); j < from || j >= to {
			return untouched(i, j)
		}
		return 1
	}
	return m
}

// Judge checks the outputs of one call, which read fetches by their index among the
// operands. The error wraps [ErrWrong] or read's.
func (s *Shared) Judge(read func(operand int, dst []byte) error) (Report, error) {
	s.hash.Reset()
	for i, o := range s.after {
		if o.Access != kernels.Read {
			if err := read(i, o.Data); err != nil {
				return Report{}, err
			}
			_, _ = s.hash.Write(o.Data) // it never fails
		}
	}
	if report, ok := s.passed[s.hash.Sum64()]; ok {
		return report, nil
	}
	report, err := s.c.report(judge(s.c, s.after))
	if err == nil {
		s.passed[s.hash.Sum64()] = report
	}
	return report, err
}

// Compounds reports whether repeated calls drive the output to zero or infinity.
func (s *Shared) Compounds() bool { return routines[s.Op].compounds }

package oracle

import (
	"cmp"
	"fmt"
	"math/cmplx"
	"slices"

	"github.com/blastune/blastune/kernels"
)

// verdict is the first fault that was found, or else the largest relative error.
type verdict struct {
	fault error
	worst float64
}

func merge(verdicts ...verdict) (all verdict) {
	for _, v := range verdicts {
		all = verdict{cmp.Or(all.fault, v.fault), max(all.worst, v.worst)}
	}
	return all
}

// judge checks the operands that a case writes, whose Data must be present.
func judge(c Case, operands []Operand) verdict {
	for i := range operands {
		if o := &operands[i]; o.Access != kernels.Read {
			for at := range o.gaps() {
				if o.format.load(o.Data, at) != o.poison {
					return verdict{fault: fmt.Errorf("a stray write %d elements from the start of %s", at/o.Size-o.Offset, o.Name)}
				}
			}
		}
	}
	batches := max(c.Batch, 1)
	return merge(parallelMap(batches, int(c.Bytes())/batches, func(from, to int) (v verdict) {
		for batch := from; batch < to && v.fault == nil; batch++ {
			one := judgeOne(c, operands, batch)
			if one.fault != nil && c.Data == Subnormal {
				// OpenCL lets a device flush subnormal floats to zero.
				flushing := c
				flushing.flushed = true
				if other := judgeOne(flushing, operands, batch); other.fault == nil {
					one = other
				}
			}
			v = merge(v, one)
		}
		return v
	})...)
}

func judgeOne(c Case, operands []Operand, batch int) (v verdict) {
	in := inputs{Problem: c.Problem, scalars: c.scalars(), data: c.Data}
	var outputs []output
	for i := range operands {
		o := &operands[i]
		in.before = append(in.before, c.initial(i, batch))
		in.after = append(in.after, matrix{rows: o.Rows, cols: o.Cols, at: func(i, j int) complex128 { return o.At(batch, i, j) }})
		if o.Access != kernels.Read {
			outputs = append(outputs, output{Operand: o, batch: batch, before: in.before[i]})
		}
	}
	for i, r := range routines[c.Op].results(in) {
		r.products = slices.DeleteFunc(r.products, func(p product) bool { return p.scale == 0 })
		out := &outputs[i]
		out.result, out.bound = r, boundOf(c, out.format, r.inexact || r.residual)
		v = merge(v, out.judge())
	}
	return v
}

// output is one matrix that a call has written, with what it must hold.
type output struct {
	*Operand
	result
	batch  int
	before matrix
	bound  bound
}

// directWork is the number of multiplications up to which every element of a
// product is computed.
const directWork = 1 << 16

func (o *output) judge() verdict {
	depth := o.depth()
	var mismatched []bool
	if o.Cols > 4 && depth > 4 && o.batches*o.Rows*o.Cols*depth > directWork {
		mismatched = o.mismatchedRows()
		depth = 0
	}
	return merge(parallelMap(o.Rows, o.Cols*(1+depth), func(from, to int) (v verdict) {
		for row := from; row < to && v.fault == nil; row++ {
			o.judgeRow(&v, row, mismatched == nil || mismatched[row])
		}
		return v
	})...)
}

// judgeRow checks what a row must leave alone and, if asked, the rest.
func (o *output) judgeRow(v *verdict, row int, values bool) {
	from, to := o.touched.of(row, o.Cols)
	for col := 0; col < o.Cols && v.fault == nil; col++ {
		switch {
		case col < from || col >= to:
			if !o.holds(o.batch, row, col, o.before.at(row, col)) {
				v.fault = fmt.Errorf("a stray write to %s, which is no part of the result", o.name(row, col))
			}
		case values:
			if got, want := o.got(row, col), o.at(row, col); got != want.value {
				o.judgeError(v, row, col, got, want)
			}
		}
	}
}

func (o *output) judgeError(v *verdict, row, col int, got complex128, want sum) {
	miss, allowed := cmplx.Abs(got-want.value), o.bound.allows(want)
	switch {
	case miss <= allowed && !cmplx.IsInf(want.value):
		if size := want.magnitude(); size > 0 {
			v.worst = max(v.worst, miss/size)
		}
	case o.residual:
		v.fault = fmt.Errorf("the residual at %s is %.3g, and at most %.3g is right", o.name(row, col), miss, allowed)
	default:
		v.fault = fmt.Errorf("%s is %s, not %s ± %.3g", o.name(row, col), text(got), text(want.value), allowed)
	}
}

// got is what the result's sum is compared with.
func (o *output) got(row, col int) complex128 {
	if o.residual {
		return 0
	}
	return o.At(o.batch, row, col)
}

func (o *output) name(row, col int) string {
	switch {
	case o.batches > 1:
		return fmt.Sprintf("%s[%d][%d,%d]", o.Name, o.batch, row, col)
	case o.IsMatrix:
		return fmt.Sprintf("%s[%d,%d]", o.Name, row, col)
	}
	return fmt.Sprintf("%s[%d]", o.Name, row)
}

package peers

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/blastune/blastune/internal/dtype"
	"github.com/blastune/blastune/kernels"
)

// checkTuned refuses a problem whose kernel would run with CLBlast's shipped parameters,
// so that no such time is shown as tuned. Helper kernels that pad or copy do not count.
func (c *clblast) checkTuned(p kernels.Problem) error {
	if c.tuned == nil {
		return nil
	}
	names, err := c.kernelsOf(p)
	untuned := slices.DeleteFunc(names, func(name string) bool {
		return slices.ContainsFunc(c.tuned, func(t Parameters) bool { return t.Kernel == name && t.Precision == p.Precision })
	})
	if err == nil && len(untuned) > 0 {
		err = fmt.Errorf("not timed, as CLBlast runs %s here and no --clblast-params file tunes that in %s", strings.Join(untuned, " or "), p.Precision)
	}
	return err
}

// kernelsOf names the tunable kernels that may do a problem's work.
func (c *clblast) kernelsOf(p kernels.Problem) ([]string, error) {
	switch p.Op {
	case kernels.Gemm:
		return c.gemmKernel(p.Precision, p.Shape)
	case kernels.Symm, kernels.Hemm, kernels.Trmm:
		order := p.Operands()[0].Rows
		return c.gemmKernel(p.Precision, kernels.MNK(p.Shape.M(), p.Shape.N(), order))
	case kernels.Trsm:
		return []string{"Xgemm", "XgemmDirect"}, nil // It multiplies blocks of many sizes.
	case kernels.Gemv:
		// The fast kernel runs if its own parameters divide the sizes.
		if p.Form.Has(kernels.TransA) {
			return []string{"Xgemv", "XgemvFast"}, nil
		}
		return []string{"Xgemv", "XgemvFastRot"}, nil
	case kernels.Transpose:
		return []string{"Padtranspose"}, nil
	case kernels.Dot, kernels.Nrm2, kernels.Asum, kernels.Iamax:
		return []string{"Xdot"}, nil
	}
	operands := p.Operands()
	switch {
	case p.Op.Level() == 1:
		return []string{"Xaxpy"}, nil
	case p.Op.Level() == 3:
		return []string{"Xgemm"}, nil
	case operands[len(operands)-1].IsMatrix:
		return []string{"Xger"}, nil
	}
	return []string{"Xgemv"}, nil
}

// gemmKernel tells CLBlast's two gemms apart. The size at which it switches is a tuned
// parameter that its C interface does not give. But Xgemm needs a temporary copy of an
// operand that starts at an offset, and XgemmDirect never needs one.
func (c *clblast) gemmKernel(precision kernels.Precision, shape kernels.Shape) ([]string, error) {
	size, err := c.temporarySize(kernels.Problem{Op: kernels.Gemm, Precision: precision, Shape: shape}, 1)
	if size == 0 {
		return []string{"XgemmDirect"}, err
	}
	return []string{"Xgemm"}, err
}

// temporarySize asks how many bytes a gemm needs for padded copies of its operands, if
// each starts at the offset.
func (c *clblast) temporarySize(p kernels.Problem, offset uintptr) (size uintptr, err error) {
	name := "CLBlast" + strings.ToUpper(dtype.Of(p.Precision).Letter) + "GemmTempBufferSize"
	call, operands := Call{Problem: p}, p.Operands()
	var f frame
	push(&f, rowMajor, int32(transA(call).value), int32(transB(call).value))
	for _, n := range p.Shape.Sizes() {
		push(&f, uintptr(n))
	}
	for _, o := range operands {
		push(&f, offset, uintptr(o.Cols))
	}
	push(&f, new(c.memory.Queue.Handle()), &size)
	query, err := f.bind(c.library, name, reflect.TypeFor[int32]())
	if err != nil {
		return 0, err
	}
	err = clblastError(int32(query()[0].Int()))
	return size, err
}

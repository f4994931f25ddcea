package spec

import (
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"sync"

	"github.com/blastune/blastune/internal/tuning/custom"
	"github.com/blastune/blastune/internal/tuning/pyexpr"
)

func (d Data) isZero() bool { return d.Each == "" && d.Random == nil && !d.isStored() }

func (d Data) isStored() bool { return d.Bytes != nil || d.file != nil }

func (d Data) check(t custom.Type) error {
	r := d.Random
	switch {
	case d.Each != "" && (r != nil || d.isStored()) || r != nil && d.isStored():
		return errors.New("a content is given in two ways: keep one")
	case r == nil:
		return nil
	case !(r.Low < r.High) || math.IsInf(r.High-r.Low, 0):
		return fmt.Errorf("there is no random number from %g to below %g", r.Low, r.High)
	}
	return errors.Join(t.Check(r.Low), t.Check(r.High-1))
}

// describe writes d into a hash.
func (d Data) describe(w io.Writer) {
	fmt.Fprintf(w, "%q %v %d", d.Each, d.Random, len(d.Bytes))
	_, _ = w.Write(d.Bytes) // a hash takes all
	if d.file != nil {
		fmt.Fprint(w, d.file.name)
	}
}

// generate evaluates f for each scalar of a buffer, on all cores. In f, the name
// after those of the scope is i, and arguments follow.
func (p point) generate(f formula, b *custom.Buffer, arguments []pyexpr.Value) ([]byte, error) {
	data, errs := make([]byte, b.Size()), make([]error, runtime.GOMAXPROCS(0))
	values := make([]pyexpr.Value, len(p.names))
	for i := range values {
		values[i] = p.value(i)
	}
	values = append(append(values, pyexpr.Value{}), arguments...)
	var parts sync.WaitGroup
	for part := range errs {
		parts.Go(func() {
			for i := b.Count * part / len(errs); i < b.Count*(part+1)/len(errs) && errs[part] == nil; i++ {
				x, err := element(f, b.Type, func(index int) pyexpr.Value {
					if index == len(p.names) {
						return pyexpr.Int(i)
					}
					return values[index]
				})
				if b.Type.Set(data, i, x); err != nil {
					errs[part] = p.explain(f, fmt.Errorf("at i = %d: %w", i, err))
				}
			}
		})
	}
	parts.Wait()
	for _, err := range errs {
		if err != nil {
			return nil, err
		}
	}
	return data, nil
}

func element(f formula, t custom.Type, value func(int) pyexpr.Value) (float64, error) {
	v, err := f.Eval(value)
	if err != nil {
		return 0, err
	}
	x, err := v.Number()
	return x, errors.Join(err, t.Check(x))
}

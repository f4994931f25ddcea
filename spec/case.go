package spec

import (
	"bytes"
	"fmt"
	"sync"

	"github.com/blastune/blastune/internal/tuning/custom"
	"github.com/blastune/blastune/internal/tuning/pyexpr"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/params"
)

// testCase is a kernel's data at one shape, in the tuner's process. It computes the
// contents that a worker cannot generate, when a worker first asks for them.
type testCase struct {
	custom.Case
	kernel   *Kernel
	shape    kernels.Shape
	space    params.Space
	defaults params.Config

	mu   sync.Mutex
	made map[custom.Part][]byte
}

// run describes a launch of the configuration. That must be in c.space, so that its expressions evaluate.
func (c *testCase) run(config params.Config) custom.Run {
	k := c.kernel
	l, _ := k.launch(k.grid, k.scope.at(c.shape, config))
	return custom.Run{Case: &c.Case, Launch: l.of(k.spec.Kernel, k.spec.Source, k.spec.Options)}
}

func (c *testCase) content(p custom.Part) ([]byte, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.part(p.Buffer, p.Want)
}

// part gives a buffer's first content, or with want its expected one. The caller holds the lock.
func (c *testCase) part(index int, want bool) (data []byte, err error) {
	key := custom.Part{Buffer: index, Want: want}
	if data := c.made[key]; data != nil {
		return data, nil
	}
	if c.made == nil {
		c.made = map[custom.Part][]byte{}
	}
	a, b := c.kernel.bufferArguments()[index], &c.Buffers[index]
	from, each := a.Fill, a.fill
	if want {
		from, each = a.Expect, a.expect
	}
	switch {
	case from.file != nil:
		data, err = from.file.read(b.Size())
		err = c.kernel.scope.errorAt(argumentPart(a.Name), err)
	case from.Bytes != nil:
		data = from.Bytes
	case from.Each != "":
		data, err = c.evaluate(each, b, want)
	case want:
		return c.hostResult(index)
	default:
		return c.Make(index, false)
	}
	c.made[key] = data
	return data, err
}

func (c *testCase) evaluate(each formula, b *custom.Buffer, want bool) ([]byte, error) {
	var arguments []pyexpr.Value
	for i, buffer := 0, 0; want && i < len(c.kernel.arguments); i++ {
		a := &c.kernel.arguments[i]
		arg, err := a.at(c.kernel.scope.at(c.shape, c.defaults))
		data := arg.Scalar
		if a.isBuffer() {
			data, err = c.part(buffer, false)
			buffer++
		}
		if err != nil {
			return nil, err
		}
		arguments = append(arguments, a.view(data))
	}
	return c.kernel.scope.at(c.shape, nil).generate(each, b, arguments)
}

// view gives an argument's content to an expression.
func (a *argument) view(data []byte) pyexpr.Value {
	at := func(i int) pyexpr.Value {
		if a.scalar.Float {
			return pyexpr.Float(a.scalar.At(data, i))
		}
		return pyexpr.Int(int(a.scalar.At(data, i)))
	}
	if a.Access == Scalar && a.lanes == 1 {
		return at(0)
	}
	return pyexpr.Array(len(data)/a.scalar.Size, at)
}

// hostResult runs the host's reference, and keeps all its outputs.
func (c *testCase) hostResult(index int) ([]byte, error) {
	buffers := Buffers{}
	for i, b := range c.Buffers {
		data, err := c.part(i, false)
		if err != nil {
			return nil, err
		}
		buffers[b.Name] = bytes.Clone(data)
	}
	if err := c.kernel.spec.Reference.Host(c.shape, buffers); err != nil {
		return nil, fmt.Errorf("the reference failed: %w", err)
	}
	for i, a := range c.kernel.bufferArguments() {
		if c.Buffers[i].Want.Kind == custom.Given && a.Expect.isZero() {
			c.made[custom.Part{Buffer: i, Want: true}] = buffers[a.Name]
		}
	}
	return buffers[c.Buffers[index].Name], nil
}

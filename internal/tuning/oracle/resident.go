package oracle

import (
	"errors"
	"slices"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/kernels"
)

// Resident is a case whose operands stay on a device, to check many variants at a
// large shape. The host judges the first result in full. On small integers every
// right variant gives those same bytes, so a later check costs one pass over the
// buffers on the device.
type Resident struct {
	c        Case
	engine   *engine.Engine
	operands []Operand
	call     engine.Call
	// pristine holds a copy of each output as it was before any call.
	pristine [plan.MaxOperands]*cl.Buffer
	sums     *cl.Buffer
	// right holds the digests of the inputs and, once judged is set, of the outputs.
	right  [plan.MaxOperands]digest
	judged bool
}

// NewResident puts a case's operands on the engine's device.
func NewResident(e *engine.Engine, c Case) (_ *Resident, err error) {
	if err := c.known(); err != nil {
		return nil, err
	}
	c.Unguarded = c.Unguarded || slices.ContainsFunc(place(c), func(o Operand) bool { return o.residentSize() > e.Device().MaxBuffer })
	r := &Resident{c: c, engine: e, operands: place(c), call: engine.Call{Problem: c.Problem, Scalars: c.scalars()}}
	defer func() {
		if err != nil {
			err = errors.Join(err, r.Release())
		}
	}()
	if r.sums, err = e.Queue().Context().NewBuffer(cl.ReadWrite, wordSize); err != nil {
		return nil, err
	}
	var staging []byte
	for i, o := range r.operands {
		if size := o.residentSize(); size > cap(staging) {
			staging = make([]byte, size)
		}
		o.Data = staging[:o.residentSize()]
		if err := r.upload(i, o); err != nil {
			return nil, err
		}
	}
	return r, nil
}

func (o *Operand) residentSize() int { return roundUp(o.length*o.Size, wordSize) }

func (r *Resident) upload(i int, o Operand) error {
	o.fill(func(batch int) matrix { return r.c.initial(i, batch) })
	q := r.engine.Queue()
	buffer, err := q.Context().NewBuffer(cl.ReadWrite, len(o.Data))
	if err != nil {
		return err
	}
	r.call.Operands[i] = o.in(buffer)
	if err := q.Write(buffer, 0, o.Data, nil); err != nil {
		return err
	}
	if o.Access == kernels.Read {
		r.right[i] = digestOf(o.Data, o.format.signs())
		return nil
	}
	if r.pristine[i], err = q.Context().NewBuffer(cl.ReadWrite, len(o.Data)); err != nil {
		return err
	}
	return errors.Join(q.Copy(r.pristine[i], 0, buffer, 0, len(o.Data), nil, nil), q.Finish())
}

// Bytes is about the device memory that a resident case of the problem takes.
func Bytes(p kernels.Problem) (bytes int) {
	for _, o := range place(Case{Problem: p}) {
		if bytes += o.residentSize(); o.Access != kernels.Read {
			bytes += o.residentSize()
		}
	}
	return bytes
}

// Check restores the outputs, makes the call and judges it. If enqueue uses another
// queue than the engine's, it must wait. The error wraps [ErrWrong] or enqueue's;
// after a wrong result the inputs may be spoilt, and the Resident is of no more use.
func (r *Resident) Check(enqueue Enqueuer) (Report, error) {
	if err := r.restore(); err != nil {
		return Report{}, err
	}
	call := r.call
	if err := errors.Join(enqueue(&call), r.engine.Queue().Finish()); err != nil {
		return Report{}, err
	}
	known := r.judged
	for i, o := range r.operands {
		d, err := digestOn(r.engine, r.call.Operands[i].Buffer, r.sums, o.format.signs())
		if err != nil {
			return Report{}, err
		}
		if d != r.right[i] && o.Access == kernels.Read {
			return r.c.report(changedInput(o))
		}
		known = known && d == r.right[i]
	}
	if known {
		return Report{Cases: 1}, nil
	}
	return r.judgeOnHost()
}

func (r *Resident) judgeOnHost() (Report, error) {
	operands, right := slices.Clone(r.operands), r.right
	for i := range operands {
		if o := &operands[i]; o.Access != kernels.Read {
			o.Data = make([]byte, o.residentSize())
			if err := r.engine.Queue().Read(r.call.Operands[i].Buffer, 0, o.Data, nil); err != nil {
				return Report{}, err
			}
			right[i] = digestOf(o.Data, o.format.signs())
		}
	}
	v := judge(r.c, operands)
	if v.fault == nil {
		r.right, r.judged = right, true
	}
	return r.c.report(v)
}

func (r *Resident) restore() (err error) {
	q := r.engine.Queue()
	for i, pristine := range r.pristine {
		if pristine != nil {
			err = errors.Join(err, q.Copy(r.call.Operands[i].Buffer, 0, pristine, 0, pristine.Size(), nil, nil))
		}
	}
	return errors.Join(err, q.Finish())
}

// Repeatable is a call on the operands that can be made over and over, to time it.
// Its beta is 0, and its alpha neither grows nor shrinks the output.
func (r *Resident) Repeatable() engine.Call {
	call := r.call
	call.Scalars = RepeatableScalars(r.c.Problem)
	return call
}

// RepeatableScalars are the scalars of [Resident.Repeatable].
func RepeatableScalars(p kernels.Problem) Scalars {
	return Case{Problem: p, Data: Mantissas}.scaled(-1, 0).scalars()
}

// Compounds reports whether repeated calls drive a routine's output to zero or infinity.
func Compounds(op kernels.Op) bool { return routines[op].compounds }

// Refresh restores the outputs of a routine that, repeated, would drive them into
// the subnormal numbers, on which processors are slow.
func (r *Resident) Refresh() error {
	if !routines[r.c.Op].compounds {
		return nil
	}
	return r.restore()
}

// Release frees the device's memory.
func (r *Resident) Release() error {
	err := releaseOperands(&r.call)
	for _, b := range append(r.pristine[:], r.sums) {
		if b != nil {
			err = errors.Join(err, b.Release())
		}
	}
	return err
}

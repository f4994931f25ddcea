package custom

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/blastune/blastune/cl"
)

// guardSize bytes of poison lie on each side of a buffer. It is a multiple of any
// alignment that a device asks of a sub-buffer.
const guardSize = 16 << 10

// Resident is a case whose buffers are on a device. Its methods wait for their
// transfers, so any queue of the context may run the launches between them.
type Resident struct {
	Case    *Case
	queue   *cl.Queue
	buffers []placed
	// readBack is reused, to keep the collector quiet during timings.
	readBack []byte
}

type placed struct {
	*Buffer
	// guarded holds the kernel's buffer, inner, between its guards. Pristine keeps
	// the first content of a buffer that launches change.
	guarded, inner, pristine *cl.Buffer
	guard, before, want      []byte
}

// Place fills a case's buffers on the queue's device.
func Place(q *cl.Queue, c *Case) (*Resident, error) {
	r := &Resident{Case: c, queue: q, buffers: make([]placed, len(c.Buffers))}
	for i := range r.buffers {
		if err := r.place(i); err != nil {
			return nil, errors.Join(err, r.Release())
		}
	}
	return r, nil
}

func (r *Resident) place(i int) (err error) {
	p := &r.buffers[i]
	p.Buffer = &r.Case.Buffers[i]
	p.guard = bytes.Repeat(p.Type.poison(i), guardSize/p.Type.Size)
	context := r.queue.Context()
	if p.guarded, err = context.NewBuffer(cl.ReadWrite, p.Size()+2*guardSize); err != nil {
		return fmt.Errorf("argument %s takes %d MiB (use a smaller size): %w", p.Name, p.Size()>>20, err)
	}
	if p.before, err = r.Case.Make(i, false); err != nil {
		return err
	}
	if kind := p.Want.Kind; kind != Unset && kind != Computed {
		if p.want, err = r.Case.Make(i, true); err != nil {
			return err
		}
	}
	if p.inner, err = p.guarded.SubBuffer(guardSize, p.Size()); err == nil && p.Writes {
		p.pristine, err = context.NewBufferFrom(cl.ReadWrite, p.before)
	}
	return errors.Join(err, r.queue.Write(p.guarded, 0, p.guard, nil), r.queue.Write(p.guarded, guardSize, p.before, nil),
		r.queue.Write(p.guarded, guardSize+p.Size(), p.guard, nil))
}

// Args binds a launch's arguments to the buffers.
func (r *Resident) Args(l Launch) []cl.Arg {
	args, rest := make([]cl.Arg, len(l.Args)), r.buffers
	for i, a := range l.Args {
		if args[i] = a.Value(); args[i] == (cl.Arg{}) {
			args[i], rest = cl.BufferArg(rest[0].inner), rest[1:]
		}
	}
	return args
}

// Reset undoes all that launches have written.
func (r *Resident) Reset() error { return r.restore(func(b *Buffer) bool { return b.Writes }) }

// Refresh undoes what would change the work of the next launch.
func (r *Resident) Refresh() error {
	return r.restore(func(b *Buffer) bool { return b.Writes && b.Reads })
}

func (r *Resident) restore(chosen func(*Buffer) bool) (err error) {
	for _, p := range r.buffers {
		if chosen(p.Buffer) {
			err = errors.Join(err, r.queue.Copy(p.guarded, guardSize, p.pristine, 0, p.Size(), nil, nil))
		}
	}
	return errors.Join(err, r.queue.Finish())
}

// Learn takes what the reference has left as what is wanted. Its fault is that
// the reference wrote where it must not.
func (r *Resident) Learn() (fault, err error) {
	return r.inspect(func(p *placed, content []byte) error {
		if p.Want.Kind == Computed {
			p.want = bytes.Clone(content)
		}
		return nil
	})
}

// ErrUnwrittenByReference ends the fault of an element that only the variant wrote.
var ErrUnwrittenByReference = errors.New("which the reference kernel left unwritten")

// Judge gives the fault, if any, in what a launch has left.
func (r *Resident) Judge() (fault, err error) {
	return r.inspect(func(p *placed, content []byte) error {
		if p.want == nil {
			return nil
		}
		fault := p.compare(content, p.want)
		if wrong, ok := errors.AsType[*wrongElement](fault); ok && p.Want.Kind == Computed && p.Fill.Kind == Unset &&
			p.Type.bits(p.want, wrong.index) == p.Type.bits(p.before, wrong.index) {
			return fmt.Errorf("a variant wrote %s[%d], %w", p.Name, wrong.index, ErrUnwrittenByReference)
		}
		return fault
	})
}

func (r *Resident) inspect(output func(p *placed, content []byte) error) (fault, err error) {
	for i := 0; i < len(r.buffers) && fault == nil; i++ {
		p := &r.buffers[i]
		if len(r.readBack) < p.guarded.Size() {
			r.readBack = make([]byte, p.guarded.Size())
		}
		all := r.readBack[:p.guarded.Size()]
		if err := r.queue.Read(p.guarded, 0, all, nil); err != nil {
			return nil, err
		}
		switch content := all[guardSize : guardSize+p.Size()]; {
		case !bytes.HasPrefix(all, p.guard):
			fault = fmt.Errorf("it wrote before the start of %s", p.Name)
		case !bytes.HasSuffix(all, p.guard):
			fault = fmt.Errorf("it wrote past the end of %s", p.Name)
		case p.Writes:
			fault = output(p, content)
		case !bytes.Equal(content, p.before):
			fault = fmt.Errorf("it changed %s, whose access is read", p.Name)
		}
	}
	return fault, nil
}

// Vacuous reports whether there are wanted contents, and yet a kernel could meet
// them by computing nothing.
func (r *Resident) Vacuous() (vacuous bool) {
	for _, p := range r.buffers {
		if p.telling(p.before, p.want) {
			return false
		}
		vacuous = vacuous || p.want != nil
	}
	return vacuous
}

// Release frees the buffers.
func (r *Resident) Release() (err error) {
	for _, p := range r.buffers {
		for _, b := range []*cl.Buffer{p.inner, p.guarded, p.pristine} {
			if b != nil {
				err = errors.Join(err, b.Release())
			}
		}
	}
	return err
}

package cl

import "fmt"

var clEnqueueNDRangeKernel = declare("clEnqueueNDRangeKernel")

// Range is the index space of a launch. Entries past Dims are ignored.
type Range struct {
	Dims   int    // 1 to 3
	Global [3]int // work-items in all
	Local  [3]int // work-items in a group; all zero lets the driver choose
}

// Range1D returns a range of one dimension. A local size of zero lets the driver choose.
func Range1D(global, local int) Range {
	return Range{Dims: 1, Global: [3]int{global}, Local: [3]int{local}}
}

// check reports whether r holds no work-item, or what is wrong with it.
func (r *Range) check() (empty bool, err error) {
	if r.Dims < 1 || r.Dims > len(r.Global) {
		return false, fmt.Errorf("cl: a range has 1 to 3 dimensions, not %d: %w", r.Dims, ErrInvalidValue)
	}
	for i := range r.Dims {
		if r.Global[i] < 0 || r.Local[i] < 0 || (r.Local[i] == 0) != (r.Local[0] == 0) {
			return false, fmt.Errorf("cl: range %+v has a negative size or only some local sizes: %w", *r, ErrInvalidValue)
		}
		empty = empty || r.Global[i] == 0
	}
	return empty, nil
}

// setRange copies r into the frame and returns the addresses of its sizes.
func (f *frame) setRange(r *Range) (global, local uintptr) {
	f.space = *r
	if r.Local[0] != 0 {
		local = address(&f.space.Local)
	}
	return address(&f.space.Global), local
}

// Launch sets the kernel's leading arguments to args and enqueues it over r, as
// one step with respect to other goroutines. Other arguments keep their values.
// An empty range runs nothing. Launch does not allocate, and it passes only
// changed arguments to the driver, unless the kernel's handle is known outside
// this package.
func (q *Queue) Launch(k *Kernel, r Range, args []Arg, wait []*Event, done *Event) error {
	if _, err := q.acquire(); err != nil {
		return err
	}
	defer q.drop()
	if _, err := q.context.holdMember(k); err != nil {
		return err
	}
	defer k.drop()
	empty, err := r.check()
	if err != nil {
		return err
	}
	return k.bindAndLaunch(q, &r, empty, args, wait, done)
}

// bindAndLaunch is apart from Launch because Go makes deferred calls cheap only in a function with few of them.
func (k *Kernel) bindAndLaunch(q *Queue, r *Range, empty bool, args []Arg, wait []*Event, done *Event) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	defer k.frame.dropBuffers()
	if err := k.bind(args); err != nil {
		return err
	}
	if empty {
		return q.Marker(wait, done)
	}
	return k.frame.launch(q, k, r, wait, done)
}

// launch enqueues k with its present arguments. The caller holds q and k.
func (f *frame) launch(q *Queue, k *Kernel, r *Range, wait []*Event, done *Event) error {
	global, local := f.setRange(r)
	err := f.enqueue(q, clEnqueueNDRangeKernel, wait, done, q.handle, k.handle, uintptr(r.Dims), 0, global, local)
	if err != nil {
		return fmt.Errorf("kernel %s: %w", k.name, err)
	}
	return nil
}

// bind sets args, and holds in k's frame every buffer that the kernel then
// refers to. The caller holds k and its lock, and must call dropBuffers.
func (k *Kernel) bind(args []Arg) error {
	if len(args) > len(k.args) {
		return k.errArgIndex(len(args) - 1)
	}
	for i := range k.args {
		arg := &k.args[i]
		given := i < len(args) && args[i].kind != argUnset
		if given {
			arg = &args[i]
		}
		if b := arg.buffer; b != nil {
			if _, err := k.program.context.holdMember(b); err != nil {
				return k.errArg(i, err)
			}
			k.frame.buffers = append(k.frame.buffers, b)
		}
		if given && !k.isSet(i, arg) {
			if err := k.passToDriver(i, arg); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *frame) dropBuffers() {
	for _, b := range f.buffers {
		b.drop()
	}
	f.buffers = f.buffers[:0]
}

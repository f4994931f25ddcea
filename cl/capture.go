package cl

import "fmt"

// capture returns a new kernel whose arguments are args, then k's own. It holds
// their buffers until releaseCaptured. The caller holds k. If k was itself
// captured, it may keep buffers that their owner has since released.
func (k *Kernel) capture(args []Arg, captured bool) (*Kernel, error) {
	if len(args) > len(k.args) {
		return nil, k.errArgIndex(len(args) - 1)
	}
	cloned, err := k.program.newKernel(k.name)
	if err != nil {
		return nil, err
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	for i := range k.args {
		arg, held := k.args[i], captured
		if i < len(args) && args[i].kind != argUnset {
			arg, held = args[i], false
		} else if arg.kind == argUnset || k.lent.Load() {
			err = k.errArg(i, fmt.Errorf("cl: its value is not known; pass it when recording: %w", ErrInvalidKernelArgs))
		}
		if err == nil {
			err = cloned.keep(i, arg, held)
		}
		if err != nil {
			_ = cloned.releaseCaptured() // err says more
			return nil, err
		}
	}
	return cloned, nil
}

// keep sets an argument and holds its buffer, which may be held already.
func (k *Kernel) keep(index int, arg Arg, held bool) error {
	if b := arg.buffer; b != nil {
		if held {
			b.share()
		} else if _, err := k.Context().holdMember(b); err != nil {
			return k.errArg(index, err)
		}
		k.frame.buffers = append(k.frame.buffers, b)
	}
	return k.set(index, &arg)
}

func (k *Kernel) releaseCaptured() error {
	if k == nil {
		return nil
	}
	defer k.frame.dropBuffers()
	return k.Release()
}

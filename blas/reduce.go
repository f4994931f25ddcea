package blas

// resultSize holds the largest element.
const resultSize = 16

// reduce runs a routine that leaves one value on the device, and waits for that value.
func reduce[R Element](h *Handle, name string, to func(result Vector[R]) error) (R, error) {
	var value [1]R
	s, err := h.takeResult()
	if err != nil {
		return value[0], within(name, err)
	}
	defer h.returnResult(s)
	result := Vector[R]{whole[R](s, 1)}
	if err := to(result); err != nil || h.dryRun != nil {
		return value[0], err
	}
	err = read(result.view, value[:])
	return value[0], within(name, err)
}

func (h *Handle) takeResult() (*storage, error) {
	if err := h.check(); err != nil {
		return nil, err
	}
	if h.recorder != nil {
		return nil, errRecording
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if last := len(h.spare) - 1; last >= 0 {
		s := h.spare[last]
		h.spare = h.spare[:last]
		return s, nil
	}
	return allocate(h.engine, h.Context(), resultSize, nil)
}

func (h *Handle) returnResult(s *storage) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed.Load() {
		_ = s.buffer.Release() // the call has its result already
		return
	}
	h.spare = append(h.spare, s)
}

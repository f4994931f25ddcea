package blas

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/kernels"
)

// recorder is the state of a handle that records its calls. The session's lock guards it.
type recorder struct {
	*engine.Recorder
	// mu is taken before the session's lock, and held while a call's program compiles too.
	mu    sync.Mutex
	ended bool
	// used says of each storage whether the calls write it.
	used     map[*storage]bool
	problems []kernels.Problem
}

var errRecording = fmt.Errorf("%w: a handle that records cannot wait or close; "+
	"leave results on the device, and give events to Replay", ErrArgument)

var errResized = fmt.Errorf("an operand was resized, so the recorded buffer is %w; record the calls again", ErrReleased)

// Recording is a sequence of calls that can be replayed many times. Each replay
// uses the recorded scalars, and the contents that the buffers have then.
type Recording struct {
	session  *session
	recorder *recorder
	buffer   *cl.CommandBuffer
}

// Record runs calls with a handle that records routines and [Launch] in place of
// enqueueing them, and that is valid until calls returns. It takes no events, and
// no routine that waits: use [DotTo] for [Dot]. Transfers are not recorded; they
// happen at once.
//
// The recording keeps its operands alive, also after their Release; after a Resize of one,
// Replay fails. It has scratch memory of its own, within the handle's limit.
func Record(h *Handle, calls func(*Handle) error) (*Recording, error) {
	if err := h.checkDirect(); err != nil {
		return nil, within("record", err)
	}
	buffer, err := cl.NewCommandBuffer(0, h.Queue())
	if err != nil {
		return nil, within("record", err)
	}
	r, err := h.record(buffer, calls, nil)
	if err == nil {
		err = within("record", buffer.Finalize())
	}
	if err != nil {
		return nil, errors.Join(err, buffer.Release())
	}
	return &Recording{h.session, r, buffer}, nil
}

// RecordInto is [Record] for the application's own command buffer, which may span
// several queues; h's must be one of them. The calls follow each other and the
// commands in after, and the result is the point at which they have ended.
//
// The application enqueues the buffer, and waits for it before it reads results.
// The buffer can be remapped to other queues of h's device. For another device,
// record with a handle on that device, which has its own tuned kernels.
func RecordInto(buffer *cl.CommandBuffer, h *Handle, calls func(*Handle) error, after ...cl.SyncPoint) (cl.SyncPoint, error) {
	if err := h.checkDirect(); err != nil {
		return 0, within("record", err)
	}
	r, err := h.record(buffer, calls, slices.Clone(after))
	if err != nil {
		return 0, err
	}
	last, err := r.Last()
	return last, within("record", err)
}

func (h *Handle) record(buffer *cl.CommandBuffer, calls func(*Handle) error, after []cl.SyncPoint) (_ *recorder, err error) {
	if calls == nil {
		return nil, within("record", fmt.Errorf("%w: calls is nil", ErrArgument))
	}
	r := &recorder{Recorder: h.engine.NewRecorder(buffer, after), used: map[*storage]bool{}}
	defer func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		h.mu.Lock()
		defer h.mu.Unlock()
		r.ended = true
		err = errors.Join(err, r.Close())
	}()
	return r, calls(&Handle{session: h.session, recorder: r})
}

// checkDirect is check for what a lent handle cannot do.
func (h *Handle) checkDirect() error {
	if err := h.check(); err != nil {
		return err
	}
	return h.checkOwn()
}

// checkOwn refuses the handles that Record and CompileCalls lend.
func (h *Handle) checkOwn() error {
	switch {
	case h.recorder != nil:
		return errRecording
	case h.dryRun != nil:
		return fmt.Errorf("%w: a handle that only compiles cannot wait, record or close", ErrArgument)
	}
	return nil
}

// admit reports why a call cannot be recorded.
func (r *recorder) admit(s engine.Sync) error {
	switch {
	case r.ended:
		return fmt.Errorf("the recording has ended, so its handle is %w", ErrReleased)
	case len(s.Wait) > 0 || s.First != nil || s.Done != nil:
		return errRecording
	}
	return nil
}

// Replay enqueues the recorded calls, as one call on their handle. It takes the
// options [WaitFor], [Started] and [Done].
func (r *Recording) Replay(options ...Option) error {
	if r == nil || r.session == nil {
		return within("replay", fmt.Errorf("%w: the recording is nil or zero; get one from Record", ErrArgument))
	}
	s := r.session
	s.mu.Lock()
	defer s.mu.Unlock()
	sync, err := s.readEvents(options)
	if err != nil {
		return within("replay", err)
	}
	for store, writes := range r.recorder.used {
		if store.resized.Load() {
			return within("replay", errResized)
		}
		store.usedBy(s.engine, writes)
	}
	if err := r.recorder.Replay(sync); err != nil {
		return within("replay", err)
	}
	for i := range r.recorder.problems {
		s.trace.Count(&r.recorder.problems[i])
	}
	return nil
}

// Way says whether the driver replays a command buffer or, if replay goes by
// ordinary enqueues, why.
func (r *Recording) Way() (way cl.Way, reason string) { return r.commands().Way() }

// Release gives up the recording and what it holds. Replays already enqueued still run.
func (r *Recording) Release() error { return within("release", r.commands().Release()) }

func (r *Recording) commands() *cl.CommandBuffer {
	if r == nil {
		return nil
	}
	return r.buffer
}

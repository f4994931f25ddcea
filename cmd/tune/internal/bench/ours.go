package bench

import (
	"cmp"
	"encoding/binary"
	"errors"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/cmd/tune/internal/bench/peers"
	"github.com/blastune/blastune/kernels"
)

// ours is a handle of package blas, as a [peers.Library].
type ours struct {
	handle *blas.Handle
	memory *peers.OpenCL
	detail string
	mode   callMode
	// choice is what served the call that was bound last, and replayed how its recording runs.
	choice   blas.Choice
	replayed cl.Way
	releases []func() error
	// started and done are the events of the last call, if it is timed by events.
	started, done cl.Event
}

// callMode says how a call is made.
type callMode struct {
	// strict ignores the problem's math mode.
	strict bool
	// byEvents asks for each call's events.
	byEvents bool
	// recorded, if not 0, is the number of calls to record once and then replay.
	recorded int
}

func (o *ours) Detail() string       { return o.detail }
func (o *ours) Memory() peers.Memory { return o.memory }
func (o *ours) Wait() error          { return o.handle.Finish() }
func (o *ours) Rest()                {}

func (o *ours) Index(result []byte) int { return int(binary.NativeEndian.Uint64(result)) }

func (o *ours) Close() error {
	return errors.Join(o.unbind(), o.started.Release(), o.done.Release(), o.handle.Close())
}

func (o *ours) Bind(c peers.Call) (func() error, error) {
	routine, release, err := bindBLAS(o.handle, c)
	if err != nil {
		return nil, err
	}
	o.releases = append(o.releases, release)
	var options []blas.Option
	if c.Math != kernels.Strict && !o.mode.strict {
		options = append(options, blas.WithMath(c.Math))
	}
	if o.mode.byEvents {
		options = append(options, blas.Started(&o.started), blas.Done(&o.done))
	}
	o.choice = blas.Choice{}
	asking := append([]blas.Option{blas.ServedBy(&o.choice)}, options...)
	next := func() error { return routine(o.handle, asking...) }
	later := func() error { return routine(o.handle, options...) }
	if o.mode.recorded > 0 {
		// The first start is checked, so it makes one call.
		var errs [2]error
		next, errs[0] = o.record(routine, asking, 1)
		later, errs[1] = o.record(routine, options, o.mode.recorded)
		if err := cmp.Or(errs[:]...); err != nil {
			return nil, err
		}
	}
	return func() error {
		start := next
		next = later
		return start()
	}, nil
}

// record gives what replays some calls.
func (o *ours) record(routine call, options []blas.Option, calls int) (func() error, error) {
	recording, err := blas.Record(o.handle, func(h *blas.Handle) (err error) {
		for n := 0; n < calls && err == nil; n++ {
			err = routine(h, options...)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	o.releases = append(o.releases, recording.Release)
	o.replayed, _ = recording.Way()
	return func() error { return recording.Replay() }, nil
}

// unbind releases what the bound calls hold.
func (o *ours) unbind() error {
	defer func() { o.releases = nil }()
	return releaseAll(o.releases)
}

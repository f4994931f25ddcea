package cl

import (
	"fmt"
	"time"
)

var (
	clWaitForEvents         = declare("clWaitForEvents")
	clSetUserEventStatus    = declare("clSetUserEventStatus")
	clGetEventProfilingInfo = declare("clGetEventProfilingInfo")
)

const (
	eventStatus     = 0x11D3
	profilingQueued = 0x1280 // submit, start and end follow
)

// EventStatus says how far a command has got.
type EventStatus int32

// The stages of a command, last first.
const (
	Complete EventStatus = iota
	Running
	Submitted
	Queued
)

// Times holds readings of the device's clock for one command.
type Times struct {
	Queued, Submitted, Start, End time.Duration
}

// Wait returns when the command has ended, with an error if it failed.
func (e *Event) Wait() error {
	ref, err := e.hold()
	if ref.handle == 0 {
		return err
	}
	defer e.drop()
	f := newFrame()
	defer f.free()
	f.out = ref.handle
	err = f.call(clWaitForEvents, 1, address(&f.out))
	if ref.queue != nil {
		ref.queue.transfers.reap()
	}
	// The event knows why it failed, and some drivers report it nowhere else.
	if _, failure := f.status(ref.handle); failure != nil {
		return failure
	}
	return err
}

// Status returns the command's stage without waiting. A command that failed is
// Complete, with an error that wraps its [Status].
func (e *Event) Status() (EventStatus, error) {
	ref, err := e.hold()
	if ref.handle == 0 {
		return Complete, err
	}
	defer e.drop()
	f := newFrame()
	defer f.free()
	return f.status(ref.handle)
}

func (f *frame) status(event uintptr) (EventStatus, error) {
	if err := f.call(eventClass.info, event, eventStatus, 4, address(&f.code), 0); err != nil {
		return Complete, err
	}
	if f.code < 0 {
		return Complete, fmt.Errorf("cl: the command failed: %w", Status(f.code))
	}
	return EventStatus(f.code), nil
}

// Times returns the times of a complete command from a queue with [Profiling].
func (e *Event) Times() (Times, error) {
	ref, err := e.holdFilled()
	if err != nil {
		return Times{}, err
	}
	defer e.drop()
	f := newFrame()
	defer f.free()
	for i := range uintptr(4) {
		if err := f.call(clGetEventProfilingInfo, ref.handle, profilingQueued+i, 8, address(&f.value[i]), 0); err != nil {
			return Times{}, err
		}
	}
	at := func(i int) time.Duration { return time.Duration(f.value[i]) }
	return Times{Queued: at(0), Submitted: at(1), Start: at(2), End: at(3)}, nil
}

// Signal ends a user event: with success if status is zero, else with that failure.
func (e *Event) Signal(status Status) error {
	ref, err := e.holdFilled()
	if err != nil {
		return err
	}
	defer e.drop()
	return clSetUserEventStatus.call(ref.handle, uintptr(status))
}

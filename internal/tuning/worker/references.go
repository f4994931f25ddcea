package worker

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/blastune/blastune/internal/tuning/custom"
)

// referring is the stage in which a user's reference runs. It may well be slow.
var referring = stage{"running the reference kernel", time.Minute}

// place gives a case of a user's kernel on the device, with what is wanted of it.
func (k kernel) place(c *custom.Case) (*custom.Resident, error) {
	if i := slices.IndexFunc(k.cases, func(held *custom.Resident) bool { return held.Case.ID == c.ID }); i >= 0 {
		return k.cases[i], nil
	}
	k.begin(settingUp, setUpLimit)
	k.trimCases(k.residents.room - c.Size())
	c.Content = k.fetch
	resident, err := custom.Place(k.engines[0].Queue(), c)
	if err != nil {
		return nil, err
	}
	if c.Reference != nil {
		if err := k.refer(c.References(), resident); err != nil {
			return nil, errors.Join(fmt.Errorf("the reference kernel failed: %w", err), resident.Release())
		}
	}
	// At a tiny size, such as a stencil's of one point, there may be nothing to do.
	if c.ID == k.job.Custom.Timed.Case.ID && resident.Vacuous() {
		return nil, errors.Join(errVacuous, resident.Release())
	}
	k.cases = append(k.cases, resident)
	runtime.GC() // now, rather than during a timing
	return resident, nil
}

var errVacuous = errors.New("the reference leaves its outputs unchanged or NaN, so it would prove nothing: check it, and the arguments' access and fill")

// refer runs the first of the launches that compiles. If none does, the first one's error counts.
func (k kernel) refer(launches []custom.Launch, resident *custom.Resident) error {
	compile := k.result.Compile
	l := launches[0]
	built, err := k.build(l)
	for i := 1; err != nil && i < len(launches); i++ {
		if other, failure := k.build(launches[i]); failure == nil {
			l, built, err = launches[i], other, nil
		}
	}
	if k.result.Compile = compile; err != nil {
		return err
	}
	if _, err := k.runOnce(resident, k.launcher(built, l, resident), referring); err != nil {
		return err
	}
	return errors.Join(resident.Learn())
}

// trimCases releases the oldest cases until the rest fit in room. It keeps the
// job's timed case, which a timer may hold.
func (k kernel) trimCases(room int) {
	for _, held := range k.cases {
		room -= held.Case.Size()
	}
	k.cases = slices.DeleteFunc(k.cases, func(held *custom.Resident) bool {
		if room >= 0 || held.Case.ID == k.job.Custom.Timed.Case.ID {
			return false
		}
		room += held.Case.Size()
		_ = held.Release() // an allocation that then fails is reported
		return true
	})
}

// fetch asks the session for data that a worker cannot make.
func (l *link) fetch(p custom.Part) ([]byte, error) {
	l.send(message{Fetch: &p})
	return (<-l.requests).Content, nil
}

// supply answers a fetch.
// A user's reference cannot be stopped, so it is left to itself when ctx ends.
func (c *client) supply(ctx context.Context, r request, p custom.Part) error {
	var content []byte
	made := make(chan error, 1)
	go func() {
		var err error
		content, err = contentOf(r.Jobs, p)
		made <- err
	}()
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case err := <-made:
		if err == nil {
			c.process.send(request{Action: doAnswer, Content: content})
		}
		return err
	}
}

func contentOf(jobs []Job, p custom.Part) ([]byte, error) {
	for _, job := range jobs {
		if c := job.Custom.Case(p.Case); c != nil {
			return c.Content(p)
		}
	}
	return nil, fmt.Errorf("no job has the case %q", p.Case)
}

// blame keeps a reference that hangs or crashes from counting against the variant.
func blame(ctx context.Context, s stage, err error) error {
	if s.Doing != referring.Doing || ctx.Err() != nil {
		return err
	}
	return errors.New(err.Error() + ": correct the reference, or raise the timeout")
}

package measure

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

// placeCustom gives a case of a user's kernel on the device, with what is wanted of it.
func (r *run) placeCustom(c *custom.Case) (*custom.Resident, error) {
	if i := slices.IndexFunc(r.cases, func(held *custom.Resident) bool { return held.Case.ID == c.ID }); i >= 0 {
		return r.cases[i], nil
	}
	r.begin(settingUp, setUpLimit)
	r.trimCases(r.residents.room() - c.Size())
	c.Content = r.fetch
	resident, err := custom.Place(r.engines[0].Queue(), c)
	if err != nil {
		return nil, err
	}
	if c.Reference != nil {
		if err := r.refer(c.References(), resident); err != nil {
			return nil, errors.Join(fmt.Errorf("the reference kernel failed: %w", err), resident.Release())
		}
	}
	// At a tiny size, such as a stencil's of one point, there may be nothing to do.
	if c.ID == r.job.Custom.Timed.Case.ID && resident.Vacuous() {
		return nil, errors.Join(errVacuous, resident.Release())
	}
	r.cases = append(r.cases, resident)
	runtime.GC() // now, rather than during a timing
	return resident, nil
}

var errVacuous = errors.New("the reference leaves its outputs unchanged or NaN, so it would prove nothing: check it, and the arguments' access and fill")

// refer runs the first of the launches that compiles. If none does, the first one's error counts.
func (r *run) refer(launches []custom.Launch, resident *custom.Resident) error {
	compile := r.result.Compile
	l := launches[0]
	k, err := r.buildCustom(l)
	for i := 1; err != nil && i < len(launches); i++ {
		if other, failure := r.buildCustom(launches[i]); failure == nil {
			l, k, err = launches[i], other, nil
		}
	}
	if r.result.Compile = compile; err != nil {
		return err
	}
	if _, err := r.runCustom(resident, r.launcher(k, l, resident), referring); err != nil {
		return err
	}
	return errors.Join(resident.Learn())
}

// trimCases releases the oldest cases until the rest fit in room. It keeps the
// job's timed case, which a timer may hold.
func (r *run) trimCases(room int) {
	for _, held := range r.cases {
		room -= held.Case.Size()
	}
	r.cases = slices.DeleteFunc(r.cases, func(held *custom.Resident) bool {
		if room >= 0 || held.Case.ID == r.job.Custom.Timed.Case.ID {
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

// supply answers a fetch. The jobs of a request share their cases.
// A user's reference cannot be stopped, so it is left to itself when ctx ends.
func (c *client) supply(ctx context.Context, r request, p custom.Part) error {
	var content []byte
	made := make(chan error, 1)
	go func() {
		var err error
		content, err = r.Jobs[0].Custom.Content(p)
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

// blame keeps a reference that hangs or crashes from counting against the variant.
func blame(ctx context.Context, s stage, err error) error {
	if s.Doing != referring.Doing || ctx.Err() != nil {
		return err
	}
	return errors.New(err.Error() + ": correct the reference, or raise the timeout")
}

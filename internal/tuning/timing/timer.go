package timing

import (
	"errors"
	"time"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/runtime/engine"
)

// ErrNoTime marks a launch that ran, but that the driver could not time.
var ErrNoTime = errors.New("the device's timer gives no usable time")

// Timer takes samples of one plan: the time from the start of its first launch to the
// end of its last.
type Timer struct {
	Clock *Clock
	// Before, if set, readies the device for a sample.
	Before func() error
	// Enqueue starts one run of the plan.
	Enqueue func(engine.Sync) error

	// Runs, if above 1, is the number of runs that a sample enqueues back to back. The events
	// around a lone launch add microseconds that a caller with many calls never pays.
	Runs int
	// Blocker, if set, holds a sample's runs back until all are enqueued. Each makes so many Launches.
	Blocker  *Blocker
	Launches int

	// batch is the number of runs in a sample.
	batch int
}

// maxBatch runs take some tenths of a second, which any working timer resolves.
const maxBatch = 1 << 16

// Sample gives a positive time of one run, in seconds. It batches runs until the clock
// resolves them.
func (t *Timer) Sample() (float64, error) {
	for t.batch = max(t.batch, t.Runs, 1); t.batch <= maxBatch; t.batch *= 2 {
		took, err := t.timeBatch()
		if err != nil || t.Clock.resolves(took) {
			return took.Seconds() / float64(t.batch), err
		}
	}
	return 0, ErrNoTime
}

// timeBatch tries again if the blocker let go too soon, since the time is then partly the host's.
func (t *Timer) timeBatch() (took time.Duration, err error) {
	const tries = 4
	for try, held := 0, false; try < tries && !held && err == nil; try++ {
		if t.Before != nil {
			if err := t.Before(); err != nil {
				return 0, err
			}
		}
		took, held, err = t.time(t.batch, t.Blocker)
	}
	return took, err
}

// Once runs the plan exactly once. The time may be rough, or 0.
func (t *Timer) Once() (float64, error) {
	took, _, err := t.time(1, nil)
	return max(took, 0).Seconds(), err
}

// time measures so many runs. held is false only if a blocking kernel was used and ended
// before the last of them was enqueued.
func (t *Timer) time(runs int, blocker *Blocker) (took time.Duration, held bool, err error) {
	var first, done cl.Event
	defer first.Release()
	defer done.Release()
	enqueue := func() error {
		for i := range runs {
			var s engine.Sync
			if i == 0 {
				s.First = &first
			}
			if i == runs-1 {
				s.Done = &done
			}
			if err := t.Enqueue(s); err != nil {
				return err
			}
		}
		return nil
	}
	// To hold back more launches than this would take milliseconds.
	const mostBlocked = 64
	start := time.Now()
	if launches := runs * t.Launches; blocker.usable() && launches <= mostBlocked {
		held, err = blocker.during(launches, enqueue)
	} else {
		held, err = true, enqueue()
	}
	if err == nil {
		err = done.Wait()
	}
	if err == nil {
		took, err = t.Clock.Between(&first, &done, time.Since(start))
	}
	return took, held, err
}

// WarmUp runs the plan, at least once, until clocks and caches have settled.
func (t *Timer) WarmUp() error {
	const runs, enough = 8, 5 * time.Millisecond
	start := time.Now()
	for i := 0; i < runs && time.Since(start) < enough; i++ {
		if _, err := t.Sample(); err != nil {
			return err
		}
	}
	// The first samples may have been taken before the clock's tick was known.
	t.batch = 1
	return nil
}

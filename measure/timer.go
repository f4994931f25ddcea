package measure

import (
	"errors"
	"time"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/runtime/engine"
)

// timer takes samples of one plan: the time from the start of its first launch to
// the end of its last, by profiling events.
type timer struct {
	clock *clock
	// before readies the device for a sample, and enqueue starts one run of the plan.
	before  func() error
	enqueue func(engine.Sync) error
	// batch is the number of runs in a sample.
	batch int
}

// maxBatch runs take some tenths of a second, which any working timer resolves.
const maxBatch = 1 << 16

// sample gives a positive time of one run, in seconds. It batches runs until the
// clock resolves them.
func (t *timer) sample() (float64, error) {
	for t.batch = max(t.batch, 1); t.batch <= maxBatch; t.batch *= 2 {
		if err := t.before(); err != nil {
			return 0, err
		}
		took, err := t.timeBatch()
		if err != nil || t.clock.resolves(took) {
			return took.Seconds() / float64(t.batch), err
		}
	}
	return 0, failure{LaunchFailed, errors.New("the device's timer gives no usable time")}
}

func (t *timer) timeBatch() (time.Duration, error) {
	var first, done cl.Event
	defer first.Release()
	defer done.Release()
	for i := range t.batch {
		var s engine.Sync
		if i == 0 {
			s.First = &first
		}
		if i == t.batch-1 {
			s.Done = &done
		}
		if err := t.enqueue(s); err != nil {
			return 0, err
		}
	}
	if err := done.Wait(); err != nil {
		return 0, err
	}
	return t.clock.between(&first, &done)
}

// warmUp runs the plan, at least once, until clocks and caches have settled.
func (t *timer) warmUp() error {
	const runs, enough = 8, 5 * time.Millisecond
	start := time.Now()
	for i := 0; i < runs && time.Since(start) < enough; i++ {
		if _, err := t.sample(); err != nil {
			return err
		}
	}
	// The first samples were taken before the clock's tick was known.
	t.batch = 1
	return nil
}

package timing

import (
	"errors"
	"runtime"
	"testing"
	"time"

	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/runtime/engine"
)

func TestABlockGrowsUntilItOutlastsASlowHost(t *testing.T) {
	e, launch := shortLaunch(t)
	b := cltest.Own(NewBlocker(e, &Clock{}))(t)
	b.steps = leastSteps
	slowly := func() error {
		for start := time.Now(); time.Since(start) < 50*time.Microsecond; {
			runtime.Gosched() // a sleep might last a millisecond
		}
		return launch(engine.Sync{})
	}
	for range 1000 {
		held, err := b.during(1, slowly)
		cltest.Check(t, err)
		if held {
			return
		}
		if b.steps <= leastSteps {
			t.Fatal("a miss did not lengthen the block")
		}
	}
	t.Errorf("no block outlasted the enqueue, even with %g steps", b.steps)
}

func TestASampleIsRepeatedAfterAMissUntilTheBlockerGivesUp(t *testing.T) {
	e, launch := shortLaunch(t)
	clock, enqueues := &Clock{}, 0
	timer := &Timer{Clock: clock, Blocker: cltest.Own(NewBlocker(e, clock))(t), Launches: 1, Enqueue: func(s engine.Sync) error {
		enqueues++
		return errors.Join(launch(s), e.Queue().Finish()) // no block can outlast this
	}}
	enqueuesOfABatch := func() int {
		enqueues, timer.batch = 0, 1
		_, err := timer.timeBatch()
		cltest.Check(t, err)
		return enqueues
	}
	if n := enqueuesOfABatch(); n < 2 {
		t.Errorf("a sample that missed its block was taken %d times, want more", n)
	}
	for range mostMisses {
		enqueuesOfABatch()
	}
	if n := enqueuesOfABatch(); n != 1 || timer.Blocker.usable() {
		t.Errorf("after only misses, a sample is still taken %d times", n)
	}
}

package timing

import (
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/runtime/engine"
)

// shortLaunch gives an engine whose queue has profiling, and a kernel on it that takes microseconds.
func shortLaunch(t *testing.T) (*engine.Engine, func(engine.Sync) error) {
	device, _ := cltest.PoCL(t)
	context := cltest.Own(cl.NewContext(device))(t)
	e, err := engine.New(cltest.QueueOn(t, context, 0, cl.Profiling), engine.Options{})
	cltest.Check(t, err)
	t.Cleanup(func() { cltest.Check(t, e.Close()) })
	enqueue, err := reader(e, cltest.Own(context.NewBuffer(cl.ReadWrite, sectorSize))(t), 0, 0)
	cltest.Check(t, err)
	return e, enqueue
}

func TestAFaultyTimerNeverGivesAWinningTime(t *testing.T) {
	_, enqueue := shortLaunch(t)
	const grain = 200 * time.Microsecond
	readings := 0
	for name, distort := range map[string]func(time.Duration) time.Duration{
		"coarse": func(d time.Duration) time.Duration { return d.Truncate(grain) },
		// Every start is read late, so short times are negative.
		"skewed": func(d time.Duration) time.Duration { readings++; return d + time.Duration(readings%2)*50*grain },
	} {
		timer := &Timer{Clock: &Clock{Distort: distort}, Enqueue: enqueue}
		cltest.Check(t, timer.WarmUp())
		batched := false
		for range 5 {
			seconds, err := timer.Sample()
			if batched = batched || timer.batch > 1; err != nil || seconds <= 0 {
				t.Errorf("a %s timer gives %g: %v", name, seconds, err)
			}
		}
		if !batched {
			t.Errorf("launches are not batched under a %s timer", name)
		}
	}
	stuck := &Timer{Clock: &Clock{Distort: func(time.Duration) time.Duration { return time.Second }}, Enqueue: enqueue, batch: maxBatch}
	if _, err := stuck.Sample(); !errors.Is(err, ErrNoTime) {
		t.Errorf("a timer that stops after calibration: %v", err)
	}
}

func TestCalibrationCorrectsOtherUnitsAndStoppedTimers(t *testing.T) {
	e, enqueue := shortLaunch(t)
	const appleUnit = 125.0 / 3
	for _, test := range []struct {
		distort func(time.Duration) time.Duration
		remark  string
		unit    float64
	}{
		{nil, "", 0},
		{func(d time.Duration) time.Duration { return time.Duration(float64(d) / appleUnit) }, "counts in units of", appleUnit},
		{func(time.Duration) time.Duration { return 3 }, "host's clock", 0},
	} {
		clock := &Clock{Distort: test.distort}
		cltest.Check(t, clock.Calibrate(e.Queue()))
		if got := clock.Remark(); !strings.Contains(got, test.remark) || (got == "") != (test.remark == "") || math.Abs(clock.unit-test.unit) > test.unit/2 {
			t.Errorf("got the unit %g and %q, want %g and %q", clock.unit, got, test.unit, test.remark)
		}
		if seconds, err := (&Timer{Clock: clock, Enqueue: enqueue}).Sample(); err != nil || seconds <= 0 {
			t.Errorf("%q: a sample is %g: %v", test.remark, seconds, err)
		}
	}
}

func TestTheFlushIsSizedByTheProbe(t *testing.T) {
	const mib, most = 1 << 20, 512 << 20
	for cache, want := range map[int]int{3 * mib: 16 * mib, 50 * mib: 256 * mib, 200 * mib: most, 2000 * mib: most} {
		got, err := flushSize(most, func(bytes int) (float64, error) { return 1 + math.Floor(min(float64(bytes)/float64(cache), 1)), nil })
		if got != want || err != nil {
			t.Errorf("a cache of %d MiB is flushed with %d MiB, want %d: %v", cache/mib, got/mib, want/mib, err)
		}
	}
}

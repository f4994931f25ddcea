package measure

import (
	"errors"
	"time"

	"github.com/blastune/blastune/cl"
)

// clock reads a device's timer, and learns how fine it is. Drivers report
// resolutions that are far off in either direction.
type clock struct {
	// tick divides every difference of two readings so far.
	tick, last time.Duration
	// distort, if set, stands for a faulty timer.
	distort func(time.Duration) time.Duration
}

// between is the time from the start of one ended command to the end of another.
func (c *clock) between(first, last *cl.Event) (time.Duration, error) {
	from, errFrom := first.Times()
	to, errTo := last.Times()
	if err := errors.Join(errFrom, errTo); err != nil {
		return 0, failure{LaunchFailed, err}
	}
	start := c.note(from.Start)
	return c.note(to.End) - start, nil
}

func (c *clock) note(reading time.Duration) time.Duration {
	if c.distort != nil {
		reading = c.distort(reading)
	}
	if c.last != 0 {
		for step := (reading - c.last).Abs(); step != 0; {
			c.tick, step = step, c.tick%step
		}
	}
	c.last = reading
	return reading
}

// resolves reports whether the timer's grain is at most 2% of a time.
func (c *clock) resolves(took time.Duration) bool { return took > 0 && took >= 50*c.tick }

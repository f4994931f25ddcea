package timing

import (
	"errors"
	"fmt"
	"time"

	"github.com/blastune/blastune/cl"
)

// Clock reads a device's profiling events. The zero Clock takes them for nanoseconds,
// as OpenCL specifies; [Clock.Calibrate] finds out whether they are.
type Clock struct {
	// Distort, if set, changes every reading. Tests use it to imitate a faulty driver.
	Distort func(time.Duration) time.Duration

	// unit is the length of the device's unit in nanoseconds, or 0 for 1.
	unit float64
	// stopped is set if the events tell nothing, so that the host's clock must serve.
	stopped bool
	// tick divides every difference of two readings so far. Drivers report
	// resolutions that are far off in either direction.
	tick, last time.Duration
}

// Calibrate compares the events of two commands, some milliseconds apart, with the
// host's clock. The queue must have profiling.
func (c *Clock) Calibrate(q *cl.Queue) error {
	const (
		pause = 20 * time.Millisecond
		// tolerance allows for a timer with coarse ticks.
		tolerance = 1.25
	)
	buffer, err := q.Context().NewBuffer(cl.ReadWrite, 4)
	if err != nil {
		return err
	}
	defer buffer.Release()
	// A driver sets itself up at its first command, so that one is not used.
	_, errWarm := c.stamp(q, buffer)
	first, errFirst := c.stamp(q, buffer)
	time.Sleep(pause)
	second, errSecond := c.stamp(q, buffer)
	if err := errors.Join(errWarm, errFirst, errSecond); err != nil {
		return fmt.Errorf("reading the device's timer: %w", err)
	}
	// However busy the machine is, the true distance lies between these two.
	least, most := float64(second.before.Sub(first.after)), float64(second.after.Sub(first.before))
	switch counted := float64(second.reading - first.reading); {
	case counted <= 0:
		c.stopped = true
	case counted < least/tolerance || counted > most*tolerance:
		c.unit = (least + most) / 2 / counted
	}
	return nil
}

// stamp is a reading of the device's timer that was taken between two of the host's.
type stamp struct {
	before, after time.Time
	reading       time.Duration
}

// stamp keeps the tightest of a few tries.
func (c *Clock) stamp(q *cl.Queue, buffer *cl.Buffer) (best stamp, _ error) {
	const tries = 3
	var done cl.Event
	defer done.Release()
	for i := range tries {
		before := time.Now()
		if err := errors.Join(q.Fill(buffer, 0, 4, []byte{0}, nil, &done), done.Wait()); err != nil {
			return best, err
		}
		after := time.Now()
		times, err := done.Times()
		if err != nil {
			return best, err
		}
		if i == 0 || after.Sub(before) < best.after.Sub(best.before) {
			best = stamp{before: before, after: after, reading: c.note(times.End)}
		}
	}
	return best, nil
}

// Remark tells the user what calibration had to correct, or is empty.
func (c *Clock) Remark() string {
	switch {
	case c.stopped:
		return "the device's profiling timer stands still, so times come from the host's clock and include the launch"
	case c.unit != 0:
		return fmt.Sprintf("the device's profiling timer counts in units of %.3g ns, so its times were converted", c.unit)
	}
	return ""
}

// Between is the time from the start of one ended command to the end of another. If the
// device's timer stands still it is onHost, which the caller measured around them.
func (c *Clock) Between(first, last *cl.Event, onHost time.Duration) (time.Duration, error) {
	if c.stopped {
		return onHost, nil
	}
	from, errFrom := first.Times()
	to, errTo := last.Times()
	if err := errors.Join(errFrom, errTo); err != nil {
		return 0, fmt.Errorf("%w: %w", ErrNoTime, err)
	}
	start := c.note(from.Start)
	return c.convert(c.note(to.End) - start), nil
}

func (c *Clock) convert(units time.Duration) time.Duration {
	if c.unit == 0 {
		return units
	}
	return time.Duration(float64(units) * c.unit)
}

// note takes a reading, and learns the tick as the greatest common divisor of the steps.
func (c *Clock) note(reading time.Duration) time.Duration {
	if c.Distort != nil {
		reading = c.Distort(reading)
	}
	if c.last != 0 {
		for step := (reading - c.last).Abs(); step != 0; {
			c.tick, step = step, c.tick%step
		}
	}
	c.last = reading
	return reading
}

// resolves reports whether the timer's tick is at most 2% of a time.
func (c *Clock) resolves(took time.Duration) bool {
	const fewestTicks = 50
	return took > 0 && took >= fewestTicks*c.convert(c.tick)
}

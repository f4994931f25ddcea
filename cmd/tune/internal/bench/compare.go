package bench

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/blastune/blastune/cmd/tune/internal/bench/peers"
	"github.com/blastune/blastune/internal/formats/benchmark"
	"github.com/blastune/blastune/internal/tuning/oracle"
	"github.com/blastune/blastune/internal/tuning/timing"
	"github.com/blastune/blastune/kernels"
)

// trial is an implementation on one problem.
type trial struct {
	*impl
	timing.Series
	// numericalError is that of its checked call.
	numericalError float64
}

// comparison is the comparison on one problem.
type comparison struct {
	*session
	data     *oracle.Shared
	uploaded map[peers.Memory]*operands
	trials   []*trial
	// calls is the number of calls that a sample starts before it waits.
	calls int
}

// compare checks and times every implementation. With outcomes, an error is Blastune's own.
func (s *session) compare(ctx context.Context, p kernels.Problem) (_ []Outcome, err error) {
	data, err := oracle.NewShared(p)
	if err != nil {
		return nil, err
	}
	c := &comparison{session: s, data: data, uploaded: map[peers.Memory]*operands{}, calls: s.Calls}
	defer func() { err = errors.Join(err, c.release()) }()
	var series []*timing.Series
	for _, i := range s.impls {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if besideSplitModes(i.Name) && p.Math == kernels.Strict {
			continue
		}
		e := &trial{impl: i}
		if e.Err = c.check(e); e.Err == nil {
			series = append(series, &e.Series)
		}
		c.trials = append(c.trials, e)
	}
	if err := timing.Interleave(ctx, series, s.Time); err != nil {
		return nil, err
	}
	return c.outcomes(), c.ourFailures()
}

// check makes an implementation's first call, which compiles, and checks it.
func (c *comparison) check(e *trial) error {
	defer e.library.Rest()
	o, err := c.operandsIn(e.library.Memory())
	if err != nil {
		return err
	}
	if e.Name == replay && e.ours() != nil {
		e.ours().mode.recorded = c.calls
	}
	start, err := e.library.Bind(o.Call)
	if err != nil {
		return err
	}
	if err := o.restore(); err != nil {
		return err
	}
	if err := errors.Join(start(), e.library.Wait()); err != nil {
		return err
	}
	e.Rest, e.Sample = e.library.Rest, c.sampler(e.impl, o, start)
	if e.timesByEvents() {
		return nil // It makes the calls that Blastune's check has covered.
	}
	if e.Name == cublasTF32 {
		result := make([]byte, len(c.data.Operands[2].Data))
		if err = o.Buffers[2].Read(result); err == nil {
			e.numericalError, err = tf32Error(&c.data.Call, result)
		}
		return err
	}
	report, err := c.data.Judge(func(operand int, dst []byte) error {
		err := o.Buffers[operand].Read(dst)
		if c.data.Op == kernels.Iamax && e.ours() == nil {
			binary.NativeEndian.PutUint64(dst, uint64(firstOfEquals(&c.data.Operands[0], e.library.Index(dst))))
		}
		return err
	})
	e.numericalError = report.RelativeError
	// A routine that compounds needs its operands restored between calls.
	if err == nil && c.BackToBack && e.Name == benchmark.Blastune && !c.data.Compounds() {
		err = c.sizeBurst(e.Sample)
	}
	return err
}

const (
	// burstTime is how long a sample of back-to-back calls runs. The one wait at its end,
	// of 5 to 30 µs, is then under 1% of it.
	burstTime = 3 * time.Millisecond
	maxBurst  = 200
)

// sizeBurst sets the number of calls in a sample from the time of Blastune's single call.
func (c *comparison) sizeBurst(sample func() (float64, error)) error {
	const tries = 3
	fastest := math.Inf(1)
	for range tries {
		seconds, err := sample()
		if err != nil {
			return err
		}
		if fastest = min(fastest, seconds); fastest > 10*burstTime.Seconds() {
			break
		}
	}
	c.calls = int(max(1, min(burstTime.Seconds()/fastest, maxBurst)))
	return nil
}

// firstOfEquals gives the first element that is as large as the one at index. Long
// vectors hold their largest value twice, and a peer that names the second has
// done the same work.
func firstOfEquals(x *oracle.Operand, index int) int {
	if index < 0 || index >= x.Rows {
		return index
	}
	magnitude := func(i int) float64 {
		v := x.At(0, i, 0)
		return math.Abs(real(v)) + math.Abs(imag(v))
	}
	first := 0
	for largest := magnitude(index); first < index && magnitude(first) != largest; {
		first++
	}
	return first
}

func (c *comparison) operandsIn(memory peers.Memory) (o *operands, err error) {
	if o = c.uploaded[memory]; o == nil {
		if o, err = upload(memory, c.data); err == nil {
			c.uploaded[memory] = o
		}
	}
	return o, err
}

// sampler gives the one clock of all implementations: from the call to the end of its work.
func (c *comparison) sampler(i *impl, o *operands, start func() error) func() (float64, error) {
	return func() (float64, error) {
		starts := c.calls
		if i.timesByEvents() || i.Name == replay {
			starts = 1
		}
		if err := c.prepare(i, o); err != nil {
			return 0, err
		}
		var err error
		begin := time.Now()
		for n := 0; n < starts && err == nil; n++ {
			err = start()
		}
		err = cmp.Or(err, i.library.Wait())
		took := time.Since(begin)
		if err == nil && i.timesByEvents() {
			took, err = c.clock.Between(&i.ours().started, &i.ours().done, took)
			return took.Seconds(), err
		}
		return took.Seconds() / float64(c.calls), err
	}
}

// prepare does what precedes a sample, outside the clock.
func (c *comparison) prepare(i *impl, o *operands) error {
	if c.data.Compounds() {
		if err := o.restore(); err != nil {
			return err
		}
	}
	if c.Cold {
		return c.flush(i)
	}
	return nil
}

// ourFailures gives what went wrong in Blastune, under any profile.
func (c *comparison) ourFailures() error {
	i := slices.IndexFunc(c.trials, func(e *trial) bool {
		return e.Err != nil && e.ours() != nil && !e.timesByEvents() && !errors.Is(e.Err, peers.ErrNoRoutine)
	})
	if i < 0 {
		return nil
	}
	return fmt.Errorf("%s: %w", c.trials[i].Name, c.trials[i].Err)
}

func (c *comparison) release() error {
	var errs []error
	for _, e := range c.trials {
		if o := e.ours(); o != nil {
			errs = append(errs, o.unbind())
		}
	}
	for memory, o := range c.uploaded {
		// A peer that has broken its own memory has a line that says so.
		if err := o.release(); memory == peers.Memory(c.memory) {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

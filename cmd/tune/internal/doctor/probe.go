package doctor

import (
	"errors"
	"fmt"
	"time"

	"github.com/blastune/blastune/cl"
)

// probeSource takes a time proportional to steps, and no compiler can cut it short.
const probeSource = `__kernel void probe(__global uint *out, uint steps) {
  uint x = get_global_id(0) + 1;
  for (uint i = 0; i < steps; i++) x = (x ^ (x >> 15)) * 2654435761u + i;
  out[get_global_id(0)] = x;
}`

func probeValue(item int, steps uint32) uint32 {
	x := uint32(item) + 1
	for i := range steps {
		x = (x^(x>>15))*2654435761 + i
	}
	return x
}

const (
	launchTime = 2 * time.Millisecond // long beside the cost of an enqueue
	launches   = 30
	maxSteps   = 1 << 24
)

// timings holds the seconds of the same launches by two clocks.
type timings struct{ device, host []float64 }

// probe builds source, times it and checks what it computes.
func probe(q *cl.Queue, source string) (timings, error) {
	program, err := q.Context().BuildProgram(source, "")
	if err != nil {
		return timings{}, err
	}
	defer program.Release()
	p := prober{queue: q, items: 256 * q.Device().Info().ComputeUnits}
	if p.kernel, err = program.NewKernel("probe"); err != nil {
		return timings{}, err
	}
	defer p.kernel.Release()
	if p.out, err = q.Context().NewBuffer(cl.WriteOnly, 4*p.items); err != nil {
		return timings{}, err
	}
	defer p.out.Release()
	t, err := p.sample()
	if err != nil {
		return t, err
	}
	return t, p.verify()
}

type prober struct {
	queue  *cl.Queue
	kernel *cl.Kernel
	out    *cl.Buffer
	items  int
	steps  uint32
}

// sample times launches, and starts over with twice the steps whenever one is too short.
func (p *prober) sample() (t timings, _ error) {
	p.steps = 1
	for len(t.host) < launches {
		device, host, err := p.launch()
		if err != nil {
			return t, err
		}
		t.device, t.host = append(t.device, device.Seconds()), append(t.host, host.Seconds())
		if host < launchTime && p.steps < maxSteps {
			p.steps, t = 2*p.steps, timings{}
		}
	}
	return t, nil
}

func (p *prober) launch() (device, host time.Duration, _ error) {
	var done cl.Event
	defer done.Release()
	start := time.Now()
	err := p.queue.Launch(p.kernel, cl.Range1D(p.items, 0), []cl.Arg{cl.BufferArg(p.out), cl.ScalarArg(p.steps)}, nil, &done)
	if err = errors.Join(err, done.Wait()); err != nil {
		return 0, 0, err
	}
	host = time.Since(start)
	times, err := done.Times()
	return times.End - times.Start, host, err
}

func (p *prober) verify() error {
	got := make([]uint32, p.items)
	if err := p.queue.Read(p.out, 0, cl.Bytes(got), nil); err != nil {
		return err
	}
	for _, item := range []int{0, p.items / 2, p.items - 1} {
		if want := probeValue(item, p.steps); got[item] != want {
			return fmt.Errorf("a simple kernel computes %d instead of %d", got[item], want)
		}
	}
	return nil
}

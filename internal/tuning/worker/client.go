package worker

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/blastune/blastune/kernels"
)

// client keeps one worker, and replaces it whenever it can no longer be trusted.
// It serves one goroutine at a time.
type client struct {
	options *Options
	device  kernels.Device
	process *process
	// background is set for a worker that runs while another times.
	background bool
	// answers holds what the worker has been told of Options.Choose.
	answers map[kernels.Problem][]kernels.Variant
}

// startLimit allows for a driver that is cold, on a machine that is busy.
const startLimit = time.Minute

func (c *client) start(ctx context.Context) (err error) {
	o := c.options
	if c.process, err = startProcess(o.Worker); err != nil {
		return fmt.Errorf("starting the worker %s: %w", o.Worker, err)
	}
	if c.background {
		lowerPriority(c.process.cmd.Process)
	}
	defer func() {
		if err != nil {
			c.stop()
		}
	}()
	c.answers = map[kernels.Problem][]kernels.Variant{}
	hello, err := c.process.receive(ctx, stage{"starting", startLimit})
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err != nil:
		return fmt.Errorf("%s is no worker: name a tune binary, or a program that calls tuner.WorkerMain first in main: %w", o.Worker, err)
	case hello.Build != build():
		return fmt.Errorf("the worker %s is version %s and this program is %s: use the same version of both", o.Worker, hello.Build, build())
	}
	opened, err := c.exchange(ctx, request{Action: doOpen, Settings: settings{
		Device: o.Device, Queues: o.Queues, CacheDir: o.CacheDir, Cold: o.Cold, OutOfOrder: o.OutOfOrder, Memory: o.operandMemory(),
	}})
	if err != nil {
		return fmt.Errorf("opening device %d: %w", o.Device, err)
	}
	c.device = opened.Device
	return nil
}

func (c *client) stop() {
	if c.process != nil {
		c.process.stop()
		c.process = nil
	}
}

// do sends a request. If the worker hangs or dies, the job of a sweep that it was at
// gets that status; in any other request all jobs do. Even with an error, the reply
// holds the results of a sweep so far.
func (c *client) do(ctx context.Context, r request) (reply, error) {
	if c.process == nil || !c.process.alive() || c.answersChanged() {
		c.stop()
		if err := c.start(ctx); err != nil {
			return reply{}, err
		}
	}
	end, err := c.exchange(ctx, r)
	suspects := r.Jobs
	if r.Action == doSweep {
		suspects = r.Jobs[len(end.Results):min(len(end.Results)+1, len(r.Jobs))]
	}
	switch {
	case errors.Is(err, errDied) && len(r.Jobs) > 0:
		end.Results = append(end.Results, allFailed(suspects, Crashed, err)...)
	case errors.Is(err, errTimedOut) && len(r.Jobs) > 0:
		end.Results = append(end.Results, allFailed(suspects, TimedOut, err)...)
	case err != nil:
		c.stop()
		return end, err
	}
	if err != nil || end.Full || slices.ContainsFunc(end.Results, Result.spoilsWorker) {
		c.stop()
	}
	return end, nil
}

func allFailed(jobs []Job, status Status, cause error) []Result {
	results := make([]Result, len(jobs))
	for i, job := range jobs {
		results[i] = Result{Status: status, Message: cause.Error(), Variant: job.Variant}
	}
	return results
}

func (c *client) exchange(ctx context.Context, r request) (reply, error) {
	c.process.output.forget()
	c.process.send(r)
	var sofar reply
	for now := (stage{"starting", startLimit}); ; {
		m, err := c.process.receive(ctx, now)
		switch {
		case err != nil:
			return sofar, blame(ctx, now, err)
		case m.Fetch != nil:
			if err := c.supply(ctx, r, *m.Fetch); err != nil {
				return sofar, err
			}
		case m.Result != nil:
			m.Result.Variant = r.Jobs[len(sofar.Results)].Variant
			sofar.Results = append(sofar.Results, *m.Result)
		case m.Stage != nil:
			now = m.Stage.within(c.options.Timeout)
		case m.Ask != nil:
			c.answers[*m.Ask] = c.choose(*m.Ask)
			c.process.send(request{Action: doAnswer, Variants: c.answers[*m.Ask]})
		case m.End != nil && m.End.Error != "":
			return sofar, errors.New(m.End.Error)
		case m.End != nil:
			m.End.Results = append(sofar.Results, m.End.Results...)
			return *m.End, nil
		}
	}
}

func (c *client) choose(p kernels.Problem) []kernels.Variant {
	if c.options.Choose == nil {
		return nil
	}
	return c.options.Choose(c.device, p)
}

// answersChanged reports whether the worker holds plans that the chooser would no
// longer pick, as when a gemm has been tuned since.
func (c *client) answersChanged() bool {
	for p, told := range c.answers {
		if !reflect.DeepEqual(told, c.choose(p)) {
			return true
		}
	}
	return false
}

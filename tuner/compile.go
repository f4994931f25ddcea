package tuner

import (
	"context"
	"errors"
	"time"

	"github.com/blastune/blastune/internal/tuning/worker"
)

// A compile is a build that a worker is at, for a trial.
type compile struct {
	*trial
	// charged is what its group was charged in advance.
	charged float64
}

func (r *run) compile(g *group, b *build) {
	t := b.waiting[0]
	task := &worker.Task{Step: worker.Compile, Job: t.shape.job(t.variant)}
	b.state, r.compiles[task] = compiling, compile{t, r.compileCost.mean()}
	g.compiled += r.compileCost.mean()
	r.machine.Submit(task)
}

// collect takes in the compiles that have ended. It waits at most limit for one.
func (r *run) collect(ctx context.Context, limit time.Duration) (err error) {
	for _, task := range r.machine.Collect(ctx, limit) {
		if c, ok := r.compiles[task]; ok {
			delete(r.compiles, task)
			err = errors.Join(err, r.compiled(c, task))
		}
	}
	return err
}

func (r *run) compiled(c compile, task *worker.Task) (err error) {
	t, b, result := c.trial, c.build, task.Result
	waiting := b.waiting
	b.state, b.waiting, b.seconds = ready, nil, result.Compile
	if result.Compile > 0 {
		t.shape.group.compiled += result.Compile - c.charged
		r.compileCost.add(result.Compile)
	}
	// After an error the measuring worker compiles, and reports its own. On a CPU the
	// compile includes a screening, whose failure may be the variant's and not the program's.
	if task.Err == nil && result.Failed() {
		b.state = uncompiled
		if !t.retry(result) {
			err = r.fail(t, result)
		}
	}
	for _, t := range waiting {
		if t.status == "" {
			err = errors.Join(err, r.queue(t))
		}
	}
	return err
}

// awaitCompiles waits for all compiles, and abandons those that are left when time is up.
func (r *run) awaitCompiles(ctx context.Context, inTime func() bool) (err error) {
	defer r.account(inCompiles)()
	defer r.discardCompiles()
	for len(r.compiles) > 0 && err == nil && inTime() {
		err = errors.Join(r.collect(ctx, pollInterval), ctx.Err())
	}
	return err
}

func (r *run) discardCompiles() {
	if len(r.compiles) == 0 {
		return
	}
	r.machine.Discard()
	for _, c := range r.compiles {
		if g := c.shape.group; c.build.state == compiling {
			c.build.state, g.wanted = uncompiled, append(g.wanted, c.build)
		}
	}
	clear(r.compiles)
}

package verify

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/blastune/blastune/internal/fsutil/home"
	"github.com/blastune/blastune/internal/text/table"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/measure"
	"github.com/blastune/blastune/profiles"
)

// session is what the checks need of a [measure.Session].
type session interface {
	Device() kernels.Device
	Compilers() int
	Verify(context.Context, measure.Job) (measure.Result, error)
	Close() error
}

func openSession(ctx context.Context, o measure.Options) (session, error) {
	return measure.Open(ctx, o)
}

// Run does the checks in worker processes, several at once, and writes a line to
// progress for each. The files precede the device's other profiles. With an
// error it returns the items that were finished.
func (r Request) Run(ctx context.Context, files []string, progress io.Writer) ([]Item, error) {
	var given []profiles.Source
	for _, file := range files {
		given = append(given, profiles.Path(file))
	}
	set, err := profiles.Discover(r.device.Identity, given...)
	if err != nil {
		return nil, err
	}
	for _, warning := range set.Warnings {
		fmt.Fprintf(progress, "warning: %s\n", table.Plain(warning.Error()))
	}
	cache, _ := home.Cache() // without one, a temporary folder serves
	options := measure.Options{Device: r.device.Index, CacheDir: cache, Choose: set.Variants, Timeout: r.Timeout}
	first, err := r.open(ctx, options)
	if err != nil {
		return nil, err
	}
	defer first.Close()

	list := &worklist{items: r.items(first.Device(), set), progress: progress}
	var others sync.WaitGroup
	for range min(first.Compilers(), len(list.items)) - 1 {
		others.Go(func() {
			// If another session cannot start, the first does its share.
			if s, err := r.open(ctx, options); err == nil {
				defer s.Close()
				list.work(ctx, s)
			}
		})
	}
	list.work(ctx, first)
	others.Wait()
	if r.Timeout == 0 {
		r.retry(ctx, list, options)
	}
	return slices.DeleteFunc(list.items, func(i Item) bool { return i.Status == "" }), context.Cause(ctx)
}

// retry gives each check that ran out of time a second try, with several times as much and with
// no other check beside it. The machine may have been busy, or the driver may compile at a launch.
func (r Request) retry(ctx context.Context, list *worklist, options measure.Options) {
	const leastTime, timesAsMuch = time.Minute, 5
	for i := range list.items {
		item := &list.items[i]
		if item.Status != measure.TimedOut {
			continue
		}
		options.Timeout = max(leastTime, timesAsMuch*item.took)
		s, err := r.open(ctx, options)
		if err != nil {
			return // the time-outs stand
		}
		checked := item.check(ctx, s)
		_ = s.Close() // the outcome is known
		if !checked {
			return
		}
		fmt.Fprintln(list.progress, table.Plain(fmt.Sprintf("again, with more time: %s: %s", item.Problem, item.Status)))
	}
}

// check fills in the item's outcome, unless it is interrupted.
func (i *Item) check(ctx context.Context, s session) (done bool) {
	job, start := measure.Job{Problem: i.Problem}, time.Now()
	if i.Origin != "" {
		job.Variant = i.Variant
	}
	result, err := s.Verify(ctx, job)
	if ctx.Err() != nil {
		return false
	}
	if err != nil {
		result = measure.Result{Status: Unchecked, Message: err.Error(), Variant: job.Variant}
	}
	i.Status, i.Message, i.Variant = result.Status, result.Message, result.Variant
	i.Cases, i.RelativeError, i.took = result.Cases, result.RelativeError, time.Since(start)
	return true
}

// worklist shares items out among sessions.
type worklist struct {
	mu          sync.Mutex
	items       []Item
	taken, done int
	progress    io.Writer
}

func (w *worklist) work(ctx context.Context, s session) {
	for item := w.take(); item != nil; item = w.take() {
		if item.Status == "" && !item.check(ctx, s) {
			return
		}
		w.finish(item)
	}
}

func (w *worklist) take() *Item {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.taken == len(w.items) {
		return nil
	}
	w.taken++
	return &w.items[w.taken-1]
}

func (w *worklist) finish(item *Item) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.done++
	fmt.Fprintln(w.progress, table.Plain(fmt.Sprintf("%d/%d %s (%s): %s",
		w.done, len(w.items), item.Problem, cmp.Or(string(item.Origin), asCalled), item.Status)))
}

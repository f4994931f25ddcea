package verify

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/blastune/blastune/internal/fsutil/home"
	"github.com/blastune/blastune/internal/text/table"
	"github.com/blastune/blastune/measure"
	"github.com/blastune/blastune/profiles"
)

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
	options := measure.Options{Device: r.device.Index, CacheDir: cache, Choose: set.Variants}
	first, err := measure.Open(ctx, options)
	if err != nil {
		return nil, err
	}
	defer first.Close()

	list := &worklist{items: r.items(first.Device(), set), progress: progress}
	var helpers sync.WaitGroup
	for range min(first.Compilers(), len(list.items)) - 1 {
		helpers.Go(func() {
			// If another session cannot start, the first does its share.
			if s, err := measure.Open(ctx, options); err == nil {
				defer s.Close()
				list.work(ctx, s)
			}
		})
	}
	list.work(ctx, first)
	helpers.Wait()
	return slices.DeleteFunc(list.items, func(i Item) bool { return i.Status == "" }), context.Cause(ctx)
}

// worklist shares items out among sessions.
type worklist struct {
	mu          sync.Mutex
	items       []Item
	taken, done int
	progress    io.Writer
}

func (w *worklist) work(ctx context.Context, s *measure.Session) {
	for item := w.take(); item != nil; item = w.take() {
		if item.Status == "" {
			result, err := s.Verify(ctx, measure.Job{Problem: item.Problem, Variant: item.Variant})
			if ctx.Err() != nil {
				return
			}
			if err != nil {
				result = measure.Result{Status: Unchecked, Message: err.Error(), Variant: item.Variant}
			}
			item.Status, item.Message, item.Variant = result.Status, result.Message, result.Variant
			item.Cases, item.RelativeError = result.Cases, result.RelativeError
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

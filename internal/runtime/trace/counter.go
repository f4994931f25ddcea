package trace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/blastune/blastune/internal/fsutil/atomicfile"
	"github.com/blastune/blastune/kernels"
)

// flushDelay bounds what a program loses by ending without a last Flush.
const flushDelay = time.Second

// Counter adds calls to a trace file, which other counters and processes may add
// to as well. It is safe from many goroutines, and a nil one counts nothing.
type Counter struct {
	path    string
	writing sync.Mutex
	timer   *time.Timer

	mu      sync.Mutex
	index   map[kernels.Problem]int
	calls   []Call // with the counts since the last write
	latest  int
	dropped int64
	pending bool
}

// NewCounter makes the file if need be. A file that is no trace is left as it is, with an error.
func NewCounter(path string) (*Counter, error) {
	path, err := filepath.Abs(path) // the program may change its folder
	if err != nil {
		return nil, err
	}
	// Replacing a device or a pipe by a file would harm others.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("trace %s is not a regular file: name another", path)
	}
	if err := update(path, nil, 0); err != nil {
		return nil, err
	}
	c := &Counter{path: path, index: map[kernels.Problem]int{}}
	c.timer = time.AfterFunc(time.Hour, func() { _ = c.Flush() }) // the counts stay for the next one
	c.timer.Stop()
	return c, nil
}

// Count notes one call. It allocates only for a problem that it has not seen.
func (c *Counter) Count(p *kernels.Problem) {
	if c == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.find(p):
		c.calls[c.latest].Count++
	case len(c.calls) < maxCalls:
		c.index[*p] = len(c.calls)
		c.calls = append(c.calls, Call{*p, 1})
	default:
		c.dropped++
	}
	if !c.pending {
		c.pending = true
		c.timer.Reset(flushDelay)
	}
}

// find makes latest the index of a known problem. Comparing with the last one is
// cheaper than hashing.
func (c *Counter) find(p *kernels.Problem) (known bool) {
	if known = len(c.calls) > 0 && c.calls[c.latest].Problem == *p; !known {
		c.latest, known = c.index[*p]
	}
	return known
}

// Flush adds the new counts to the file.
func (c *Counter) Flush() error {
	if c == nil {
		return nil
	}
	c.writing.Lock()
	defer c.writing.Unlock()
	c.mu.Lock()
	calls, dropped := slices.Clone(c.calls), c.dropped
	c.pending = false
	c.timer.Stop()
	c.mu.Unlock()

	fresh := slices.DeleteFunc(slices.Clone(calls), func(call Call) bool { return call.Count == 0 })
	if len(fresh) == 0 && dropped == 0 {
		return nil
	}
	if err := update(c.path, fresh, dropped); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for i, call := range calls {
		c.calls[i].Count -= call.Count
	}
	c.dropped -= dropped
	return nil
}

func update(path string, calls []Call, dropped int64) error {
	path, lock, err := atomicfile.Lock(path)
	if err != nil {
		return fmt.Errorf("trace %s cannot be written: %w", path, err)
	}
	defer lock.Close()
	t, err := Load(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		t = &Trace{}
	case errors.Is(err, ErrNotTrace):
		return fmt.Errorf("%w: name a new file", err)
	case err != nil:
		return err
	}
	t.add(calls)
	t.Dropped = sum(t.Dropped, dropped)
	data, err := t.encode()
	if err != nil {
		return err
	}
	return atomicfile.Write(path, data)
}

package atomicfile

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// A writer holds the lock for milliseconds, so a longer wait means a stopped one.
const lockPatience = time.Minute

// Lock keeps other callers, also in other processes, from updating the file at
// path until Close. It gives the path to write to, which is a link's target.
func Lock(path string) (target string, _ io.Closer, _ error) {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return path, nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockPatience)
	defer cancel()
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return path, nil, fmt.Errorf("locking %s: %w", lock.Path(), err)
	}
	return path, lock, nil
}

package tuner

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// lock waits until no other tuner times on the device, or writes a journal that
// this run might resume. The system drops both locks when the process dies.
func (r *run) lock(ctx context.Context, journals string) (unlock func(), err error) {
	device := fmt.Sprintf("%#v %d", r.device.Identity, r.device.Index)
	hardware := device
	if r.device.CPU {
		hardware = "the host's cores"
	}
	turn, err := r.waitFor(ctx, filepath.Join(os.TempDir(), lockName(hardware)))
	if err != nil {
		if ctx.Err() != nil {
			return nil, err
		}
		r.warn("other tuners were not kept off the device: %v", err)
	}
	err = os.MkdirAll(journals, 0o755)
	unlock = func() { _ = turn.Close() } // closing cannot fail to unlock
	if err != nil {
		unlock()
		return nil, fmt.Errorf("cannot keep a journal: %w; %s", err, homeRemedy)
	}
	journal, err := r.waitFor(ctx, filepath.Join(journals, lockName(device+r.Shard.String())))
	if err != nil {
		unlock()
		return nil, fmt.Errorf("cannot keep a journal: %w; %s", err, homeRemedy)
	}
	return func() { _, _ = journal.Close(), turn.Close() }, nil
}

func lockName(what string) string {
	sum := sha256.Sum256([]byte(what))
	return fmt.Sprintf(".blastune-%x.lock", sum[:8])
}

// waitFor returns a lock that can be closed, even with an error.
func (r *run) waitFor(ctx context.Context, path string) (*flock.Flock, error) {
	// Linux refuses O_CREATE on another user's file in a shared folder.
	options := []flock.Option{flock.SetPermissions(0o644)}
	if _, err := os.Stat(path); err == nil && filepath.Dir(path) == filepath.Clean(os.TempDir()) {
		options = append(options, flock.SetFlag(os.O_RDONLY))
	}
	lock := flock.New(path, options...)
	held, err := lock.TryLock()
	if err == nil && !held {
		r.notify("waiting for another tuner to finish with device %d", r.device.Index)
		_, err = lock.TryLockContext(ctx, 100*time.Millisecond)
	}
	return lock, err
}

package worker

import (
	"errors"
	"testing"

	"github.com/shirou/gopsutil/v4/mem"
)

func TestMemoryIsBoundedByTheHostAndTheContainer(t *testing.T) {
	const gib = 1 << 30
	host := func() (*mem.VirtualMemoryStat, error) {
		return &mem.VirtualMemoryStat{Total: 64 * gib, Available: 8 * gib}, nil
	}
	for _, c := range []struct {
		limit uint64
		err   error
		want  int
	}{{2 * gib, nil, 2 * gib}, {32 * gib, nil, 8 * gib}, {0, errors.New("no limit"), 8 * gib}} {
		if got := leastMemory(host, func() (uint64, error) { return c.limit, c.err }); got != c.want {
			t.Errorf("with a container's limit of %d (%v), %d bytes are free, want %d", c.limit, c.err, got, c.want)
		}
	}
}

package staging

import (
	"runtime"
	"sync/atomic"
	"time"
)

// copier copies rows of bytes on several threads. Waking a thread can take as long as copying a
// chunk, so its helpers do not sleep between chunks: they poll, and end when nothing has come
// for a while. It is for one caller at a time.
type copier struct {
	// threads bounds the goroutines that copy, with the caller's. Each takes pieceSize bytes at a time.
	threads, pieceSize int

	helpers atomic.Int32
	current atomic.Pointer[copyJob]
}

// helperIdleTime spans the time that the largest chunk spends on a slow bus.
const helperIdleTime = time.Millisecond

// rows is a block of memory: rows of some width whose starts are pitch bytes apart.
type rows struct {
	bytes []byte
	pitch int
}

type copyJob struct {
	dst, src         rows
	width, total     int
	pieceSize        int
	claimed, written atomic.Int64
}

// copy copies count rows of the given width.
func (c *copier) copy(dst, src rows, count, width int) {
	job := &copyJob{dst: dst, src: src, width: width, total: count * width, pieceSize: c.pieceSize}
	c.current.Store(job)
	defer c.current.Store(nil)
	for int(c.helpers.Load()) < min(c.threads, job.total/c.pieceSize)-1 {
		c.helpers.Add(1)
		go c.help()
	}
	job.work()
	for int(job.written.Load()) < job.total {
		runtime.Gosched()
	}
}

func (c *copier) help() {
	defer c.helpers.Add(-1)
	const pollsPerYield = 1000
	for idleSince := time.Now(); time.Since(idleSince) < helperIdleTime; runtime.Gosched() {
		for range pollsPerYield {
			if job := c.current.Load(); job != nil && job.work() {
				idleSince = time.Now()
			}
		}
	}
}

// work copies pieces until none is left, and reports whether it found any.
func (j *copyJob) work() (found bool) {
	for int(j.claimed.Load()) < j.total {
		end := int(j.claimed.Add(int64(j.pieceSize)))
		start := min(end-j.pieceSize, j.total)
		end = min(end, j.total)
		for from := start; from < end; {
			row, at := from/j.width, from%j.width
			from += copy(j.dst.bytes[row*j.dst.pitch+at:][:min(j.width-at, end-from)], j.src.bytes[row*j.src.pitch+at:])
		}
		j.written.Add(int64(end - start))
		found = true
	}
	return found
}

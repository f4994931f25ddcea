package staging

import (
	"cmp"
	"errors"
	"iter"
	"sync"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/runtime/team"
)

// Settings size a [Pool].
type Settings struct {
	// SlotSize is the size of the largest chunk, in bytes. A pool pins that for each of its slots.
	SlotSize int
	// Threshold is the size from which a transfer is staged. Below it the driver is as fast.
	Threshold int
	// Team copies each chunk, in pieces of PieceSize bytes.
	Team      *team.Team
	PieceSize int
}

// slots is the number of chunks under way at once.
const slots = 4

// Pool holds the pinned memory for one context and device. It pins none until the first large
// transfer. It is safe from many goroutines. A nil Pool leaves every transfer to the driver.
type Pool struct {
	settings Settings
	device   *cl.Device

	mu     sync.Mutex
	buffer *cl.Buffer
	memory []byte
	// unavailable is set after Close, and if the driver refuses to pin memory.
	unavailable bool
}

// The thresholds for [For].
const (
	// OccasionalThreshold repays waking the team for one transfer.
	OccasionalThreshold = 6 << 20
	// FrequentThreshold suits a team that other work keeps awake.
	FrequentThreshold = 256 << 10
)

// For gives a pool for a device, or nil if the device shares the host's memory.
func For(device *cl.Device, copiers *team.Team, threshold int) *Pool {
	if info := device.Info(); info.UnifiedMemory || info.Type&cl.CPU != 0 {
		return nil
	}
	return New(device, Settings{
		SlotSize: 16 << 20, Threshold: threshold, Team: copiers, PieceSize: 64 << 10,
	})
}

// New gives a pool with the given settings.
func New(device *cl.Device, s Settings) *Pool {
	return &Pool{settings: s, device: device}
}

// Stages reports whether a transfer of so many bytes is large enough to pass through the pool.
func (p *Pool) Stages(bytes int) bool { return p != nil && bytes >= p.settings.Threshold }

// Write is [cl.Queue.WriteRect].
func (p *Pool) Write(q *cl.Queue, b *cl.Buffer, r cl.Rect, src []byte) error {
	if !p.acquire(q, b, &r, src) {
		return q.WriteRect(b, r, src, nil)
	}
	defer p.mu.Unlock()
	var events [slots]cl.Event
	var err error
	for i, c := range p.chunks(r) {
		slot, done := p.slot(i), &events[i%slots]
		if err = done.Wait(); err != nil {
			break
		}
		p.mergeRows(overwrite, rows{slot, c.RowBytes}, rows{src[c.host:], r.HostPitch}, c.Rows, c.RowBytes)
		if err = cmp.Or(q.WriteRectAsync(b, c.Rect, slot, nil, done), q.Flush()); err != nil {
			break
		}
	}
	return cmp.Or(err, finish(&events))
}

// Read is [cl.Queue.ReadRect].
func (p *Pool) Read(q *cl.Queue, b *cl.Buffer, r cl.Rect, dst []byte) error {
	if staged, err := p.ReadAndMerge(q, b, r, dst, overwrite); staged {
		return err
	}
	return q.ReadRect(b, r, dst, nil)
}

// ReadAndMerge is Read, except that merge puts the bytes in their place. It gets whole elements,
// if their size divides a page and the pool's slots and pieces. If the transfer cannot be staged, nothing is done.
func (p *Pool) ReadAndMerge(q *cl.Queue, b *cl.Buffer, r cl.Rect, dst []byte, merge Merge) (staged bool, err error) {
	if !p.acquire(q, b, &r, dst) {
		return false, nil
	}
	defer p.mu.Unlock()
	var events [slots]cl.Event
	var pending [slots]chunk
	// deliver empties the slot of the i-th chunk, once what it waits for has arrived.
	deliver := func(i int) error {
		c := pending[i%slots]
		err := events[i%slots].Wait()
		if pending[i%slots] = (chunk{}); err == nil {
			p.mergeRows(merge, rows{dst[c.host:], r.HostPitch}, rows{p.slot(i), c.RowBytes}, c.Rows, c.RowBytes)
		}
		return err
	}
	count := 0
	for i, c := range p.chunks(r) {
		if err = deliver(i); err != nil {
			break
		}
		if err = cmp.Or(q.ReadRectAsync(b, c.Rect, p.slot(i), nil, &events[i%slots]), q.Flush()); err != nil {
			break
		}
		pending[i%slots], count = c, i+1
	}
	for i := count; i < count+slots && err == nil; i++ {
		err = deliver(i)
	}
	return true, cmp.Or(err, finish(&events))
}

// finish waits until the driver is done with every slot.
func finish(events *[slots]cl.Event) (err error) {
	for i := range events {
		err = cmp.Or(err, events[i].Wait(), events[i].Release())
	}
	return err
}

// acquire locks the pool if a transfer is to be staged, and then fills in its pitches. While
// the pool is in use, other transfers go without it: its user's queue may be held up for long.
// So do those that are out of range, for the driver's binding to refuse them whole.
func (p *Pool) acquire(q *cl.Queue, b *cl.Buffer, r *cl.Rect, host []byte) bool {
	if b == nil || r.Rows <= 0 || !p.Stages(r.Rows*r.RowBytes) {
		return false
	}
	r.BufferPitch, r.HostPitch = cmp.Or(r.BufferPitch, r.RowBytes), cmp.Or(r.HostPitch, r.RowBytes)
	if r.Offset < 0 || !fits(*r, r.BufferPitch, b.Size()-r.Offset) || !fits(*r, r.HostPitch, len(host)) || !p.mu.TryLock() {
		return false
	}
	if p.memory == nil && !p.unavailable {
		p.unavailable = p.pin(q.Context()) != nil
	}
	if p.unavailable {
		p.mu.Unlock()
		return false
	}
	return true
}

func fits(r cl.Rect, pitch, size int) bool {
	return r.RowBytes <= min(pitch, size) && r.Rows-1 <= (size-r.RowBytes)/pitch
}

// pin maps a buffer in host memory, which is how OpenCL hands out pinned memory.
func (p *Pool) pin(context *cl.Context) error {
	buffer, err := context.NewBuffer(cl.ReadWrite|cl.AllocHost, slots*p.settings.SlotSize)
	if err != nil {
		return err
	}
	q, err := context.NewQueue(p.device, 0)
	if err == nil {
		p.memory, err = q.Map(buffer)
		defer q.Release()
	}
	if err != nil {
		return errors.Join(err, buffer.Release())
	}
	p.buffer = buffer
	return nil
}

// Release frees the pinned memory. A later transfer pins it again.
func (p *Pool) Release() error {
	if p == nil {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.unpin()
}

// Close is [Pool.Release] for good: later transfers are left to the driver.
func (p *Pool) Close() error {
	if p == nil {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.unavailable = true
	return p.unpin()
}

func (p *Pool) unpin() error {
	buffer, memory := p.buffer, p.memory
	if p.buffer, p.memory = nil, nil; buffer == nil {
		return nil
	}
	q, err := buffer.Context().NewQueue(p.device, 0)
	if err == nil {
		err = errors.Join(q.Unmap(buffer, memory), q.Release())
	}
	return errors.Join(err, buffer.Release())
}

func (p *Pool) slot(chunk int) []byte {
	return p.memory[chunk%slots*p.settings.SlotSize:][:p.settings.SlotSize]
}

// chunk is a part of a transfer. In its slot, its rows have no gaps.
type chunk struct {
	cl.Rect
	// host is the offset of its first byte in the caller's memory.
	host int
}

// chunks cuts a transfer into whole rows or, where one is too long, into parts of a row.
func (p *Pool) chunks(r cl.Rect) iter.Seq2[int, chunk] {
	if r.BufferPitch == r.RowBytes && r.HostPitch == r.RowBytes {
		r.RowBytes, r.Rows = r.Rows*r.RowBytes, 1
	}
	// The host copies one chunk while the bus carries another, so a transfer is cut into several.
	// Under leastSize, a chunk's command would cost more than that overlap saves.
	const wantedChunks, leastSize, page = 8, 1 << 20, 4 << 10
	wantedSize := max(r.Rows*r.RowBytes/wantedChunks+1, leastSize)
	size := min((wantedSize+page-1)/page*page, p.settings.SlotSize)
	height, width := max(size/r.RowBytes, 1), min(size, r.RowBytes)
	return func(yield func(int, chunk) bool) {
		i := 0
		for row := 0; row < r.Rows; row += height {
			for at := 0; at < r.RowBytes; at += width {
				c := chunk{host: row*r.HostPitch + at, Rect: cl.Rect{
					Offset: r.Offset + row*r.BufferPitch + at, RowBytes: min(width, r.RowBytes-at), Rows: min(height, r.Rows-row),
				}}
				if c.Rows > 1 {
					c.BufferPitch = r.BufferPitch
				}
				if !yield(i, c) {
					return
				}
				i++
			}
		}
	}
}

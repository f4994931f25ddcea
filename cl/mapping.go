package cl

import (
	"errors"
	"unsafe"
)

var (
	clEnqueueMapBuffer = declare("clEnqueueMapBuffer")
	clEnqueueUnmap     = declare("clEnqueueUnmapMemObject")
)

// Map waits for the queue's earlier commands, and gives the host the whole of b to read and
// write until [Queue.Unmap]. The memory of a buffer with [AllocHost] is pinned, so a GPU's
// transfers from and to it are several times faster.
func (q *Queue) Map(b *Buffer) ([]byte, error) {
	if _, err := q.acquire(); err != nil {
		return nil, err
	}
	defer q.drop()
	if _, err := q.context.holdMember(b); err != nil {
		return nil, err
	}
	defer b.drop()
	const blocking, readAndWrite = 1, 3
	mapped, err := clEnqueueMapBuffer.create(q.handle, b.handle, blocking, readAndWrite, 0, uintptr(b.size), 0, 0, 0)
	if err != nil {
		return nil, err
	}
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&mapped)), b.size), nil
}

// Unmap ends a [Queue.Map], and waits for that.
func (q *Queue) Unmap(b *Buffer, mapped []byte) error {
	if _, err := q.acquire(); err != nil {
		return err
	}
	defer q.drop()
	if _, err := q.context.holdMember(b); err != nil {
		return err
	}
	defer b.drop()
	f := newFrame()
	defer f.free()
	var done Event
	err := f.enqueue(q, clEnqueueUnmap, nil, &done, q.handle, b.handle, address(first(mapped)))
	return errors.Join(err, done.Wait(), done.Release())
}

package peers

import (
	"errors"

	"github.com/blastune/blastune/cl"
)

// OpenCL is the memory of a queue's device. Blastune and CLBlast share it.
type OpenCL struct {
	Queue *cl.Queue
	empty *cl.Kernel
}

// NewOpenCL borrows the queue.
func NewOpenCL(queue *cl.Queue) (*OpenCL, error) {
	program, err := queue.Context().BuildProgram("__kernel void empty(void) {}", "")
	if err != nil {
		return nil, err
	}
	empty, err := program.NewKernel("empty")
	return &OpenCL{queue, empty}, errors.Join(err, program.Release())
}

// Upload implements [Memory].
func (o *OpenCL) Upload(data []byte) (Buffer, error) {
	// CLBlast wants room for a whole element also where a result is real.
	const largestElement = 16
	b, err := o.Queue.Context().NewBuffer(cl.ReadWrite, max(len(data), largestElement))
	if err != nil {
		return nil, err
	}
	if err := o.Queue.Write(b, 0, data, nil); err != nil {
		return nil, errors.Join(err, b.Release())
	}
	return clBuffer{b, o.Queue}, nil
}

// Empty implements [Memory].
func (o *OpenCL) Empty() error { return o.Queue.Launch(o.empty, cl.Range1D(1, 1), nil, nil, nil) }

// Close releases all but the queue and the buffers.
func (o *OpenCL) Close() error { return o.empty.Release() }

// clBuffer is a [Buffer] in [OpenCL] memory.
type clBuffer struct {
	*cl.Buffer
	queue *cl.Queue
}

func (b clBuffer) Read(dst []byte) error { return b.queue.Read(b.Buffer, 0, dst, nil) }

func (b clBuffer) CopyFrom(src Buffer) error {
	from, ok := src.(clBuffer)
	if !ok {
		return errOtherMemory
	}
	return errors.Join(b.queue.Copy(b.Buffer, 0, from.Buffer, 0, b.Size(), nil, nil), b.queue.Finish())
}

package cl_test

import (
	"errors"
	"math"
	"runtime"
	"slices"
	"testing"
	"weak"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/cltest"
)

func TestWriteFillAndCopy(t *testing.T) {
	q := cltest.Queue(t, 0)
	b := cltest.Own(q.Context().NewBuffer(cl.ReadWrite, 24))(t)
	cltest.Check(t, errors.Join(
		q.Fill(b, 0, 24, cl.Bytes([]int32{9}), nil, nil),
		q.Write(b, 4, cl.Bytes([]int32{1, 2}), nil),
		q.Copy(b, 16, b, 4, 8, nil, nil),
		q.Write(b, 24, nil, nil), q.Copy(b, 0, b, 0, 0, nil, nil), q.Fill(b, 0, 0, []byte{1}, nil, nil),
	))
	expect(t, q, b, []int32{9, 1, 2, 9, 1, 2})
}

func TestRowsSkipTheGaps(t *testing.T) {
	q := cltest.Queue(t, 0)
	b := cltest.Buffer(t, q.Context(), make([]int32, 9))
	rows := cl.Rect{Offset: 4, RowBytes: 8, Rows: 2, BufferPitch: 16, HostPitch: 12}
	cltest.Check(t, q.WriteRect(b, rows, cl.Bytes([]int32{1, 2, -1, 3, 4}), nil))
	expect(t, q, b, []int32{0, 1, 2, 0, 0, 3, 4, 0, 0})
	got := []int32{7, 7, 7, 7, 7}
	cltest.Check(t, q.ReadRect(b, rows, cl.Bytes(got), nil))
	if !slices.Equal(got, []int32{1, 2, 7, 3, 4}) {
		t.Errorf("read %v", got)
	}
}

func TestSubBufferSharesItsParentsMemory(t *testing.T) {
	q := cltest.Queue(t, 0)
	origin := q.Device().Info().BaseAlign
	whole := cltest.Buffer(t, q.Context(), make([]byte, origin+4))
	sub := cltest.Own(cl.AdoptBuffer(cltest.Own(whole.SubBuffer(origin, 4))(t).Handle()))(t)
	if parent, at := sub.Parent(); parent != whole.Handle() || at != origin {
		t.Errorf("the parent is %#x at %d", parent, at)
	}
	cltest.Check(t, q.Write(sub, 0, []byte{1, 2, 3, 4}, nil))
	expect(t, q, whole, append(make([]byte, origin), 1, 2, 3, 4))
}

func TestBadTransfersAreRefused(t *testing.T) {
	q := cltest.Queue(t, 0)
	b, host := cltest.Buffer(t, q.Context(), []int32{1, 2}), make([]byte, 8)
	foreign := cltest.Buffer(t, cltest.Context(t), []int32{0, 0})
	expectRefusals(t, map[string]refusal{
		"past the end":    {q.Write(b, 4, host, nil), cl.ErrOutOfRange},
		"negative offset": {q.Read(b, -1, host[:1], nil), cl.ErrOutOfRange},
		"huge offset":     {q.Read(b, math.MaxInt, host, nil), cl.ErrOutOfRange},
		"short slice":     {q.ReadRect(b, cl.Rect{RowBytes: 4, Rows: 2}, host[:7], nil), cl.ErrOutOfRange},
		"pitch overflows": {q.WriteRect(b, cl.Rect{RowBytes: 1, Rows: 5, BufferPitch: 1 << 62}, host, nil), cl.ErrOutOfRange},
		"foreign source":  {q.Copy(b, 0, foreign, 0, 8, nil, nil), cl.ErrWrongContext},
		"odd pattern":     {q.Fill(b, 0, 6, host[:3], nil, nil), cl.ErrInvalidValue},
		"empty buffer":    {failure(q.Context().NewBuffer(0, 0)), cl.ErrInvalidBufferSize},
		"long sub-buffer": {failure(b.SubBuffer(0, 9)), cl.ErrOutOfRange},
	})
	expect(t, q, b, []int32{1, 2})
}

func TestAsynchronousTransfersPinTheirMemory(t *testing.T) {
	type block = [1 << 16]int32
	q := cltest.Queue(t, 0)
	b := cltest.Buffer(t, q.Context(), new(block)[:])
	wait, open := gate(t, q)
	src := &block{0: 5, len(block{}) - 1: 6}
	watch := weak.Make(src)
	var done cl.Event
	defer done.Release()
	cltest.Check(t, q.WriteAsync(b, 0, cl.Bytes(src[:]), wait, &done))
	runtime.GC()
	runtime.GC()
	if stage, _ := done.Status(); watch.Value() == nil && stage != cl.Complete {
		t.Error("the source was collected while its transfer was pending")
	}
	open(&done)
	var dst block
	cltest.Check(t, errors.Join(q.ReadAsync(b, 0, cl.Bytes(dst[:]), nil, &done), done.Wait()))
	if first, last := dst[0], dst[len(dst)-1]; first != 5 || last != 6 {
		t.Errorf("read %d and %d, want 5 and 6", first, last)
	}
	if !cltest.Eventually(func() bool { runtime.GC(); return watch.Value() == nil }) {
		t.Error("the source stays pinned after its transfer")
	}
}

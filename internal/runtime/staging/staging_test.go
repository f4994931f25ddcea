package staging

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/runtime/team"
)

var tiny = Settings{SlotSize: 256, Threshold: 64, Team: team.New(3), PieceSize: 16}

func randomBytes(random *rand.Rand, n int) []byte {
	data := make([]byte, n)
	for i := range data {
		data[i] = byte(random.Uint32())
	}
	return data
}

func TestStagedTransfersEqualTheDriversOwn(t *testing.T) {
	for _, properties := range []cl.QueueProperties{0, cl.OutOfOrder} {
		q, random := cltest.Queue(t, properties), rand.New(rand.NewPCG(1, 2))
		cltest.SameReferences(t, q.Context())
		pool := cltest.Own(New(q.Device(), tiny), nil)(t)
		for range 100 {
			r := cl.Rect{Offset: random.IntN(9), Rows: 1 + random.IntN(20), RowBytes: 1 + random.IntN(1<<random.IntN(11))}
			r.BufferPitch, r.HostPitch = r.RowBytes+5*random.IntN(2), r.RowBytes+3*random.IntN(2)
			before, host := randomBytes(random, r.Offset+r.Rows*r.BufferPitch), randomBytes(random, (r.Rows-1)*r.HostPitch+r.RowBytes)
			staged, plain := cltest.Buffer(t, q.Context(), before), cltest.Buffer(t, q.Context(), before)

			got, want := bytes.Clone(host), bytes.Clone(host)
			cltest.Check(t, errors.Join(pool.Read(q, staged, r, got), q.ReadRect(plain, r, want, nil)))
			if !bytes.Equal(got, want) {
				t.Fatalf("reading %+v gives other bytes", r)
			}
			cltest.Check(t, errors.Join(pool.Write(q, staged, r, host), q.WriteRect(plain, r, host, nil)))
			if !bytes.Equal(cltest.Read[byte](t, q, staged), cltest.Read[byte](t, q, plain)) {
				t.Fatalf("writing %+v leaves other bytes", r)
			}
		}
		if len(pool.memory) != slots*tiny.SlotSize {
			t.Errorf("the pool has pinned %d bytes", len(pool.memory))
		}
	}
}

func TestATransferThatIsOutOfRangeChangesNothing(t *testing.T) {
	q := cltest.Queue(t, 0)
	pool, b := cltest.Own(New(q.Device(), tiny), nil)(t), cltest.Buffer(t, q.Context(), make([]byte, 1000))
	ones := bytes.Repeat([]byte{1}, 900)
	for _, r := range []cl.Rect{{Offset: 101, RowBytes: 900, Rows: 1}, {RowBytes: 100, Rows: 10}} {
		if err := pool.Write(q, b, r, ones); !errors.Is(err, cl.ErrOutOfRange) || bytes.ContainsRune(cltest.Read[byte](t, q, b), 1) {
			t.Errorf("%+v: got error %v", r, err)
		}
	}
}

func TestAWaitingTransferHoldsUpNoOtherQueue(t *testing.T) {
	q := cltest.Queue(t, 0)
	pool, other := cltest.Own(New(q.Device(), tiny), nil)(t), cltest.QueueOn(t, q.Context(), 0, 0)
	data, whole := make([]byte, 2000), cl.Rect{RowBytes: 2000, Rows: 1}
	first, second := cltest.Buffer(t, q.Context(), data), cltest.Buffer(t, q.Context(), data)
	gate := cltest.Own(q.Context().NewUserEvent())(t)
	cltest.Check(t, q.Marker([]*cl.Event{gate}, nil))
	ended := make(chan error)
	go func() { ended <- pool.Write(q, first, whole, data) }()
	inUse := func() bool {
		time.Sleep(10 * time.Millisecond)
		if !pool.mu.TryLock() {
			return true
		}
		pool.mu.Unlock()
		return false
	}
	if !cltest.Eventually(inUse) {
		t.Error("the first transfer is not staged")
	}
	cltest.Check(t, errors.Join(pool.Write(other, second, whole, data), gate.Signal(0), <-ended))
}

// BenchmarkTransfers sets staged transfers beside the driver's own.
func BenchmarkTransfers(b *testing.B) {
	q := cltest.Queue(b, 0)
	pools := map[string]*Pool{"driver": nil, "staged": cltest.Own(For(q.Device(), team.New(team.Threads()), OccasionalThreshold), nil)(b)}
	for _, size := range []int{2 << 20, 16 << 20, 256 << 20} {
		host := bytes.Repeat([]byte{1}, size)
		buffer, whole := cltest.Buffer(b, q.Context(), host), cl.Rect{RowBytes: size, Rows: 1}
		for _, way := range []string{"driver", "staged"} {
			for name, move := range map[string]func(*cl.Queue, *cl.Buffer, cl.Rect, []byte) error{"write": pools[way].Write, "read": pools[way].Read} {
				b.Run(fmt.Sprintf("%dMiB/%s/%s", size>>20, way, name), func(b *testing.B) {
					cltest.Check(b, move(q, buffer, whole, host))
					b.SetBytes(int64(size))
					for b.Loop() {
						cltest.Check(b, move(q, buffer, whole, host))
					}
				})
			}
		}
	}
}

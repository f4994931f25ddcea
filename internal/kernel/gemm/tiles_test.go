package gemm

import (
	"math/rand/v2"
	"testing"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/familytest"
	"github.com/blastune/blastune/kernels"
)

// This walks the shared tiles as the kernel does: every step must be summed once, into
// a slot of its own that the second pass reads.
func TestScheduleCoversEveryStepOnce(t *testing.T) {
	random, shared := rand.New(rand.NewPCG(2, 2)), 0
	for range 2000 {
		p := tiling{TileM: 64, TileN: 32, TileK: 8 << random.IntN(3), Schedule: splitK + random.IntN(2), Wave: 1 + random.IntN(4)}
		shape := kernels.MNK(1+random.IntN(2000), 1+random.IntN(2000), 1+random.IntN(5000))
		s, steps := p.schedule(family.Target{Device: familytest.Hopper, Problem: kernels.Problem{Shape: shape}}), family.CeilDiv(shape.K(), p.TileK)
		if tiles := family.CeilDiv(shape.M(), p.TileM) * family.CeilDiv(shape.N(), p.TileN); s.whole+s.rest != tiles || s.sharers > p.Wave*familytest.Hopper.ComputeUnits {
			t.Fatalf("%+v for %v: %+v does not fit %d tiles into one more wave", p, shape, s, tiles)
		}
		shared += min(s.sharers, 1)
		done, used := make([]int, s.rest), map[int]bool{}
		for sharer := range s.sharers {
			begin := sharer * s.share
			tile, step := begin/s.span, begin%s.span
			for left := min(s.share, s.rest*s.span-begin); left > 0; tile, step = tile+1, 0 {
				count, slot := min(left, steps-step), sharer+tile
				read := sharer >= tile*s.span/s.share && sharer <= ((tile+1)*s.span-1)/s.share
				if count < 1 || step != done[tile] || used[slot] || slot >= s.slots() || !read {
					t.Fatalf("%+v for %v: %+v fails at sharer %d, tile %d", p, shape, s, sharer, tile)
				}
				done[tile], used[slot], left = step+count, true, left-count
				if p.Schedule == splitK {
					break
				}
			}
		}
		for tile, summed := range done {
			if summed != steps {
				t.Fatalf("%+v for %v: %+v sums %d of tile %d's %d steps", p, shape, s, summed, tile, steps)
			}
		}
	}
	if shared < 500 {
		t.Errorf("only %d schedules shared a tile", shared)
	}
}

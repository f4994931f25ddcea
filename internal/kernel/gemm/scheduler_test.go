package gemm

import (
	"math/rand/v2"
	"testing"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/familytest"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

type work struct{ tile, firstIteration, iterations int }

// workOf follows first_work and next_work of scheduler.cl.
func workOf(s schedule, iterations, group int) (pieces []work) {
	for tile := group; group < s.dataParallelGroups && tile < s.dataParallelTiles; tile += s.dataParallelGroups {
		pieces = append(pieces, work{tile, 0, iterations})
	}
	if group < s.firstSplitGroup {
		return pieces
	}
	begin := (group - s.firstSplitGroup) * s.iterationsPerGroup
	for end := min(begin+s.iterationsPerGroup, s.splitTiles*s.paddedIterations); begin < end; {
		tile := (end - 1) / s.paddedIterations
		tileBegin := tile * s.paddedIterations
		first := max(begin, tileBegin) - tileBegin
		pieces, end = append(pieces, work{s.dataParallelTiles + tile, first, min(end-tileBegin, iterations) - first}), tileBegin
	}
	return pieces
}

func TestSchedulesCoverEveryIterationOnce(t *testing.T) {
	random, split := rand.New(rand.NewPCG(2, 2)), 0
	for range 1000 {
		d := traits{tile: tile{M: 64, N: 32, K: 8 << random.IntN(3)}, persistent: random.IntN(2) == 0}
		d.Schedule, d.GroupsPerUnit = random.IntN(3), 1+random.IntN(8)
		if d.Schedule == splitK && !d.persistent && random.IntN(2) == 0 {
			d.GroupsPerUnit = anyWave
		}
		target := family.Target{Device: familytest.Hopper}
		target.Device.ComputeUnits = []int{1, 132, 1000}[random.IntN(3)]
		target.Shape = kernels.MNK(1+random.IntN(2000), 1+random.IntN(2000), 1+random.IntN(5000))
		for _, s := range d.candidates(target) {
			split += min(s.splitTiles, 1)
			checkSchedule(t, d, target, s)
		}
	}
	if split < 500 {
		t.Errorf("only %d schedules split a tile", split)
	}
}

func checkSchedule(t *testing.T, d traits, target family.Target, s schedule) {
	t.Helper()
	fail := func(why string) { t.Fatalf("%+v for %v: %+v %s", d, target.Shape, s, why) }
	if s.slots() > plan.Counters || d.persistent && s.groups() > d.wave(target) {
		fail("needs more counters or tensor maps than there are")
	}
	done, parts, slots := make([]int, d.tiles(target)), map[int]int{}, map[int]bool{}
	for group := range s.groups() {
		pieces := workOf(s, d.iterations(target), group)
		if len(pieces) == 0 || len(pieces) > 1 && !d.persistent && d.Schedule != streamK {
			fail("leaves a group idle, or gives one that does not loop more work")
		}
		for _, w := range pieces {
			if w.iterations < 1 || w.firstIteration != done[w.tile] {
				fail("skips or repeats an iteration")
			}
			done[w.tile] += w.iterations
			if w.tile < s.dataParallelTiles {
				continue
			}
			slot := group - s.firstSplitGroup + w.tile - s.dataParallelTiles
			if parts[w.tile]++; slots[slot] || slot >= s.slots() || parts[w.tile] > s.partialsPerTile() {
				fail("has no slot for a part")
			}
			slots[slot] = true
		}
	}
	for _, summed := range done {
		if summed != d.iterations(target) {
			fail("leaves a tile unfinished")
		}
	}
}

package tuner

import (
	"math"

	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/params"
	"github.com/blastune/blastune/results"
	"github.com/blastune/blastune/search"
)

// A branch is the search of one family's space for one task.
type branch struct {
	space
	record   results.Space
	strategy search.Strategy
	// bits is the base 2 logarithm of the number of valid variants.
	bits float64
	// earlier holds what earlier runs timed, fastest first. The strategy knows their
	// times, so they are only timed again when it has nothing new to propose.
	earlier   []params.Config
	exhausted bool

	asked, told int
	// best is the shortest time so far, or 0.
	best float64
	// mark is the best time at the last real improvement, stale trials ago.
	mark  float64
	stale int
	// momentum sums the logarithms of the improvements, fading with each trial.
	momentum float64
}

func newBranch(s space, p kernels.Problem, o Options) (*branch, error) {
	strategy, err := search.New(o.Strategy, s.Space, search.Options{Seed: o.Seed, Start: s.starts})
	if err != nil {
		return nil, err
	}
	record, valid := s.census(p)
	return &branch{space: s, record: record, strategy: strategy, bits: math.Log2(valid + 1)}, nil
}

// ask returns the next configuration, which a hint may have led to before.
func (b *branch) ask() (params.Config, bool) {
	if asked := b.strategy.Ask(1); len(asked) > 0 {
		return asked[0], true
	}
	if b.exhausted = len(b.earlier) == 0; b.exhausted {
		return nil, false
	}
	return shift(&b.earlier), true
}

// tell takes a trial's time, which is not positive if it failed.
func (b *branch) tell(c params.Config, seconds float64) {
	const improvement, fading = 1.01, 0.9
	b.strategy.Tell(c, seconds)
	b.told++
	b.stale++
	b.momentum *= fading
	if seconds <= 0 || b.best > 0 && seconds >= b.best {
		return
	}
	if b.best > 0 {
		b.momentum += math.Log(b.best / seconds)
	}
	if b.best = seconds; b.mark == 0 || b.mark/seconds >= improvement {
		b.mark, b.stale = seconds, 0
	}
}

// standing is 1 for the family with the task's best time, and falls steeply behind it.
func (b *branch) standing(best float64) float64 {
	const unproven = 0.1
	if b.best == 0 || best == 0 {
		return unproven
	}
	return math.Pow(min(best/b.best, 1), 4)
}

// weariness rises from 0 to 1, where the search has gone so long without an
// improvement that it may stop: about 20 trials among 100 variants, and 200 among
// a million. A family that is far behind gets fewer.
func (b *branch) weariness(best float64) float64 {
	const fewest = 10
	patience := max(b.bits*b.bits/2*math.Sqrt(b.standing(best)), fewest)
	return min(float64(b.stale)/patience, 1)
}

// hope stands for the gain that more trials can be expected to bring.
func (b *branch) hope(best float64) float64 {
	const least, fresh, most = 0.005, 0.05, 0.2
	return b.standing(best) * b.bits * (least + fresh*(1-b.weariness(best)) + min(b.momentum, most))
}

// shift removes and returns the first of a list.
func shift[T any](list *[]T) T {
	first := (*list)[0]
	*list = (*list)[1:]
	return first
}

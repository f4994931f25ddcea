package bench

import (
	"context"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"github.com/blastune/blastune/internal/tuning/sampling"
)

// A runner is something that takes turns at being timed.
type runner struct {
	// sample times one call, and rest ends a turn.
	sample func() (float64, error)
	rest   func()
	// rounds holds the median of each turn. Calls within a turn share its luck, so
	// an interval over single calls would be too tight.
	rounds []float64
	err    error
	spent  time.Duration
}

const (
	// usualRounds is the number of turns that quick calls get.
	usualRounds = 15
	// fewestRounds is the least that can show a difference.
	fewestRounds = 4
	// maxSamples bounds the garbage of one turn.
	maxSamples = 10_000
	// leadIn is the length of call up to which the first of a turn is not counted.
	// It wakes the threads, the clocks and the caches, which a longer call hardly feels.
	leadIn = 20 * time.Millisecond
)

// interleave times the runners in rounds of shuffled order. Each has an equal
// share of the budget, and a slow one sits out once it has enough rounds.
func interleave(ctx context.Context, runners []*runner, budget time.Duration) error {
	// The collector runs only between rounds.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	share := budget / time.Duration(max(len(runners), 1))
	order := rand.New(rand.NewPCG(1, 1))
	for runners = slices.Clone(runners); len(runners) > 0; {
		runtime.GC()
		order.Shuffle(len(runners), func(i, j int) { runners[i], runners[j] = runners[j], runners[i] })
		for _, r := range runners {
			if err := ctx.Err(); err != nil {
				return err
			}
			r.turn(share / usualRounds)
		}
		runners = slices.DeleteFunc(runners, func(r *runner) bool {
			n := len(r.rounds)
			return r.err != nil || n >= sampling.Enough && r.spent >= share || n >= fewestRounds && r.spent >= max(budget, time.Second)
		})
	}
	return nil
}

// turn samples for about the given time, and at least once.
func (r *runner) turn(length time.Duration) {
	begin := time.Now()
	defer func() {
		r.rest()
		r.spent += time.Since(begin)
	}()
	var samples []float64
	for first := true; len(samples) == 0 || len(samples) < maxSamples && time.Since(begin) < length; first = false {
		seconds, err := r.sample()
		if err != nil {
			r.err = err
			return
		}
		if !first || seconds > leadIn.Seconds() {
			samples = append(samples, seconds)
		}
	}
	r.rounds = append(r.rounds, sampling.Median(samples).Value)
}

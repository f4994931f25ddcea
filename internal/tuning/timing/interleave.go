package timing

import (
	"context"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"github.com/blastune/blastune/internal/tuning/sampling"
)

// A Series is one of the things that [Interleave] times side by side.
type Series struct {
	// Sample times one call, in seconds.
	Sample func() (float64, error)
	// Rest, if set, is called at the end of each turn.
	Rest func()

	// Rounds holds the median of each turn. Calls within a turn share its luck, so
	// an interval over single calls would be too tight.
	Rounds []float64
	// Err is the error that ended the series, if any.
	Err error

	spent time.Duration
}

const (
	// usualRounds is the number of turns that quick calls get.
	usualRounds = 15
	// maxSamples bounds the garbage of one turn.
	maxSamples = 10_000
	// leadIn is the length of call up to which the first of a turn is not counted.
	// It wakes the threads, the clocks and the caches, which a longer call hardly feels.
	leadIn = 20 * time.Millisecond
	// collectEvery is the least time between garbage collections.
	collectEvery = 50 * time.Millisecond
)

// Interleave times the series in rounds of shuffled order, so that a drift in the
// device's speed hits all alike. Each has an equal share of the budget and at least six
// rounds; one whose calls have taken over a second in all stops at four.
func Interleave(ctx context.Context, all []*Series, budget time.Duration) error {
	// The collector runs only between rounds.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	share := budget / time.Duration(max(len(all), 1))
	order := rand.New(rand.NewPCG(1, 1))
	collected := time.Now()
	for all = slices.Clone(all); len(all) > 0; {
		if time.Since(collected) > collectEvery {
			runtime.GC()
			collected = time.Now()
		}
		order.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		for _, s := range all {
			if err := ctx.Err(); err != nil {
				return err
			}
			s.turn(share / usualRounds)
		}
		all = slices.DeleteFunc(all, func(s *Series) bool {
			n := len(s.Rounds)
			return s.Err != nil || n >= sampling.Enough && s.spent >= share || n >= sampling.FewestToCompare && s.spent >= max(budget, time.Second)
		})
	}
	return nil
}

// turn samples for about the given time, and at least once.
func (s *Series) turn(length time.Duration) {
	begin := time.Now()
	defer func() {
		if s.Rest != nil {
			s.Rest()
		}
		s.spent += time.Since(begin)
	}()
	var samples []float64
	for first := true; len(samples) == 0 || len(samples) < maxSamples && time.Since(begin) < length; first = false {
		seconds, err := s.Sample()
		if err != nil {
			s.Err = err
			return
		}
		if !first || seconds > leadIn.Seconds() {
			samples = append(samples, seconds)
		}
	}
	s.Rounds = append(s.Rounds, sampling.Median(samples).Value)
}

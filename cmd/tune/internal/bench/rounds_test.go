package bench

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/blastune/blastune/internal/tuning/sampling"
)

// sleeper takes the given time for each call, and twice that for the first of a turn.
func sleeper(id int, call time.Duration, turns *[]int) *runner {
	rested := true
	return &runner{
		sample: func() (float64, error) {
			took := call
			if rested && call < leadIn {
				took *= 2
			}
			rested = false
			time.Sleep(took)
			return took.Seconds(), nil
		},
		rest: func() { rested, *turns = true, append(*turns, id) },
	}
}

func TestRoundsInterleaveWithinTheBudget(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var turns []int
		calls := []time.Duration{100 * time.Microsecond, time.Millisecond, 9 * time.Millisecond}
		runners := []*runner{sleeper(0, calls[0], &turns), sleeper(1, calls[1], &turns), sleeper(2, calls[2], &turns)}
		begin := time.Now()
		if err := interleave(t.Context(), runners, time.Second); err != nil {
			t.Fatal(err)
		}
		if took := time.Since(begin); took < time.Second || took > 1100*time.Millisecond {
			t.Errorf("a budget of 1s took %v", took)
		}
		for i, r := range runners {
			if len(r.rounds) < 10 || slices.Max(r.rounds) != calls[i].Seconds() {
				t.Errorf("calls of %v gave the rounds %v", calls[i], r.rounds)
			}
		}
		leaders := map[int]bool{}
		for round := range slices.Chunk(turns[:30], 3) {
			if leaders[round[0]] = true; !slices.Equal(slices.Sorted(slices.Values(round)), []int{0, 1, 2}) {
				t.Fatalf("the turns %v are no rounds", turns)
			}
		}
		if len(leaders) < 3 {
			t.Errorf("some never went first in %v", turns)
		}
	})
}

func TestSlowCallsGetFewRounds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var turns []int
		slow, slower := sleeper(0, 100*time.Millisecond, &turns), sleeper(1, 3*time.Second, &turns)
		if err := interleave(t.Context(), []*runner{slow, slower}, 10*time.Millisecond); err != nil {
			t.Fatal(err)
		}
		if len(slow.rounds) != sampling.Enough || len(slower.rounds) != fewestRounds {
			t.Errorf("got %d and %d rounds", len(slow.rounds), len(slower.rounds))
		}
	})
}

func TestAFailureEndsOnlyItsRunner(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var turns []int
		failure := errors.New("lost")
		good, bad := sleeper(0, time.Millisecond, &turns), sleeper(1, time.Millisecond, &turns)
		bad.sample = func() (float64, error) { return 0, failure }
		err := interleave(t.Context(), []*runner{good, bad}, time.Second)
		if err != nil || !errors.Is(bad.err, failure) || len(good.rounds) < sampling.Enough {
			t.Errorf("got %v, %v and %d rounds", err, bad.err, len(good.rounds))
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if err := interleave(ctx, []*runner{sleeper(0, time.Millisecond, &turns)}, 10*time.Second); err == nil {
			t.Error("the rounds outlived their context")
		}
	})
}

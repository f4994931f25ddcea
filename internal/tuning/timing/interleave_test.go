package timing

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
func sleeper(id int, call time.Duration, turns *[]int) *Series {
	rested := true
	return &Series{
		Sample: func() (float64, error) {
			took := call
			if rested && call < leadIn {
				took *= 2
			}
			rested = false
			time.Sleep(took)
			return took.Seconds(), nil
		},
		Rest: func() { rested, *turns = true, append(*turns, id) },
	}
}

func TestRoundsInterleaveWithinTheBudget(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var turns []int
		calls := []time.Duration{100 * time.Microsecond, time.Millisecond, 9 * time.Millisecond}
		series := []*Series{sleeper(0, calls[0], &turns), sleeper(1, calls[1], &turns), sleeper(2, calls[2], &turns)}
		begin := time.Now()
		if err := Interleave(t.Context(), series, time.Second); err != nil {
			t.Fatal(err)
		}
		if took := time.Since(begin); took < time.Second || took > 1100*time.Millisecond {
			t.Errorf("a budget of 1s took %v", took)
		}
		for i, r := range series {
			if len(r.Rounds) < 10 || slices.Max(r.Rounds) != calls[i].Seconds() {
				t.Errorf("calls of %v gave the rounds %v", calls[i], r.Rounds)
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
		if err := Interleave(t.Context(), []*Series{slow, slower}, 10*time.Millisecond); err != nil {
			t.Fatal(err)
		}
		if len(slow.Rounds) != sampling.Enough || len(slower.Rounds) != sampling.FewestToCompare {
			t.Errorf("got %d and %d rounds", len(slow.Rounds), len(slower.Rounds))
		}
	})
}

func TestAFailureEndsOnlyItsSeries(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var turns []int
		failure := errors.New("lost")
		good, bad := sleeper(0, time.Millisecond, &turns), sleeper(1, time.Millisecond, &turns)
		bad.Sample = func() (float64, error) { return 0, failure }
		err := Interleave(t.Context(), []*Series{good, bad}, time.Second)
		if err != nil || !errors.Is(bad.Err, failure) || len(good.Rounds) < sampling.Enough {
			t.Errorf("got %v, %v and %d rounds", err, bad.Err, len(good.Rounds))
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if err := Interleave(ctx, []*Series{sleeper(0, time.Millisecond, &turns)}, 10*time.Second); err == nil {
			t.Error("the rounds outlived their context")
		}
	})
}

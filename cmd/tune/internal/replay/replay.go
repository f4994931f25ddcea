package replay

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"sync"
	"time"

	"github.com/blastune/blastune/params"
	"github.com/blastune/blastune/search"
)

// Options says how to search.
type Options struct {
	Strategy string `json:"strategy"`
	// Evals is how many configurations one search may try, failed ones included.
	Evals   int    `json:"evals"`
	Repeats int    `json:"repeats"`
	Seed    uint64 `json:"seed"`
	// Batch is how many configurations are proposed before their times are told.
	Batch int `json:"batch"`
}

// Validate names the first option that is out of range.
func (o Options) Validate() error {
	const maxRepeats = 1_000_000
	switch {
	case o.Evals < 1:
		return fmt.Errorf("--evals is %d: it must be at least 1", o.Evals)
	case o.Repeats < 1 || o.Repeats > maxRepeats:
		return fmt.Errorf("--repeats is %d: it must be from 1 to %d", o.Repeats, maxRepeats)
	case o.Batch < 1:
		return fmt.Errorf("--batch is %d: it must be at least 1", o.Batch)
	}
	_, err := search.New(o.Strategy, params.Space{}, search.Options{})
	return err
}

// Run searches each space o.Repeats times, on all cores. The same options give
// the same fractions.
func Run(ctx context.Context, spaces []*Space, o Options) (*Summary, error) {
	var scores []Score
	seeds := rand.New(rand.NewPCG(o.Seed, 0))
	for _, s := range spaces {
		searches, err := s.repeat(ctx, o, seeds)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.file, err)
		}
		scores = append(scores, s.score(searches))
	}
	return summarise(o, scores), nil
}

func (s *Space) repeat(ctx context.Context, o Options, seeds *rand.Rand) ([]outcome, error) {
	outcomes, errs := make([]outcome, o.Repeats), make([]error, o.Repeats)
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	var searches sync.WaitGroup
	for i := range outcomes {
		seed := seeds.Uint64()
		cores <- struct{}{}
		searches.Go(func() {
			outcomes[i], errs[i] = s.search(ctx, o, seed)
			<-cores
		})
	}
	searches.Wait()
	return outcomes, errors.Join(ctx.Err(), errs[0])
}

// outcome is how one search ended.
type outcome struct {
	fraction  float64
	evals     int
	proposing time.Duration
}

// search tells the strategy which configurations exist, and the times of only
// those that it asks for.
func (s *Space) search(ctx context.Context, o Options, seed uint64) (outcome, error) {
	strategy, err := search.New(o.Strategy, params.Space{Params: s.params}, search.Options{Seed: seed, Trials: o.Evals, Among: s.configs})
	if err != nil {
		return outcome{}, err
	}
	var out outcome
	for limit := min(o.Evals, len(s.configs)); out.evals < limit && ctx.Err() == nil; {
		start := time.Now()
		batch := strategy.Ask(min(o.Batch, limit-out.evals))
		out.proposing += time.Since(start)
		if len(batch) == 0 {
			break
		}
		for _, c := range batch {
			seconds := s.seconds[c.String()]
			strategy.Tell(c, seconds)
			if out.evals++; seconds > 0 {
				out.fraction = max(out.fraction, s.best/seconds)
			}
		}
	}
	return out, nil
}

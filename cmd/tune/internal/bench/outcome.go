package bench

import (
	"fmt"
	"slices"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/internal/formats/benchmark"
	"github.com/blastune/blastune/internal/tuning/sampling"
)

// Outcome is a result with what only the printers need.
type Outcome struct {
	benchmark.Result
	rounds       []float64
	emptySeconds float64
}

// outcomes gives the trials' results, Blastune's first.
func (c *comparison) outcomes() []Outcome {
	var outcomes []Outcome
	for _, e := range c.trials {
		if !e.timesByEvents() {
			outcomes = append(outcomes, c.outcomeOf(e))
		} else if e.Err == nil && outcomes[0].Failure == "" {
			outcomes[0].EventSeconds = sampling.Median(e.Rounds).Value
		}
	}
	for i := 1; i < len(outcomes); i++ {
		outcomes[i].compareWith(outcomes[0])
	}
	return outcomes
}

func (c *comparison) outcomeOf(e *trial) Outcome {
	p := c.data.Problem
	o := Outcome{Result: benchmark.Result{Problem: p, Impl: e.Name, Count: c.Counts[p]}}
	if c.BackToBack {
		o.Calls = c.calls
	}
	if e.Err != nil {
		o.Failure = e.Err.Error()
		return o
	}
	t := sampling.Median(e.Rounds)
	o.rounds, o.emptySeconds, o.Error = e.Rounds, e.EmptySeconds, e.numericalError
	o.Seconds, o.Low, o.High, o.Samples = t.Value, t.Low, t.High, t.N
	// Several calls share the one wait that an empty launch mostly is.
	if e.EmptySeconds > 0 {
		o.NetSeconds = max(t.Value-e.EmptySeconds/float64(c.calls), 0)
	}
	if t.Value > 0 {
		o.GFLOPS, o.GBPS = p.Flops()/t.Value/1e9, p.Bytes()/t.Value/1e9
		if c.onDevice(e.impl) {
			o.Roofline = c.run.Limits.Floor(p) / t.Value
		}
	}
	if ours := e.ours(); ours != nil {
		o.describe(ours.choice)
		if e.Name == replay {
			o.Variant = fmt.Sprintf("its recording (%s)", ours.replayed)
		}
	}
	return o
}

func (o *Outcome) describe(choice blas.Choice) {
	switch m := choice.Match; {
	case choice.Variant.Family == "":
	case m == nil || m.TakesDefault:
		o.Variant = fmt.Sprintf("%s (default)", choice.Variant)
	case m.Selected:
		o.Variant = fmt.Sprintf("%s (%s profile, picked by its selector)", choice.Variant, m.Origin)
	default:
		o.Variant = fmt.Sprintf("%s (%s profile, tuned at %s)", choice.Variant, m.Origin, m.Entry.Shape)
		if m.Distance == 0 {
			o.ProfileSeconds = m.Entry.Seconds
		}
	}
}

func (o *Outcome) compareWith(blastune Outcome) {
	// A failure gives no ratio, nor does a clock that is too coarse for the call.
	if len(blastune.rounds) == 0 || len(o.rounds) == 0 || min(slices.Min(blastune.rounds), slices.Min(o.rounds)) <= 0 {
		return
	}
	gain := sampling.Gain(o.rounds, blastune.rounds)
	differ := sampling.FasterInRounds(blastune.rounds, o.rounds, 0) || sampling.FasterInRounds(o.rounds, blastune.rounds, 0)
	o.Speedup = benchmark.Ratio{Ratio: gain.Value, Low: gain.Low, High: gain.High, Tie: !differ}
	if blastune.NetSeconds > 0 {
		o.NetSpeedup = o.NetSeconds / blastune.NetSeconds
	}
}

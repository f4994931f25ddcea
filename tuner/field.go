package tuner

import (
	"cmp"
	"math"
	"slices"

	"github.com/blastune/blastune/internal/tuning/sampling"
)

// margin is the least gain for which the profile changes.
const margin = 0.01

// A finalist is an attempt with its time in a round.
type finalist struct {
	*attempt
	time    sampling.Estimate
	samples []float64
}

func (f finalist) gainOver(other finalist) sampling.Estimate {
	return sampling.Gain(other.samples, f.samples)
}

func (f finalist) beats(holder finalist) bool {
	gain := f.gainOver(holder)
	return gain.N >= sampling.Enough && gain.Low > 1 && gain.Value >= 1+margin && f.time.Value < holder.time.Value
}

// A field is the finalists of a round that ran right, fastest first.
type field []finalist

// ranked drops the finalists that failed, and sorts the others by their gains over
// all, multiplied.
func (f field) ranked() field {
	f = slices.DeleteFunc(f, func(f finalist) bool { return !f.ok() })
	score := map[*attempt]float64{}
	for _, a := range f {
		for _, b := range f {
			score[a.attempt] += math.Log(a.gainOver(b).Value)
		}
	}
	slices.SortStableFunc(f, func(a, b finalist) int { return cmp.Compare(score[b.attempt], score[a.attempt]) })
	return f
}

// of returns an attempt's finalist, or the zero one.
func (f field) of(a *attempt) finalist {
	if i := slices.IndexFunc(f, func(f finalist) bool { return f.attempt == a }); i >= 0 && a.ok() {
		return f[i]
	}
	return finalist{}
}

// winner keeps the holder unless another is significantly faster. It is zero if
// all have failed.
func (f field) winner(t *task) finalist {
	holder := f.of(t.holder())
	for _, rival := range f {
		if rival.ok() && (holder.attempt == nil || rival.beats(holder)) {
			return rival
		}
	}
	return holder
}

// favourite is the attempt that will probably win, or nil.
func (t *task) favourite() *attempt {
	const clearLead = 1.05
	if holder := t.holder(); holder != nil && holder.seconds() < clearLead*t.bestSeconds() {
		return holder
	}
	return t.best()
}

// holder is the attempt that stays unless it is beaten: the profiles' choice, or
// else the default. It is nil if both have failed.
func (t *task) holder() *attempt {
	for _, a := range []*attempt{t.find(t.previous), t.standard()} {
		if a.ok() {
			return a
		}
	}
	return nil
}

package study

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/blastune/blastune/internal/formats/benchmark"
	"github.com/blastune/blastune/internal/tuning/sampling"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/profiles"
	"github.com/blastune/blastune/results"
)

// Case is one problem on one device.
type Case struct {
	Device  *Device
	Problem kernels.Problem
	// Name is the problem's, and unique on the device.
	Name string
	// Searches holds each run's part, oldest first. Search is the one that gives the
	// result, or nil if there is none.
	Searches []*Search
	Search   *Search
	// Variants holds the last trial of each variant that any comparable search tried,
	// fastest first and the failed ones last.
	Variants []*results.Trial

	Basis Basis
	// Baseline is the default variant, or the median one where Basis says so.
	Baseline, Tuned results.Measured
	Gain            results.Gain
	// Calls is how often a workload calls the problem, or 0 outside a workload.
	Calls float64
	// Failure says why there is no Tuned.
	Failure string

	// Benched is Blastune's latest benchmark, and Peers each other library's.
	Benched benchmark.Result
	Peers   []Peer

	entry       *profiles.Entry
	benchedCold bool
	// valid says, for each of Search's trials, whether its variant passed every later check.
	valid []bool
}

// Search is what one run did for one problem.
type Search struct {
	Run     *results.Run
	Spaces  []*results.Space
	Trials  []*results.Trial
	Outcome *results.Outcome

	hasWallTime bool
}

const mostPeers = 16

// Peer is a benchmark of another implementation, with Blastune's from the same rounds.
type Peer struct {
	benchmark.Result
	Ours benchmark.Result
	// Cold is set if the caches were flushed before each sample.
	Cold bool
}

// Basis says where a case's times come from.
type Basis string

// The bases. A case that was only benchmarked has none.
const (
	FinalRound Basis = "final round"
	// BestTrial is for a run that did not finish, or another tuner's. The baseline is the median variant.
	BestTrial Basis = "best trial"
	Profile   Basis = "profile"
	// Unconfirmed is for a search that left no time for a final round. Tuned is what
	// served before the run, with its time in the search, and there is no gain.
	Unconfirmed Basis = "unconfirmed"
	// NotSearched is for a problem at which nothing but the default ran, if even that.
	// Tuned is then the default, and there is no gain.
	NotSearched Basis = "not searched"
)

// Plausible reports whether a number from a file can be a time in seconds.
func Plausible(seconds float64) bool { return seconds > 1e-12 && seconds < 1e9 }

// Seconds is a trial's time, or 0 if it failed or has none.
func Seconds(t *results.Trial) float64 {
	if t.Status != results.OK && t.Status != results.Slow || !Plausible(t.Time.Median) {
		return 0
	}
	return t.Time.Median
}

// Estimate gives a timing with its interval. N is 0 if nothing is known of its spread.
func Estimate(t results.Timing) sampling.Estimate {
	switch {
	case !Plausible(t.Median):
		return sampling.Estimate{}
	case Plausible(t.Low) && Plausible(t.High) && t.Low <= t.Median && t.Median <= t.High && t.Low < t.High:
		return sampling.Estimate{Value: t.Median, Low: t.Low, High: t.High, N: cmp.Or(len(t.Samples), sampling.Enough)}
	}
	// Another tool's time is often the mean of its samples.
	if e := sampling.Median(t.Samples); e.N > 1 && Plausible(e.Low) && Plausible(e.High) {
		return sampling.Estimate{Value: t.Median, Low: min(e.Low, t.Median), High: max(e.High, t.Median), N: e.N}
	}
	return sampling.Estimate{Value: t.Median, Low: t.Median, High: t.Median}
}

// progress ranks how far a search got.
func (s *Search) progress() int {
	switch {
	case s.Outcome != nil && Plausible(s.Outcome.Tuned.Time.Median):
		return 2
	case len(s.Trials) > 0:
		return 1
	}
	return 0
}

func (c *Case) chooseResult() {
	for _, s := range c.Searches {
		if c.Search == nil || s.progress() >= c.Search.progress() {
			c.Search = s
		}
	}
	c.pool()
	var outcome results.Outcome
	if c.Search != nil && c.Search.Outcome != nil {
		outcome = *c.Search.Outcome
	}
	c.Calls = outcome.Weight
	switch timed := c.Timed(); {
	case c.entry == nil && c.Search != nil && c.triedOnlyDefault(outcome):
		c.Basis, c.Baseline, c.Tuned = NotSearched, outcome.Default, outcome.Default
	case Plausible(outcome.Tuned.Time.Median) && outcome.Unconfirmed():
		c.Basis, c.Baseline, c.Tuned = Unconfirmed, outcome.Default, outcome.Tuned
	case Plausible(outcome.Tuned.Time.Median):
		c.Basis, c.Baseline, c.Tuned, c.Gain = FinalRound, outcome.Default, outcome.Tuned, outcome.Gain
	case c.entry != nil && Plausible(c.entry.Seconds):
		e := c.entry
		c.Basis, c.Baseline.Time.Median = Profile, e.DefaultSeconds
		c.Tuned = results.Measured{Variant: e.Variant, Time: results.Timing{Median: e.Seconds, Low: e.Low, High: e.High}}
		c.deriveGain()
	case len(timed) > 0:
		middle := timed[len(timed)/2]
		c.Basis, c.Tuned = BestTrial, results.Measured{Variant: timed[0].Variant, Time: timed[0].Time}
		if len(timed) > 1 {
			c.Baseline = results.Measured{Variant: middle.Variant, Time: middle.Time}
			c.deriveGain()
		}
	case len(c.Variants) > 0:
		c.Failure = cmp.Or(outcome.Failure, "no variant ran right")
	case c.Search != nil:
		c.Failure = cmp.Or(outcome.Failure, "no variant was tried")
	}
}

// triedOnlyDefault reports whether the search never got to compare the default with
// anything, though there was something to compare it with.
func (c *Case) triedOnlyDefault(o results.Outcome) bool {
	if o.Failure == results.NotSearched {
		return true
	}
	// Journals of the first release do not say so.
	if !Plausible(o.Tuned.Time.Median) {
		return len(c.Variants) == 0 && (o.Failure == "" || strings.Contains(o.Failure, "budget"))
	}
	var size float64
	for _, s := range c.Search.Spaces {
		size += validSize(s)
	}
	return len(c.Variants) <= 1 && size > 1 && o.Previous.Variant.Family == "" && o.Tuned.Variant.String() == o.Default.Variant.String()
}

// Searched reports whether the case has a winner.
func (c *Case) Searched() bool {
	return c.Basis != "" && c.Basis != NotSearched && c.Basis != Unconfirmed
}

func (c *Case) deriveGain() {
	gain := sampling.Ratio(Estimate(c.Baseline.Time), Estimate(c.Tuned.Time))
	c.Gain = results.Gain{Ratio: gain.Value, Low: gain.Low, High: gain.High}
}

// pool joins the searches that timed the same sources in the same way.
func (c *Case) pool() {
	if c.Search == nil {
		return
	}
	versions, index := map[string]int{}, map[string]int{}
	var places []int
	for _, s := range c.Search.Spaces {
		versions[s.Family] = s.Version
	}
	for _, s := range c.Searches {
		for _, t := range s.Trials {
			version, known := versions[t.Variant.Family]
			if s != c.Search && (!known || version != t.Variant.Version || s.Run.ColdCache != c.Search.Run.ColdCache) {
				continue
			}
			key := t.Variant.String()
			if i, seen := index[key]; !seen {
				index[key], c.Variants = len(c.Variants), append(c.Variants, t)
			} else if c.Variants[i].Status != results.Wrong {
				c.Variants[i] = t
			}
			if s == c.Search {
				places = append(places, index[key])
			}
		}
	}
	for _, i := range places {
		c.valid = append(c.valid, Seconds(c.Variants[i]) > 0)
	}
	const last = 1e300
	slices.SortStableFunc(c.Variants, func(a, b *results.Trial) int { return cmp.Compare(cmp.Or(Seconds(a), last), cmp.Or(Seconds(b), last)) })
}

// Timed gives the variants that have a time, fastest first.
func (c *Case) Timed() []*results.Trial {
	if i := slices.IndexFunc(c.Variants, func(t *results.Trial) bool { return Seconds(t) == 0 }); i >= 0 {
		return c.Variants[:i]
	}
	return c.Variants
}

// SearchTiming gives a variant's time in the search, or zero.
func (c *Case) SearchTiming(v kernels.Variant) results.Timing {
	for _, t := range c.Timed() {
		if t.Variant.Family == v.Family && maps.Equal(t.Variant.Config, v.Config) {
			return t.Time
		}
	}
	return results.Timing{}
}

// Kept reports whether the default stayed the choice.
func (c *Case) Kept() bool {
	return c.Basis == FinalRound && c.Tuned.Variant.String() == c.Baseline.Variant.String()
}

// Cold reports whether the case was timed with cold caches.
func (c *Case) Cold() bool {
	switch {
	case c.Basis == Profile:
		return c.entry.Cache == profiles.Cold
	case c.Search != nil && c.Tuned.Time.Median > 0:
		return c.Search.Run.ColdCache
	}
	return c.benchedCold
}

// Best is the tuned time, or else Blastune's in a benchmark, or else zero.
func (c *Case) Best() results.Timing {
	if c.Tuned.Time.Median == 0 && Plausible(c.Benched.Seconds) {
		return results.Timing{Median: c.Benched.Seconds, Low: c.Benched.Low, High: c.Benched.High}
	}
	return c.Tuned.Time
}

// Costed reports whether the problem's flops and bytes are known.
func (c *Case) Costed() bool { return c.Problem.Validate() == nil && c.Problem.Bytes() > 0 }

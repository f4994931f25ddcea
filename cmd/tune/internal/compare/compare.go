package compare

import (
	"errors"
	"fmt"
	"slices"

	"github.com/blastune/blastune/internal/analysis/study"
	"github.com/blastune/blastune/internal/tuning/sampling"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/results"
)

// Verdict says how B stands to A on one problem.
type Verdict string

// The verdicts.
const (
	Faster Verdict = "faster"
	Slower Verdict = "slower"
	Tie    Verdict = "tie"
	// Unchanged problems run the same kernel on the same device in both, so their
	// times can differ only by noise.
	Unchanged Verdict = "unchanged"
	// Lost problems have a winner in A that B's profile lacks, and no time is known for
	// what would serve in its place.
	Lost Verdict = "lost"
	// Untested differences lack the samples for a test.
	Untested Verdict = "untested"
	// Broken problems have a time in A, and failed in B.
	Broken Verdict = "failed in B"
	OnlyA  Verdict = "only in A"
	OnlyB  Verdict = "only in B"
)

// Row compares one problem.
type Row struct {
	// Device is A's, if A has the problem.
	Device  string          `json:"device"`
	Problem kernels.Problem `json:"problem"`
	A       results.Timing  `json:"a,omitzero"`
	B       results.Timing  `json:"b,omitzero"`
	// Ratio is B's time over A's, with its 95% interval.
	Ratio   results.Gain `json:"ratio,omitzero"`
	Verdict Verdict      `json:"verdict"`
	// Changed is set if the two have different winners.
	Changed bool `json:"variant_changed"`
	// Instead says what would serve a problem that B's profile lacks. B is then its time.
	Instead string `json:"instead,omitempty"`
}

// setTimes compares two times.
func (r *Row) setTimes(a, b results.Timing) {
	before, after := study.Estimate(a), study.Estimate(b)
	ratio := sampling.Ratio(after, before)
	r.B, r.Ratio, r.Verdict = bare(b), results.Gain{Ratio: ratio.Value, Low: ratio.Low, High: ratio.High}, judge(before, after)
}

// Comparison compares every problem of two sets of results.
type Comparison struct {
	Rows []Row `json:"rows"`
	// Warnings names what makes the two hard to compare.
	Warnings []string `json:"warnings,omitempty"`
}

// Files compares the results at two paths, for the problems that match filter. One
// device is compared with one device, whatever they are; among several, each with
// its namesake. Having no problem in common is an error.
func Files(a, b, filter string) (Comparison, error) {
	var c Comparison
	var sides [2][]*study.Device
	for i, path := range []string{a, b} {
		inputs, err := study.Load(path)
		if err != nil {
			return c, err
		}
		sides[i], c.Warnings = inputs.AllDevices(filter), append(c.Warnings, inputs.Notes...)
	}
	others := slices.Clone(sides[1])
	for _, d := range sides[0] {
		i := slices.IndexFunc(others, func(o *study.Device) bool { return o.Identity == d.Identity })
		if i < 0 {
			i = slices.IndexFunc(others, func(o *study.Device) bool { return o.Name == d.Name || len(sides[0])+len(sides[1]) == 2 })
		}
		if i < 0 {
			c.addDevices(d, &study.Device{Device: d.Device})
			continue
		}
		c.addDevices(d, others[i])
		others = slices.Delete(others, i, i+1)
	}
	for _, d := range others {
		c.addDevices(&study.Device{Device: d.Device}, d)
	}
	if !slices.ContainsFunc(c.Rows, func(r Row) bool { return r.Verdict != OnlyA && r.Verdict != OnlyB }) {
		return c, errors.New("the two have no timed problem in common: compare results for the same device, routines and shapes")
	}
	return c, nil
}

func (c *Comparison) addDevices(a, b *study.Device) {
	if a.Identity != b.Identity && len(a.Cases)+len(b.Cases) > 0 {
		c.warn(fmt.Sprintf("A is %s (driver %q) and B is %s (driver %q)", a.Name, a.Driver, b.Name, b.Driver))
	}
	others := map[string]*study.Case{}
	for _, other := range b.Cases {
		others[other.Name] = other
	}
	for _, first := range a.Cases {
		switch other := others[first.Name]; {
		case first.Best().Median <= 0:
			continue
		case other == nil && len(b.Profiles) > 0 && first.Searched():
			c.addLost(first, b)
		default:
			c.addPair(first, other)
		}
		delete(others, first.Name)
	}
	c.addSelectors(a, b)
	for _, other := range b.Cases {
		if others[other.Name] != nil && other.Best().Median > 0 {
			c.Rows = append(c.Rows, Row{Device: b.Label, Problem: other.Problem, B: bare(other.Best()), Verdict: OnlyB})
		}
	}
}

// addPair takes a nil b for a problem that B lacks.
func (c *Comparison) addPair(a, b *study.Case) {
	row := Row{Device: a.Device.Label, Problem: a.Problem, A: bare(a.Best()), Verdict: OnlyA}
	switch {
	case b == nil:
	case b.Best().Median > 0:
		row.setTimes(a.Best(), b.Best())
		row.Changed = a.Basis != "" && b.Basis != "" && !sameVariant(a.Tuned.Variant, b.Tuned.Variant)
		if !row.Changed && identifiesKernel(a) && identifiesKernel(b) && a.Device.Identity == b.Device.Identity {
			row.Verdict = Unchanged
		}
		c.checkConditions(a, b)
	case len(b.Variants) > 0 && b.Basis != study.NotSearched || b.Benched.Failure != "":
		row.Verdict = Broken
	}
	c.Rows = append(c.Rows, row)
}

// identifiesKernel reports whether a case's variant stands for one source and launch.
// Other tuners record no version of the source, and a benchmark also times host code.
func identifiesKernel(c *study.Case) bool {
	return c.Basis != "" && c.Tuned.Variant.Family != "" && (c.Search == nil || !study.Foreign(c.Search.Run))
}

func bare(t results.Timing) results.Timing {
	e := study.Estimate(t)
	return results.Timing{Median: e.Value, Low: e.Low, High: e.High}
}

func judge(a, b sampling.Estimate) Verdict {
	switch {
	case min(a.N, b.N) < sampling.FewestToCompare:
		return Untested
	case sampling.Faster(b, a, 0):
		return Faster
	case sampling.Faster(a, b, 0):
		return Slower
	}
	return Tie
}

func (c *Comparison) checkConditions(a, b *study.Case) {
	if (a.Basis == "") != (b.Basis == "") {
		c.warn("one side timed whole calls and the other only kernels")
	}
	if a.Cold() != b.Cold() {
		c.warn("one side was timed with cold caches and the other with warm ones")
	}
	const noisy = 0.05
	for i, s := range []*study.Search{a.Search, b.Search} {
		if s != nil && s.Run.End != nil && s.Run.End.Noise > noisy {
			c.warn(fmt.Sprintf("timings changed by %.0f%% within %c: smaller differences may be noise", 100*s.Run.End.Noise, 'A'+i))
		}
	}
}

func (c *Comparison) warn(warning string) {
	const most = 20
	if len(c.Warnings) < most && !slices.Contains(c.Warnings, warning) {
		c.Warnings = append(c.Warnings, warning)
	}
}

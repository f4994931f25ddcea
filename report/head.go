package report

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/blastune/blastune/internal/analysis/study"
	"github.com/blastune/blastune/internal/text/table"
	"github.com/blastune/blastune/results"
)

func (b *builder) title() string {
	const mostNamed = 3
	if len(b.devices) == 0 || len(b.devices) > mostNamed {
		return plural(len(b.devices), "device")
	}
	var names []string
	for _, d := range b.devices {
		names = append(names, clip(d.Label, longestName))
	}
	return strings.Join(names, " · ")
}

func (b *builder) subtitle() string {
	var runs, benches int
	var latest time.Time
	note := func(t time.Time) {
		if t.After(latest) {
			latest = t
		}
	}
	for _, d := range b.devices {
		runs, benches = runs+len(d.Runs), benches+len(d.Benches)
		for _, r := range d.Runs {
			note(r.Started)
		}
		for _, r := range d.Benches {
			note(r.Started)
		}
	}
	parts := []string{plural(len(byProblem(b.all)), "problem"), plural(runs, "tuning run")}
	if benches > 0 {
		parts = append(parts, plural(benches, "benchmark"))
	}
	if b.filtered() {
		parts = append(parts, "only "+clip(strconv.Quote(b.filter), longestName))
	}
	if !latest.IsZero() {
		parts = append(parts, "latest "+date(latest))
	}
	return strings.Join(parts, " · ")
}

func date(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format("2006-01-02 15:04 UTC")
}

// facts gives the headline figures, with what the user gained first.
func (b *builder) facts() (facts []fact) {
	for _, d := range b.devices[:min(len(b.devices), 2)] {
		if runs := workloadRuns(d); len(runs) > 0 {
			_, _, gain := runs[len(runs)-1].Workload()
			facts = append(facts, gainFact(gain, "on the whole workload"+b.onDevice(d)))
		}
		facts = append(facts, b.selectorFacts(d)...)
	}
	switch faster, compared := b.fasterCases(); {
	case faster.n == 1 && compared == 1:
		facts = append(facts, fact{faster.String(), "the default's speed"})
	case faster.n > 0:
		facts = append(facts, fact{faster.String(), fmt.Sprintf("on the %s of %s that got faster", thousands(faster.n), plural(compared, "searched problem"))})
	case compared > 0:
		facts = append(facts, fact{"no gain", "in " + plural(compared, "searched problem")})
	}
	overMedian := b.gainOverMedian()
	if overMedian.n > 0 {
		facts = append(facts, fact{overMedian.String(), "the median variant's speed" + meanOf(overMedian)})
	}
	const mostPeers = 2
	shown := 0
	for _, p := range b.peerMeans() {
		if p.name != defaultPeer && shown < mostPeers {
			shown, facts = shown+1, append(facts, fact{p.String(), "the speed of " + clip(p.name, longestName) + meanOf(p.mean)})
		}
	}
	var trials int
	var elapsed float64
	for _, c := range b.all {
		for _, s := range c.Searches {
			trials += len(s.Trials)
		}
	}
	for _, d := range b.devices {
		trials += d.Sampled
		for _, r := range d.Runs {
			elapsed += study.Elapsed(r)
		}
	}
	label := "trials"
	if study.Plausible(elapsed) && !b.filtered() {
		label += ", in runs of " + duration(elapsed)
	}
	if trials > 0 {
		facts = append(facts, fact{thousands(trials), label})
	}
	return facts
}

func gainFact(gain results.Gain, label string) fact {
	if !known(gain) || gain.Tie() {
		return fact{"no gain", label}
	}
	return fact{fmt.Sprintf("%.2f×", gain.Ratio), fmt.Sprintf("%s (%.2f–%.2f)", label, gain.Low, gain.High)}
}

func (b *builder) onDevice(d *study.Device) string {
	if b.several() {
		return ", on " + clip(d.Label, longestName)
	}
	return ""
}

func meanOf(m mean) string {
	if m.n == 1 {
		return ""
	}
	return fmt.Sprintf(" (geometric mean of %d)", m.n)
}

func duration(s float64) string {
	switch {
	case s >= 2*time.Hour.Seconds():
		return fmt.Sprintf("%.1f h", s/time.Hour.Seconds())
	case s >= 2*time.Minute.Seconds():
		return fmt.Sprintf("%.1f min", s/time.Minute.Seconds())
	}
	return table.Seconds(s)
}

func wallTime(s float64) cell {
	if !study.Plausible(s) {
		return nothing
	}
	return number(duration(s), s)
}

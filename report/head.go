package report

import (
	"fmt"
	"strings"
	"time"

	"github.com/blastune/blastune/internal/analysis/study"
	"github.com/blastune/blastune/internal/text/table"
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

func (b *builder) facts() (facts []fact) {
	overDefault, overMedian := b.meanGains()
	if overDefault.n > 0 {
		facts = append(facts, fact{overDefault.String(), "the default's speed" + meanOf(overDefault)})
	}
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
		for _, r := range d.Runs {
			elapsed += study.Elapsed(r)
		}
	}
	label := "trials"
	if study.Plausible(elapsed) {
		label += ", in runs of " + duration(elapsed)
	}
	if trials > 0 {
		facts = append(facts, fact{thousands(trials), label})
	}
	return facts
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

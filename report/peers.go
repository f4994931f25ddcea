package report

import (
	"slices"
	"strings"

	"github.com/blastune/blastune/internal/analysis/chart"
	"github.com/blastune/blastune/internal/analysis/study"
	"github.com/blastune/blastune/internal/formats/benchmark"
	"github.com/blastune/blastune/results"
)

// defaultPeer is Blastune without profiles.
const defaultPeer = "default"

func speedup(p study.Peer) results.Gain {
	return results.Gain{Ratio: p.Speedup.Ratio, Low: p.Speedup.Low, High: p.Speedup.High}
}

func benched(r benchmark.Result) results.Timing {
	return results.Timing{Median: r.Seconds, Low: r.Low, High: r.High}
}

type peerMean struct {
	name string
	mean
	wins, ties int
}

// peerMeans sums up the comparisons with each of the first few peers.
func (b *builder) peerMeans() (means []*peerMean) {
	for _, c := range b.all {
		for _, p := range c.Peers {
			i := slices.IndexFunc(means, func(m *peerMean) bool { return m.name == p.Impl })
			if !known(speedup(p)) || i < 0 && len(means) == chart.Colors {
				continue
			}
			if i < 0 {
				i, means = len(means), append(means, &peerMean{name: p.Impl})
			}
			if means[i].add(p.Speedup.Ratio); p.Speedup.Tie {
				means[i].ties++
			} else if p.Speedup.Ratio > 1 {
				means[i].wins++
			}
		}
	}
	return means
}

func (b *builder) peerGrid() *grid {
	g := b.caseGrid("Benchmarked peers: whole calls, with 95% intervals", "Speed-up", "Over", "Blastune is", "Its time", "Blastune's", "Caches", "Blastune ran")
	for _, c := range b.all {
		for _, p := range c.Peers {
			_, origin, _ := strings.Cut(p.Ours.Variant, "(")
			said, remark := verdict(speedup(p), p.Speedup.Tie), strings.TrimSuffix(strings.TrimSuffix(origin, ")"), ", tuned at "+c.Problem.Shape.String())
			if p.Ours.Failure != "" {
				said, remark = cell{Text: "failed", Tone: "bad"}, p.Ours.Failure
			} else if p.Failure != "" {
				said, remark = cell{Text: "peer failed", Tone: "warn"}, p.Failure
			}
			b.addCase(g, c, ratio(speedup(p)), text(p.Impl), said, timing(benched(p.Result)), timing(benched(p.Ours)), caches(p.Cold), long(remark))
		}
	}
	return g
}

// peerFigures has a series for each peer.
func (b *builder) peerFigures() (figures []figure) {
	var names, legend []string
	for _, m := range b.peerMeans() {
		names, legend = append(names, m.name), append(legend, "against "+m.name)
	}
	for _, d := range b.devices {
		var rows []chart.Row
		for _, c := range d.Cases {
			row := chart.Row{Label: c.Name}
			for _, p := range c.Peers {
				if i, s := slices.Index(names, p.Impl), p.Speedup; i >= 0 && known(speedup(p)) {
					row.Ratios = append(row.Ratios, chart.Ratio{Series: i, Value: s.Ratio, Low: s.Low, High: s.High, Tie: s.Tie})
				}
			}
			slices.SortFunc(row.Ratios, func(a, b chart.Ratio) int { return a.Series - b.Series })
			rows = append(rows, row)
		}
		figures = append(figures, ratioFigures("peers"+b.suffix(d), "Blastune against its peers", d.Label+"; whole calls; whiskers are 95% intervals",
			"Blastune's speed ÷ the peer's", legend, rows)...)
	}
	return figures[:min(len(figures), mostFigures)]
}

// suffix tells the devices' files apart.
func (b *builder) suffix(d *study.Device) string {
	if b.several() {
		return " " + d.Label
	}
	return ""
}

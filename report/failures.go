package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/blastune/blastune/internal/analysis/study"
	"github.com/blastune/blastune/results"
)

var causeNames = map[results.Status]string{
	results.Constraint: "constraint", results.Build: "build", results.Wrong: "wrong result", results.Crash: "crash", results.Timeout: "time-out",
}

func (b *builder) failures() *section {
	s := &section{ID: "failures", Short: "Failures", Question: "What failed?"}
	g := &grid{Caption: "Failed trials by cause", Heads: []string{"Device", "Trials"}}
	for _, cause := range study.Causes() {
		g.Heads = append(g.Heads, strings.ToUpper(causeNames[cause][:1])+causeNames[cause][1:])
	}
	var first, more, rejected []example
	var trials, failed int
	for _, d := range b.devices {
		counts, n := map[results.Status]int{}, d.Sampled
		for _, c := range d.Cases {
			for _, search := range c.Searches {
				n += len(search.Trials)
			}
		}
		for _, f := range d.Failures() {
			e := b.example(f, fmt.Sprintf("%s of %s on %s", plural(f.Count, "trial"), f.Variant.Family, f.Case.Name))
			if counts[f.Cause] == 0 {
				first = append(first, e)
			} else {
				more = append(more, e)
			}
			counts[f.Cause] += f.Count
			failed += f.Count
		}
		for _, f := range d.Rejections() {
			rejected = append(rejected, b.example(f, fmt.Sprintf("rules out %s of %s", percent(float64(f.Count)/float64(f.Examined)).Text, f.Variant.Family)))
		}
		row := []cell{text(d.Label), count(n)}
		for _, cause := range study.Causes() {
			row = append(row, count(counts[cause]))
		}
		if trials += n; n > 0 {
			g.add(row...)
		}
	}
	switch {
	case trials == 0:
		s.Answer = "Nothing: these results hold no trials."
	case failed == 0:
		s.Answer = fmt.Sprintf("Nothing: no failure in %s.", plural(trials, "trial"))
	default:
		s.Answer = fmt.Sprintf("%s of %s failed. A variant that fails is never chosen.", thousands(failed), plural(trials, "trial"))
	}
	s.add(block{Table: g}, block{Examples: first[:min(len(first), mostExamples)]},
		exampleFold("Failures in other problems and families", more), exampleFold("Constraints that ruled variants out before any trial", rejected))
	return s
}

const mostExamples = 100

func exampleFold(title string, examples []example) block {
	if len(examples) == 0 {
		return block{}
	}
	hint := plural(len(examples), "example")
	if len(examples) > mostExamples {
		examples, hint = examples[:mostExamples], fmt.Sprintf("the first %d of %s", mostExamples, hint)
	}
	return block{Fold: &fold{Title: title, Hint: hint, Blocks: []block{{Examples: examples}}}}
}

func (b *builder) example(f study.Failure, title string) example {
	if b.several() {
		title += " · " + f.Case.Device.Label
	}
	const longestMessage = 1200
	e := example{
		Cause: causeNames[f.Cause], Title: clip(title, longestCell), Message: clip(cmp.Or(f.Message, "The tuner recorded no message."), longestMessage),
		Command: kernelCommand(f.Case, f.Search, f.Variant, runFlags(f.Search)...),
	}
	if e.Command == "" {
		e.Variant = clip(f.Search.Describer()(f.Variant), longestCell)
	}
	return e
}

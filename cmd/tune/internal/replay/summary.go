package replay

import (
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/blastune/blastune/internal/text/table"
)

// Figures are means over searches.
type Figures struct {
	// Fraction is the best time in the file divided by the best time found. It is 0
	// for a search whose trials all failed.
	Fraction float64 `json:"fraction_of_optimum"`
	// StandardError is that of Fraction, or 0 after one repeat.
	StandardError      float64 `json:"standard_error"`
	SecondsPerProposal float64 `json:"seconds_per_proposal"`
}

// Score is how the searches of one space went.
type Score struct {
	File           string  `json:"file"`
	Space          string  `json:"space"`
	Configurations int     `json:"configurations"`
	Failed         int     `json:"failed"`
	BestSeconds    float64 `json:"best_seconds"`
	Figures
	// Worst is the least fraction of any repeat.
	Worst float64 `json:"worst"`
}

// Summary holds each space's score, and their mean.
type Summary struct {
	Options
	Figures
	Spaces []Score `json:"spaces"`
}

func (s *Space) score(searches []outcome) Score {
	score := Score{File: s.file, Space: s.name, Configurations: len(s.configs), Failed: s.failed, BestSeconds: s.best}
	n := float64(len(searches))
	var fractions []float64
	for _, o := range searches {
		fractions = append(fractions, o.fraction)
		score.SecondsPerProposal += o.proposing.Seconds() / float64(max(1, o.evals)) / n
	}
	score.Fraction, score.Worst = stat.Mean(fractions, nil), floats.Min(fractions)
	if n > 1 {
		score.StandardError = stat.StdErr(stat.StdDev(fractions, nil), n)
	}
	return score
}

func summarise(o Options, scores []Score) *Summary {
	sum := &Summary{Options: o, Spaces: scores}
	for _, s := range scores {
		sum.Fraction += s.Fraction
		sum.StandardError = math.Hypot(sum.StandardError, s.StandardError)
		sum.SecondsPerProposal += s.SecondsPerProposal
	}
	n := float64(len(scores))
	sum.Figures = Figures{sum.Fraction / n, sum.StandardError / n, sum.SecondsPerProposal / n}
	return sum
}

// Write prints a table of the spaces, then the mean.
func (s *Summary) Write(w io.Writer) error {
	rows := [][]string{{"file", "space", "configurations", "failed", "optimum", "fraction", "worst"}}
	for _, score := range s.Spaces {
		rows = append(rows, []string{
			filepath.Base(score.File), score.Space, strconv.Itoa(score.Configurations), strconv.Itoa(score.Failed),
			table.Seconds(score.BestSeconds), score.fraction(), fmt.Sprintf("%.3f", score.Worst),
		})
	}
	if err := table.Write(w, rows); err != nil {
		return err
	}
	_, err := fmt.Fprintf(w, "\n%s: %s of the optimum after %d evaluations (%d repeats, %s a proposal)\n",
		s.Strategy, s.fraction(), s.Evals, s.Repeats, table.Seconds(s.SecondsPerProposal))
	return err
}

func (f Figures) fraction() string { return fmt.Sprintf("%.3f ± %.3f", f.Fraction, f.StandardError) }

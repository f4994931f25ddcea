package specview

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/blastune/blastune/internal/text/table"
	"github.com/blastune/blastune/internal/tuning/constraints"
	"github.com/blastune/blastune/params"
	"github.com/blastune/blastune/spec"
)

// Stats says how many variants a specification has.
type Stats struct {
	Parameters   []params.Param `json:"parameters"`
	Combinations float64        `json:"combinations"`
	// Variants counts the combinations that meet the constraints.
	Variants float64 `json:"variants"`
	// Estimated is set if the counts come from a sample.
	Estimated   bool         `json:"estimated"`
	Constraints []Constraint `json:"constraints"`
}

// Constraint counts the combinations that break a constraint and none before it.
type Constraint struct {
	Text     string  `json:"text"`
	Excludes float64 `json:"excludes"`
}

// Count looks at every combination of values up to a million, and samples more.
func Count(s *spec.Spec) (Stats, error) {
	const listed, sampled = 1 << 20, 1 << 17
	space, err := s.Space()
	if err != nil {
		return Stats{}, err
	}
	c := Stats{Parameters: space.Params, Combinations: space.Size(), Estimated: space.Size() > listed, Constraints: []Constraint{}}
	counts := constraints.Count(space, listed, sampled)
	scale := func(count int) float64 { return math.Round(float64(count) * c.Combinations / float64(counts.Examined)) }
	for _, r := range counts.Rejections {
		c.Constraints = append(c.Constraints, Constraint{r.Constraint, scale(r.Count)})
	}
	c.Variants = scale(counts.Valid)
	return c, nil
}

// Write prints the parameters, the constraints and the count.
func (c Stats) Write(w io.Writer) error {
	rows := [][]string{{"parameter", "values"}}
	for _, p := range c.Parameters {
		rows = append(rows, []string{p.Name, values(p)})
	}
	if len(c.Constraints) > 0 {
		rows = append(rows, nil, []string{"excluded", "by the constraint"})
	}
	for _, k := range c.Constraints {
		rows = append(rows, []string{c.figure(k.Excludes), k.Text})
	}
	if err := table.Write(w, rows); err != nil {
		return err
	}
	if c.Estimated && c.Variants == 0 {
		_, err := fmt.Fprintf(w, "\nNone in a sample of the %.10g combinations meets the constraints, so few do, if any.\n", c.Combinations)
		return err
	}
	_, err := fmt.Fprintf(w, "\n%s of %.10g combinations meet the constraints.\n", c.figure(c.Variants), c.Combinations)
	return err
}

func (c Stats) figure(count float64) string {
	if c.Estimated {
		return fmt.Sprintf("about %.2g", count)
	}
	return fmt.Sprintf("%.0f", count)
}

// values gives a label with the number that stands for it in trials.
func values(p params.Param) string {
	const most = 20
	var words []string
	for i, v := range p.Values {
		word := strconv.Itoa(v)
		if p.Labels != nil {
			word += ":" + p.Labels[i]
		}
		words = append(words, word)
	}
	if len(words) > most {
		words = slices.Replace(words, most-2, len(words)-1, "…")
	}
	return strings.Join(words, " ")
}

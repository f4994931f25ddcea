package selector

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/runtime/nearness"
	"github.com/blastune/blastune/kernels"
)

// format rises when a stored model would be misread.
const format = 1

// Model predicts the times of a class's variants.
type Model struct {
	Format  int      `json:"format"`
	Samples []Sample `json:"samples"`
	// Spacing is the mean squared distance from a sample to the next.
	Spacing float32  `json:"spacing"`
	Choices []Choice `json:"choices"`

	// places holds a place for each sample.
	places []place
}

// Sample is a shape that was timed.
type Sample struct {
	Shape kernels.Shape `json:"shape"`
	Batch int           `json:"batch,omitempty"`
}

// In gives the problem of a class at the sample's size.
func (s Sample) In(class kernels.Problem) kernels.Problem {
	class.Shape, class.Batch = s.Shape, s.Batch
	return class
}

// Choice is a variant at those shapes where it generates the same programs. One that
// generates others for unaligned rows, say, is two choices.
type Choice struct {
	// Variant is an index into the list that is stored with the model.
	Variant int `json:"variant"`
	// Example is the index of a sample at which it generates its programs.
	Example int  `json:"example"`
	Cost    Cost `json:"cost"`
	// Errors has a ratio for each sample: the time over the cost, or 0 if it was not timed there.
	Errors []byte `json:"errors"`
	// Gains has, in a partial model, a ratio for each sample: the speed over the default's, or 0.
	// A sample at which the choice could run but was not timed has a small loss. Measured losses
	// may be overstated; see [Column.LossWeight].
	Gains []byte `json:"gains,omitempty"`
	// Estimate is not stored. It must be set again as it was for the fit.
	Estimate Estimate `json:"-"`
}

// A ratio is stored in one byte, as ratioOfOne plus 100 times its logarithm.
const ratioOfOne = 128

func encodeRatio(ratio float64) byte {
	return byte(min(max(ratioOfOne+math.Round(100*math.Log(ratio)), 1), 255))
}

func logRatio(stored byte) float64 { return float64(int(stored)-ratioOfOne) / 100 }

// A place is a shape in the space in which samples are near or far.
type place struct {
	sizes nearness.Point
	// alignment is log₂ of the number of bytes to which the rows of all inputs are aligned.
	alignment int
	// unaligned has a bit for each matrix whose rows are not aligned to plan.MaxAlign.
	unaligned uint
}

func placeOf(p kernels.Problem) place {
	align, unaligned := plan.MaxAlign, uint(0)
	for i, o := range p.Operands() {
		if o.IsMatrix && plan.AlignOf(o.Cols*o.Size) < plan.MaxAlign {
			unaligned |= 1 << i
		}
		if o.IsMatrix && o.Access == kernels.Read {
			align = min(align, plan.AlignOf(o.Cols*o.Size))
		}
	}
	return place{sizes: nearness.PointOf(p), alignment: bits.TrailingZeros(uint(align)), unaligned: unaligned}
}

// Decode reads a stored model for a class with so many variants. The text may come
// from anywhere.
func Decode(text []byte, class kernels.Problem, variants int) (*Model, error) {
	m := &Model{}
	if err := json.Unmarshal(text, m); err != nil {
		return nil, err
	}
	if m.Format != format {
		return nil, fmt.Errorf("its model has format %d, and this version reads %d", m.Format, format)
	}
	for _, c := range m.Choices {
		t := c.Cost.Tiling
		if c.Variant < 0 || c.Variant >= variants || c.Example < 0 || c.Example >= len(m.Samples) || len(c.Errors) != len(m.Samples) ||
			len(c.Gains) != 0 && len(c.Gains) != len(m.Samples) ||
			t != (Tiling{}) && min(t.M, t.N, t.Wave) < 1 || c.Cost.Least <= 0 || m.Spacing <= 0 {
			return nil, errors.New("its model is damaged")
		}
	}
	for _, s := range m.Samples {
		if err := s.In(class).Validate(); err != nil {
			return nil, err
		}
		if slices.Contains(s.Shape.Sizes(), 0) {
			return nil, errors.New("its model has an empty sample")
		}
		m.places = append(m.places, placeOf(s.In(class)))
	}
	return m, nil
}

// Prediction is the expected time of a choice.
type Prediction struct {
	*Choice
	Seconds float64
	// rank is the logarithm of the time, with a penalty for the doubt about it.
	rank float64
}

// Predict lists the choices for a problem with no size of 0, the most promising first.
// A partial model lists only those that should beat the default, which may be none.
// Distance is that to the nearest sample, as in nearness.Distance.
func (m *Model) Predict(p kernels.Problem) (ranked []Prediction, distance float64) {
	const (
		// otherAlignment is added to the squared distance of a sample for each matrix that is aligned otherwise.
		otherAlignment = 2.0
		// trustInCost is the weight of an error of 0, and a quarter of that of a sample at the usual
		// spacing. So the cost model counts alone only far from all samples.
		trustInCost = 0.03
		// A choice is taken as slower by this much times the squared distance to its nearest
		// sample, and ranked last if no sample of it is aligned as p is.
		doubtPerSquare, unseenAlignment = 0.015, 100.0
	)
	at, d := placeOf(p), dimsOf(p)
	squares, weights := make([]float64, len(m.places)), make([]float64, len(m.places))
	distance = math.Inf(1)
	for i, sample := range m.places {
		squares[i] = at.sizes.SquaredDistance(sample.sizes)
		distance = min(distance, squares[i])
		squares[i] += otherAlignment * float64(bits.OnesCount(sample.unaligned^at.unaligned))
		softened := 1 + squares[i]/float64(m.Spacing)
		weights[i] = 1 / (softened * softened * softened)
	}
	ranked = make([]Prediction, len(m.Choices))
	for n := range m.Choices {
		c := &m.Choices[n]
		sum, total, nearest, doubt := 0.0, trustInCost, math.MaxFloat32, unseenAlignment
		for i, e := range c.Errors {
			if e == 0 {
				continue
			}
			sum, total = sum+weights[i]*logRatio(e), total+weights[i]
			if squares[i] < nearest {
				nearest = squares[i]
			}
			if m.places[i].alignment == at.alignment {
				doubt = 0
			}
		}
		if d.estimate = 0; c.Estimate != nil {
			d.estimate = c.Estimate(p)
		}
		seconds := c.Cost.seconds(d) * math.Exp(sum/total)
		ranked[n] = Prediction{Choice: c, Seconds: seconds, rank: math.Log(seconds) + doubt + doubtPerSquare*nearest}
	}
	slices.SortStableFunc(ranked, func(a, b Prediction) int { return cmp.Compare(a.rank, b.rank) })
	if m.Partial() {
		ranked = beatingDefault(ranked, weights)
	}
	return ranked, math.Sqrt(distance)
}

package selector

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/blastune/blastune/internal/kernel/familytest"
	"github.com/blastune/blastune/kernels"
)

var sgemm = kernels.Problem{Op: kernels.Gemm, Precision: kernels.F32}

var tiles = [][2]int{{128, 128}, {64, 64}, {16, 128}, {128, 16}, {16, 16}}

// simulate is the time of a data-parallel gemm with one tile for each compute unit at once.
func simulate(tile [2]int, p kernels.Problem) float64 {
	m, n := float64(tile[0]), float64(tile[1])
	waves := math.Ceil(math.Ceil(float64(p.Shape.M())/m) * math.Ceil(float64(p.Shape.N())/n) / float64(familytest.Hopper.ComputeUnits))
	return max(7e-6, 3e-6+waves*float64(p.Shape.K()+50)*(m*n+20*(m+n))*5e-12)
}

func sweep(seed uint64, count int) (problems []kernels.Problem, columns []Column) {
	random := rand.New(rand.NewPCG(seed, 1))
	size := func() int { return int(math.Exp2(3 + 10*random.Float64())) }
	for range count {
		problems = append(problems, Sample{Shape: kernels.MNK(size(), size(), size())}.In(sgemm))
	}
	for i, tile := range tiles {
		columns = append(columns, Column{Variant: i})
		for _, p := range problems {
			columns[i].Seconds = append(columns[i].Seconds, simulate(tile, p)*(1+0.02*random.NormFloat64()))
		}
	}
	return problems, columns
}

func fastest(p kernels.Problem) float64 {
	least := math.Inf(1)
	for _, tile := range tiles {
		least = min(least, simulate(tile, p))
	}
	return least
}

func TestAStoredModelPicksWellAtNewShapes(t *testing.T) {
	problems, columns := sweep(1, 150)
	text, err := json.Marshal(Fit(familytest.Hopper, problems, columns))
	if err != nil {
		t.Fatal(err)
	}
	m, err := Decode(text, sgemm, len(tiles))
	if err != nil {
		t.Fatal(err)
	}
	var picked, fixed, heldOut float64
	fresh, _ := sweep(2, 300)
	for _, p := range fresh {
		ranked, _ := m.Predict(p)
		picked += math.Log(fastest(p)/simulate(tiles[ranked[0].Variant], p)) / float64(len(fresh))
		fixed += math.Log(fastest(p)/simulate(tiles[1], p)) / float64(len(fresh))
	}
	for i, n := range HeldOut(familytest.Hopper, problems, columns) {
		heldOut += math.Log(fastest(problems[i])/columns[n].Seconds[i]) / float64(len(problems))
	}
	if math.Exp(picked) < 0.99 || math.Exp(fixed) > 0.8 || math.Abs(heldOut-picked) > 0.02 {
		t.Errorf("of the best speed, the model reaches %.3f (%.3f by its own estimate) and one variant %.3f", math.Exp(picked), math.Exp(heldOut), math.Exp(fixed))
	}
}

func TestAPartialModelPicksOnlyWhereItBeatsTheDefault(t *testing.T) {
	problems, columns := sweep(1, 150)
	// The default is much faster than any variant at few rows, and much slower at many.
	var defaults []float64
	for _, p := range problems {
		if p.Shape.M() < 256 {
			defaults = append(defaults, 0.7*fastest(p))
		} else {
			defaults = append(defaults, 1.4*fastest(p))
		}
	}
	for i := range columns {
		columns[i].Defaults = defaults
	}
	text, err := json.Marshal(Fit(familytest.Hopper, problems, columns))
	if err != nil {
		t.Fatal(err)
	}
	m, err := Decode(text, sgemm, len(tiles))
	if err != nil {
		t.Fatal(err)
	}
	fresh, _ := sweep(2, 300)
	tall, served := 0, 0
	for _, p := range fresh {
		switch ranked, _ := m.Predict(p); {
		case p.Shape.M() < 100 && len(ranked) > 0:
			t.Errorf("it picks at %v, where the default is faster", p.Shape)
		case p.Shape.M() > 2000:
			tall, served = tall+1, served+min(len(ranked), 1)
		}
	}
	// In doubt it leaves a shape to the default.
	if 4*served < 3*tall {
		t.Errorf("it serves only %d of %d shapes at which the default is slower", served, tall)
	}
}

func TestAPartialModelDoesNotPickWhereItsChoiceWasPassedOver(t *testing.T) {
	problems, columns := sweep(1, 150)
	// One variant beats the default wherever it was timed, which was only at many rows.
	column := columns[0]
	for i, p := range problems {
		column.Defaults = append(column.Defaults, 1.3*column.Seconds[i])
		if p.Shape.M() < 256 {
			column.Seconds[i] = 0
		}
	}
	m := Fit(familytest.Hopper, problems, []Column{column})
	fresh, _ := sweep(2, 300)
	for _, p := range fresh {
		if ranked, _ := m.Predict(p); p.Shape.M() < 100 && len(ranked) > 0 || p.Shape.M() > 1000 && len(ranked) == 0 {
			t.Errorf("it has %d picks at %v", len(ranked), p.Shape)
		}
	}
}

func TestADamagedModelIsRefused(t *testing.T) {
	problems, columns := sweep(1, 3)
	for want, damage := range map[string]func(*Model){
		"format 2":       func(m *Model) { m.Format = 2 },
		"damaged":        func(m *Model) { m.Choices[0].Variant = len(tiles) },
		"is damaged":     func(m *Model) { m.Choices[0].Cost.Tiling.M = -1 },
		"model is dama":  func(m *Model) { m.Samples = m.Samples[1:] },
		"l is damaged":   func(m *Model) { m.Choices[0].Gains = []byte{1} },
		"not suit gemm:": func(m *Model) { m.Samples[0].Shape = kernels.N(5) },
	} {
		m := Fit(familytest.Hopper, problems, columns)
		damage(m)
		text, _ := json.Marshal(m)
		if _, err := Decode(text, sgemm, len(tiles)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

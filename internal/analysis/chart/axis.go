package chart

import (
	"math"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Axis describes a numeric axis. Its unit is in the label or in the ticks.
type Axis struct {
	Label string
	// Log axes take positive values only.
	Log bool
	// Whole axes have ticks only at whole numbers.
	Whole bool
	// Format writes a tick. If it is nil, [Number] does.
	Format func(float64) string
}

// Number writes a tick without needless digits.
func Number(v float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', 5, 64), 64)
	if size := math.Abs(v); size != 0 && (size < 1e-5 || size >= 1e7) {
		return strconv.FormatFloat(rounded, 'g', -1, 64)
	}
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

// Times writes a ratio.
func Times(v float64) string { return Number(v) + "×" }

// Metric writes a unit with the prefix that suits each value, from nano to peta.
func Metric(unit string) func(float64) string {
	prefixes := []string{"n", "µ", "m", "", "k", "M", "G", "T", "P"}
	const plain = 3
	return func(v float64) string {
		i := plain
		if v > 0 && (unit != "s" || v < 1) {
			i = min(max(plain+int(math.Floor(math.Log10(v)/3+1e-9)), 0), len(prefixes)-1)
		}
		return Number(v/math.Pow(1000, float64(i-plain))) + " " + prefixes[i] + unit
	}
}

// span is the range of some values. The zero span holds none.
type span struct {
	low, high float64
	some      bool
}

// add ignores values that no axis could show.
func (s *span) add(values ...float64) {
	for _, v := range values {
		switch {
		case !(math.Abs(v) < 1e30):
		case s.some:
			s.low, s.high = min(s.low, v), max(s.high, v)
		default:
			*s = span{v, v, true}
		}
	}
}

// apply sets an axis to hold the values, with a margin.
func (a Axis) apply(axis *plot.Axis, s span) {
	axis.Label.Text = a.Label
	if a.Log {
		low, high := max(s.low, 1e-30), max(s.high, 1e-30)
		margin := max(math.Pow(high/low, 0.05), 1.01)
		if high == low {
			margin = 2
		}
		axis.Scale, axis.Min, axis.Max = plot.LogScale{}, low/margin, high*margin
	} else {
		axis.Min, axis.Max = 0, max(s.high, 1e-30)*1.04
	}
	axis.Tick.Marker = plot.TickerFunc(a.ticks)
}

func (a Axis) ticks(low, high float64) (ticks []plot.Tick) {
	format := a.Format
	if format == nil {
		format = Number
	}
	values := evenSteps(low, high)
	if a.Log && high/low > 4 {
		values = decadeSteps(low, high)
	}
	for _, v := range values {
		if !a.Whole || math.Abs(v-math.Round(v)) < 1e-9 {
			ticks = append(ticks, plot.Tick{Value: v, Label: format(v)})
		}
	}
	return ticks
}

const mostTicks = 6

func evenSteps(low, high float64) (values []float64) {
	step := math.Pow(10, math.Floor(math.Log10((high-low)/mostTicks)))
	for _, factor := range []float64{2, 2.5, 2} {
		if (high-low)/step > mostTicks {
			step *= factor
		}
	}
	for n := math.Ceil(low / step); n*step <= high && len(values) <= mostTicks; n++ {
		values = append(values, math.Abs(n)*step)
	}
	return values
}

func decadeSteps(low, high float64) (values []float64) {
	decades, mantissas := math.Log10(high/low), []float64{1}
	switch {
	case decades < 2.1:
		mantissas = []float64{1, 2, 5}
	case decades < 3.1:
		mantissas = []float64{1, 3}
	}
	stride := math.Ceil(decades / mostTicks)
	for e := stride * math.Floor(math.Log10(low)/stride); math.Pow(10, e) <= high; e += stride {
		for _, m := range mantissas {
			if v := m * math.Pow(10, e); v >= low && v <= high {
				values = append(values, v)
			}
		}
	}
	return values
}

// categories sets an axis to one unit for each label, with label i at i.
func categories(axis *plot.Axis, labels []string, widest vg.Length) {
	ticks := make(plot.ConstantTicks, len(labels))
	for i, label := range labels {
		ticks[i] = plot.Tick{Value: float64(i), Label: fit(label, axis.Tick.Label, widest)}
	}
	axis.Min, axis.Max, axis.Tick.Marker = -0.5, float64(len(labels))-0.5, ticks
	axis.Tick.Label.Color = ink
}

// area is the part of a chart inside its axes.
type area struct {
	draw.Canvas
	plot *plot.Plot
}

// x and y keep what lies beyond an axis at its end.
func (a area) x(v float64) vg.Length { return a.X(place(a.plot.X, v)) }
func (a area) y(v float64) vg.Length { return a.Y(place(a.plot.Y, v)) }

func (a area) at(x, y float64) vg.Point { return vg.Point{X: a.x(x), Y: a.y(y)} }

func place(axis plot.Axis, v float64) float64 {
	if !(v > axis.Min) {
		return 0
	}
	return axis.Norm(min(v, axis.Max))
}

func (a area) verticalRules() {
	for _, t := range a.plot.X.Tick.Marker.Ticks(a.plot.X.Min, a.plot.X.Max) {
		a.StrokeLine2(pen(rule, 0.7), a.x(t.Value), a.Min.Y, a.x(t.Value), a.Max.Y)
	}
}

func (a area) horizontalRules() {
	for _, t := range a.plot.Y.Tick.Marker.Ticks(a.plot.Y.Min, a.plot.Y.Max) {
		a.StrokeLine2(pen(rule, 0.7), a.Min.X, a.y(t.Value), a.Max.X, a.y(t.Value))
	}
}

// painter is a plot.Plotter.
type painter func(area)

func (paint painter) Plot(c draw.Canvas, p *plot.Plot) { paint(area{c, p}) }

package tuner

import (
	"cmp"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/internal/runtime/nearness"
	"github.com/blastune/blastune/internal/runtime/selector"
	"github.com/blastune/blastune/internal/tuning/selection"
	"github.com/blastune/blastune/internal/tuning/worker"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/profiles"
)

// addTrainingShapes gives a group of routines shapes to fit a selector to, if its share of the
// budget pays for enough of them.
func (r *run) addTrainingShapes(g *group) {
	// These are by the rank of the shapes: the most to draw, and how many each second pays for on a GPU.
	most, rate := [...]int{1: 16, 2: 48, 3: 224}, [...]float64{1: 75, 2: 75, 3: 25}
	const fewest = 8
	like := g.shapes[0].key.Problem
	for _, s := range g.shapes {
		like.Batch = max(like.Batch, s.key.Batch)
	}
	rank := like.Shape.Rank()
	count := min(int(g.share*r.budget.Seconds()*rate[rank]*r.cpuOrGPU(0.16, 1)), most[rank])
	if count < fewest {
		return
	}
	state := &selectorState{}
	if previous, stale := r.selectorFor(g.class.Problem); previous != nil {
		state.generation = previous.Generation + 1
		switch {
		case stale:
		case isPartial(previous):
			state.gainToBeat = previous.Gain
		default:
			state.previous = previous
		}
	}
	// Each generation draws other shapes, or the one before would be judged on those it was fitted to.
	random := rand.New(rand.NewPCG(r.Seed, uint64(state.generation)))
	problems := drawShapes(r.device.Device, like, count, roughLaunch+r.cpuOrGPU(0.012, 0.002)*min(1, 8/r.deviceSlowdown), random)
	problems = slices.DeleteFunc(problems, func(p kernels.Problem) bool { return g.find(p) != nil || r.machine.Fits(p) != nil })
	if len(problems) < fewest {
		return
	}
	g.selector = state
	for _, p := range problems {
		s := r.routine(p)
		s.previousVariant, s.stored = kernels.Variant{}, false
		preferred := r.known.Preferred(r.device.Device, p)
		if i := slices.IndexFunc(preferred, func(m profiles.Match) bool { return m.Selected }); i >= 0 {
			picked := preferred[i].Entry.Variant
			if state.previous != nil {
				s.defaults = slices.Insert(s.defaults, 0, picked)
			} else {
				s.hints = append(s.hints, picked)
			}
		} else if state.previous != nil {
			continue // entries serve there, so the selectors cannot be compared
		}
		g.add(s, true)
	}
	if !g.shapes[len(g.shapes)-1].training {
		g.selector = nil
	}
}

// selectorFor finds the selector that serves a class now, or returns nil.
func (r *run) selectorFor(class kernels.Problem) (_ *profiles.Selector, stale bool) {
	for _, f := range r.known.Profiles {
		for i, s := range f.Selectors {
			if s.Problem != class {
				continue
			}
			return &f.Selectors[i], f.Device != r.device.Identity || s.Cache != profiles.CacheModeOf(r.ColdCache) ||
				slices.ContainsFunc(s.Variants, func(v kernels.Variant) bool {
					family, ok := registry.Lookup(v.Family)
					return !ok || family.Version != v.Version
				})
		}
	}
	return nil, false
}

func isPartial(s *profiles.Selector) bool {
	model, err := selector.Decode(s.Model, s.Problem, len(s.Variants))
	return err == nil && model.Partial()
}

// hasSelector reports whether an earlier run's selector serves a class, up to date or not.
func (r *run) hasSelector(class kernels.Problem) bool {
	has := func(p *profiles.Profile) bool {
		return slices.ContainsFunc(p.Selectors, func(s profiles.Selector) bool { return s.Problem == class })
	}
	return has(&r.original) || slices.ContainsFunc(r.known.Profiles, func(f profiles.Found) bool { return f.Path != r.profile && has(f.Profile) })
}

// drawShapes spreads problems of like's class over all shapes that take at most some
// seconds: skinny, deep, small and unaligned ones too. The quickest come first.
func drawShapes(d kernels.Device, like kernels.Problem, count int, longest float64, random *rand.Rand) (problems []kernels.Problem) {
	// Of so many draws it keeps the farthest from the shapes so far (Mitchell's best candidate).
	const candidates, mostDraws = 6, 200
	mostBytes := float64(512 << 20)
	if !worker.Mixable(d, like) { // the host makes each shape's operands
		mostBytes /= 32
	}
	var points []nearness.Point
	for range count {
		var best kernels.Problem
		farthest := 0.0
		for draws, valid := 0, 0; valid < candidates && draws < mostDraws; draws++ {
			p := drawShape(like, len(problems), random)
			seconds := roughSeconds(d, p)
			// Most tiny shapes take as long as their launch, whatever runs.
			const tiny, keptOfTiny = 1.06 * roughLaunch, 0.25
			if seconds > longest || p.Bytes() > mostBytes || selection.Refusal(d, p) != nil || seconds < tiny && random.Float64() > keptOfTiny {
				continue
			}
			at, distance := nearness.PointOf(p), math.MaxFloat64
			for _, other := range points {
				distance = min(distance, at.SquaredDistance(other))
			}
			valid++
			if distance > farthest {
				best, farthest = p, distance
			}
		}
		if farthest > 0 {
			problems, points = append(problems, best), append(points, nearness.PointOf(best))
		}
	}
	slices.SortStableFunc(problems, func(a, b kernels.Problem) int { return cmp.Compare(roughSeconds(d, a), roughSeconds(d, b)) })
	return problems
}

// drawShape draws the n-th shape. Its sizes are log-uniform. Two in five have only round
// sizes, as most applications do, and one gemm in ten is a batch. If like is a batch, half of
// them are: a selector serves plain calls too.
func drawShape(like kernels.Problem, n int, random *rand.Rand) kernels.Problem {
	// The ranges are those of the sizes' base 2 logarithms, by the rank of the shape.
	from, to := [...]float64{1: 8, 2: 3, 3: 3}, [...]float64{1: 26, 2: 15, 3: 13.5}
	sizes := like.Shape.Sizes()
	rank := len(sizes)
	for i := range sizes {
		sizes[i] = int(math.Exp2(from[rank] + (to[rank]-from[rank])*random.Float64()))
		if n%5 < 2 {
			unit := max(8, 1<<bits.Len(uint(sizes[i]))/8)
			sizes[i] = (sizes[i] + unit/2) / unit * unit
		}
	}
	batched := like.Op == kernels.Gemm && (like.Batch > 0 && n%2 == 1 || n%10 == 3)
	// Inference has a few rows or columns. Outside a batch, a single one is left to gemv's selector.
	if like.Op == kernels.Gemm && n%7 == 0 {
		fewest := 2
		if batched {
			fewest = 1
		}
		sizes[random.IntN(2)] = fewest << random.IntN(2)
	}
	if like.Form.Has(kernels.Upper|kernels.Lower) && like.Op == kernels.Gemm {
		sizes[1] = sizes[0]
	}
	like.Batch = 0
	if batched {
		like.Batch = int(math.Exp2(1 + 7*random.Float64()))
	}
	like.Shape, like.Skew = kernels.ShapeOf(sizes...), 0
	return like
}

func (g *group) find(p kernels.Problem) *shape {
	if i := slices.IndexFunc(g.shapes, func(s *shape) bool { return s.key.Problem == p }); i >= 0 {
		return g.shapes[i]
	}
	return nil
}

package tuner

import (
	"cmp"
	"slices"

	"github.com/blastune/blastune/internal/runtime/nearness"
	"github.com/blastune/blastune/internal/tuning/selection"
	"github.com/blastune/blastune/kernels"
)

// A load is a problem with the number of its calls, which is 0 outside a workload.
type load struct {
	kernels.Problem
	calls     float64
	composite bool
}

// cost is a guess at the time of all of a load's calls.
func (r *run) cost(l load) float64 {
	return cmp.Or(l.calls, 1) * roughSeconds(r.device.Device, l.Problem)
}

func (r *run) sortByCost(loads []load) {
	slices.SortStableFunc(loads, func(a, b load) int { return cmp.Compare(r.cost(b), r.cost(a)) })
}

// loads lists the target's problems to tune, the costliest first: they get the first
// tries, and shards that take turns at them get like amounts of work.
func (r *run) loads() []load {
	var loads []load
	for _, p := range selection.Distinct(r.target.Problems) {
		loads = append(loads, load{Problem: p, calls: r.target.Calls[p]})
		r.counted = r.counted || loads[len(loads)-1].calls != loads[0].calls
	}
	r.sortByCost(loads)
	loads = r.breakDown(loads)
	r.sortByCost(loads)
	if r.target.Calls == nil {
		return loads
	}
	all := len(loads)
	if r.counted {
		loads = r.join(loads, nearness.Close, lightShare)
	}
	// Confirming and verifying a winner takes a part of a second.
	capacity := max(int(r.budget.Seconds()*r.cpuOrGPU(1.5, 6))*max(r.Shard.Count, 1), 100)
	for reach := nearness.Close; len(loads) > capacity && reach <= 2; reach *= 1.26 {
		loads = r.join(loads, reach, 1)
	}
	joined := all - len(loads)
	if r.counted {
		loads = r.dropNegligible(loads)
	}
	const mostShapes = 2000
	loads = loads[:min(len(loads), mostShapes)]
	if len(loads) < all {
		r.notify("tuning %d of the workload's %d problems: %d are near one of those and share its result, and %d take next to no time",
			len(loads), all, joined, all-joined-len(loads))
	}
	return loads
}

// lightShare is the part of a workload's time below which a problem is not worth an entry
// of its own, if a near one can serve it.
const lightShare = 0.01

// join adds each load with at most some share of the time to a costlier one within reach.
// The loads must be sorted by cost, and stay so.
func (r *run) join(loads []load, reach, share float64) (kept []load) {
	type member struct {
		index int
		at    nearness.Point
	}
	limit, classes := share*r.totalCost(loads), map[kernels.Problem][]member{}
	for _, l := range loads {
		class, at := nearness.Class(l.Problem), nearness.PointOf(l.Problem)
		nearest, least := -1, reach*reach
		for _, m := range classes[class] {
			if d := at.SquaredDistance(m.at); d <= least && r.cost(l) <= limit {
				nearest, least = m.index, d
			}
		}
		if nearest >= 0 {
			kept[nearest].calls += r.cost(l) / roughSeconds(r.device.Device, kept[nearest].Problem)
		} else {
			classes[class], kept = append(classes[class], member{len(kept), at}), append(kept, l)
		}
	}
	r.sortByCost(kept)
	return kept
}

// dropNegligible drops the cheapest loads, as many as take half a percent of the time together.
func (r *run) dropNegligible(loads []load) []load {
	const negligible = 0.005
	allowance := negligible * r.totalCost(loads)
	for len(loads) > 1 && r.cost(loads[len(loads)-1]) <= allowance {
		allowance -= r.cost(loads[len(loads)-1])
		loads = loads[:len(loads)-1]
	}
	return loads
}

func (r *run) totalCost(loads []load) (total float64) {
	for _, l := range loads {
		total += r.cost(l)
	}
	return total
}

// chooseCache decides, for Options.AutoCache, whether a workload's operands outgrow the caches.
func (r *run) chooseCache(loads []load) {
	if !r.AutoCache || r.ColdCache || r.target.Calls == nil {
		return
	}
	// Rare calls find their operands gone, but do not keep the frequent ones from finding theirs.
	const most = 0.9
	bytes, rest := 0.0, most*r.totalCost(loads)
	for i := 0; i < len(loads) && rest > 0; i++ {
		rest -= r.cost(loads[i])
		if !loads[i].composite {
			bytes += loads[i].Bytes()
		}
	}
	state := "warm"
	r.ColdCache = bytes > usableCache(r.device.Device)
	if r.ColdCache {
		state = "cold"
	}
	r.notify("the workload's operands take at least %.1f MiB, so it is timed with %s caches", bytes/(1<<20), state)
}

// usableCache is the number of bytes that an application can count on to stay cached. It is
// taken from the number of compute units, since drivers report another level of cache, or
// one that many programs share. It errs low: a trace shows many matrices of one shape as one.
func usableCache(d kernels.Device) float64 {
	const mib = 1 << 20
	if d.CPU {
		return min(max(2*mib*float64(d.ComputeUnits), 8*mib), 24*mib)
	}
	return max(mib/5*float64(d.ComputeUnits), 2*mib)
}

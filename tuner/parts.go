package tuner

import (
	"slices"
	"strings"

	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/internal/runtime/nearness"
	"github.com/blastune/blastune/internal/tuning/selection"
	"github.com/blastune/blastune/kernels"
)

// breakDown lists each problem to tune once. A routine that is built on others
// gives way to those, unless it has parameters of its own.
func (r *run) breakDown(wholes []load) []load {
	const mostNotes = 10
	var loads tally
	built := 0
	for _, whole := range wholes {
		p, calls := whole.Problem, whole.calls
		parts := r.mainParts(partsOf(r.device.Device, p, 1))
		if len(parts) == 0 {
			loads.add(whole)
			continue
		}
		names := make([]string, len(parts))
		for i, part := range parts {
			names[i] = part.String()
			loads.add(load{Problem: part.Problem, calls: calls * part.calls})
		}
		how := "instead"
		if spaces := spacesOf(r.device.Device, p); len(spaces) > 1 || spaces[0].Size() > 1 {
			how = "too"
			loads.add(load{Problem: p, calls: calls, composite: true})
		}
		built++
		if built <= mostNotes {
			r.notify("%s is built on %s: tuning that %s", p, strings.Join(names, " and "), how)
		}
	}
	if built > mostNotes {
		r.notify("%d more problems are tuned through their parts", built-mostNotes)
	}
	return loads.list
}

// partsOf lists the innermost sub-problems of a problem's default plan, with how
// often so many calls of it call each.
func partsOf(d kernels.Device, p kernels.Problem, calls float64) []load {
	var parts tally
	for _, step := range defaultPlan(d, p).Steps {
		call, ok := step.(plan.SubCall)
		if !ok || selection.NothingToTime(call.Problem) != nil {
			continue
		}
		inner := partsOf(d, call.Problem, calls)
		if len(inner) == 0 {
			inner = []load{{Problem: call.Problem, calls: calls}}
		}
		for _, l := range inner {
			parts.add(l)
		}
	}
	return parts.list
}

func defaultPlan(d kernels.Device, p kernels.Problem) plan.Plan {
	for _, v := range registry.Defaults(d, p) {
		if steps, err := registry.Plan(d, plan.Dense(p), v); err == nil {
			return steps
		}
	}
	return plan.Plan{}
}

// wrapped is the one problem to which the default hands all of its work, as a gemm with one
// row does to gemv. It is zero for any other problem.
func wrapped(d kernels.Device, p kernels.Problem) kernels.Problem {
	if steps := defaultPlan(d, p).Steps; len(steps) == 1 {
		if call, ok := steps[0].(plan.SubCall); ok {
			return call.Problem
		}
	}
	return kernels.Problem{}
}

// mainParts keeps the few parts that do the most work. A part whose shape is close
// to a kept one's will be served by that one's entry, so it adds to its calls.
func (r *run) mainParts(parts []load) []load {
	const most, near = 3, 1.5
	r.sortByCost(parts)
	var kept []load
	for _, part := range parts {
		if i := slices.IndexFunc(kept, func(k load) bool {
			return nearness.Class(k.Problem) == nearness.Class(part.Problem) && nearness.Distance(k.Problem, part.Problem) <= near
		}); i >= 0 {
			kept[i].calls += r.cost(part) / roughSeconds(r.device.Device, kept[i].Problem)
		} else {
			kept = append(kept, part)
		}
	}
	r.sortByCost(kept)
	return kept[:min(len(kept), most)]
}

// A tally adds up the calls of each problem, in the order of their first mention.
type tally struct {
	list  []load
	index map[kernels.Problem]int
}

func (t *tally) add(l load) {
	if i, ok := t.index[l.Problem]; ok {
		t.list[i].calls += l.calls
		return
	}
	if t.index == nil {
		t.index = map[kernels.Problem]int{}
	}
	t.index[l.Problem] = len(t.list)
	t.list = append(t.list, l)
}

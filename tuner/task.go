package tuner

import (
	"cmp"
	"slices"

	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/results"
)

// stage says how far a task has come.
type stage int

const (
	waiting   stage = iota // for its first try
	searching              // for better variants
	closing                // its final round is queued
	settled                // it has an outcome
)

// A task is the state of one subject's tuning.
type task struct {
	subject
	queues      int
	wholeBudget bool
	stage       stage
	branches    []*branch
	attempts    map[string]*attempt
	// ranked holds the attempts that are OK, fastest first.
	ranked []*attempt
	// seeds are tried before any strategy is asked.
	seeds []kernels.Variant
	// pending counts its trials in the run's queue.
	pending int
}

func newTask(s subject, o Options) (*task, error) {
	t := &task{subject: s, queues: o.Queues, wholeBudget: o.WholeBudget, attempts: map[string]*attempt{}}
	for _, space := range s.spaces {
		b, err := newBranch(space, s.key.Problem, o)
		if err != nil {
			return nil, err
		}
		t.branches = append(t.branches, b)
	}
	t.seeds = slices.Concat(t.admit(s.hints), t.starts())
	return t, nil
}

// starts takes turns at the families' starting points.
func (t *task) starts() (variants []kernels.Variant) {
	for rank, found := 0, true; found; rank++ {
		found = false
		for _, b := range t.branches {
			if rank < len(b.starts) {
				variants, found = append(variants, b.variant(b.starts[rank])), true
			}
		}
	}
	return variants
}

func (t *task) branchOf(v kernels.Variant) *branch {
	if i := slices.IndexFunc(t.branches, func(b *branch) bool { return b.family == v.Family }); i >= 0 {
		return t.branches[i]
	}
	return nil
}

// admit keeps the variants that lie in a space, in their present version.
func (t *task) admit(variants []kernels.Variant) (admitted []kernels.Variant) {
	for _, v := range variants {
		if b := t.branchOf(v); b != nil && b.Check(v.Config) == nil {
			admitted = append(admitted, b.variant(v.Config))
		}
	}
	return admitted
}

func (t *task) find(v kernels.Variant) *attempt { return t.attempts[v.String()] }

// begin returns a new attempt, or nil if the variant is zero or was asked for before.
func (t *task) begin(v kernels.Variant) *attempt {
	if v.Family == "" || t.find(v) != nil {
		return nil
	}
	a := &attempt{variant: v, branch: t.branchOf(v)}
	if t.attempts[v.String()] = a; a.branch != nil {
		a.branch.asked++
	}
	return a
}

// absorb takes in a trial, as it ends or from the journal of a resumed run.
func (t *task) absorb(trial results.Trial) {
	t.begin(trial.Variant)
	a := t.find(trial.Variant)
	if a.add(trial, t.queues); a.status == "" {
		return
	}
	if a.branch != nil {
		a.branch.tell(a.variant.Config, a.seconds())
	}
	t.ranked = slices.DeleteFunc(t.ranked, func(b *attempt) bool { return b == a })
	if a.ok() {
		i, _ := slices.BinarySearchFunc(t.ranked, a, bySeconds)
		t.ranked = slices.Insert(t.ranked, i, a)
	}
}

func bySeconds(a, b *attempt) int { return cmp.Compare(a.seconds(), b.seconds()) }

// best is the fastest attempt, or nil.
func (t *task) best() *attempt {
	if len(t.ranked) == 0 {
		return nil
	}
	return t.ranked[0]
}

// bestSeconds is the time to beat, or 0.
func (t *task) bestSeconds() float64 {
	if best := t.best(); best != nil {
		return best.seconds()
	}
	return 0
}

// standard is the attempt of the default variant, or nil.
func (t *task) standard() *attempt {
	if len(t.defaults) == 0 {
		return nil
	}
	return t.find(t.defaults[0])
}

// leadingBranch is the open branch with the most hope for each trial spent on it, or nil.
func (t *task) leadingBranch() (leader *branch) {
	best, most := t.bestSeconds(), -1.0
	for _, b := range t.branches {
		if b.exhausted || !t.wholeBudget && b.weariness(best) >= 1 {
			continue
		}
		if claim := b.hope(best) / float64(b.asked+1); claim > most {
			leader, most = b, claim
		}
	}
	return leader
}

// next begins the attempt to make next. It is nil if none seems worth making.
func (t *task) next() *attempt {
	for len(t.seeds) > 0 {
		if a := t.begin(shift(&t.seeds)); a != nil {
			return a
		}
	}
	for b := t.leadingBranch(); b != nil; b = t.leadingBranch() {
		if c, ok := b.ask(); ok {
			if a := t.begin(b.variant(c)); a != nil {
				return a
			}
		}
	}
	if t.best() == nil && t.pending == 0 {
		for _, v := range t.defaults {
			if a := t.begin(v); a != nil {
				return a
			}
		}
	}
	return nil
}

// borrow puts the leaders of the same routine's other tasks first among the seeds.
// Those of another shape are compiled already, so more of them are worth a try.
func (t *task) borrow(others []*task) {
	const mostLenders, ofOtherShape = 4, 2
	others = slices.DeleteFunc(slices.Clone(others), func(o *task) bool {
		return o == t || o.key.Op != t.key.Op || len(o.ranked) == 0
	})
	away := func(o *task) float64 { return distance(o.key.Problem, t.key.Problem) }
	slices.SortStableFunc(others, func(a, b *task) int { return cmp.Compare(away(a), away(b)) })
	var leaders []kernels.Variant
	for i, o := range others[:min(len(others), mostLenders)] {
		n := 1
		if i == 0 && away(o) < 64 {
			n = ofOtherShape
		}
		for _, a := range o.ranked[:min(len(o.ranked), n)] {
			leaders = append(leaders, a.variant)
		}
	}
	t.seeds = append(t.admit(leaders), t.seeds...)
}

package family

import (
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/params"
)

// Fit says how well an algorithm suits a device and a problem.
type Fit int

const (
	// Unable families cannot run there.
	Unable Fit = iota
	// Fallback families give right results, but are not worth tuning there.
	Fallback
	// Good families are tuned.
	Good
	// Best families are tuned, and supply the default.
	Best
)

// Target is a problem on a device.
type Target struct {
	Device kernels.Device
	kernels.Problem
}

// TargetOf bounds the number of compute units, which families divide by. A device's
// description may come from a file.
func TargetOf(d kernels.Device, p kernels.Problem) Target {
	d.ComputeUnits = min(max(d.ComputeUnits, 1), 1<<20)
	return Target{d, p}
}

// Family is one algorithm. Make one with [Define].
type Family struct {
	Name string
	// FormerName is the name under which an earlier release stored the family's variants.
	FormerName string
	// Version rises whenever a change of the source can change a variant's speed.
	Version int
	Op      kernels.Op
	// Also lists the routines that the same algorithm serves beside Op.
	Also []kernels.Op

	supports Features
	params   []params.Param
	history  history
	fit      func(Target) Fit
	// rules lists the constraints, with those on the shape if shaped is set.
	rules     func(t Target, shaped bool) []params.Constraint
	starts    func(Target) []params.Config
	estimator func(params.Config) func(Target) float64
	plan      func(kernels.Device, plan.Request, params.Config) (plan.Plan, error)
}

// Fit says how well the family suits the problem on the device.
func (f *Family) Fit(d kernels.Device, p kernels.Problem) Fit {
	if p.Op != f.Op && !slices.Contains(f.Also, p.Op) || neededBy(p)&^f.supports != 0 {
		return Unable
	}
	return f.fit(TargetOf(d, f.asSeen(p)))
}

// Space holds the variants that are worth trying for the problem: those that run
// on the device, less those that waste it at this shape.
func (f *Family) Space(d kernels.Device, p kernels.Problem) params.Space {
	return params.Space{Params: f.params, Constraints: f.rules(TargetOf(d, f.asSeen(p)), true)}
}

// Check reports why a configuration cannot run on the device at the problem's
// precision and form. One that passes is right at every shape.
func (f *Family) Check(d kernels.Device, p kernels.Problem, c params.Config) error {
	if f.Fit(d, p) == Unable {
		return fmt.Errorf("family %s cannot run %s on %s", f.Name, p, d.Name)
	}
	return params.Space{Params: f.params, Constraints: f.rules(TargetOf(d, f.asSeen(p)), false)}.Check(c)
}

// Starts lists promising points of the space, best first. The first is the
// family's default. It is empty if the family cannot run.
func (f *Family) Starts(d kernels.Device, p kernels.Problem) []params.Config {
	if f.Fit(d, p) == Unable {
		return nil
	}
	return slices.Collect(f.EachStart(d, p))
}

// EachStart yields the [Family.Starts] of a problem that the family can run. It checks each only when it is asked for.
func (f *Family) EachStart(d kernels.Device, p kernels.Problem) iter.Seq[params.Config] {
	return func(yield func(params.Config) bool) {
		space, starts := f.Space(d, p), f.starts(TargetOf(d, f.asSeen(p)))
		for i, c := range starts {
			seen := slices.ContainsFunc(starts[:i], func(s params.Config) bool { return maps.Equal(s, c) })
			if !seen && space.Check(c) == nil && !yield(c) {
				return
			}
		}
	}
}

// Estimator gives the family's own rough time of a configuration that passes
// [Family.Check], as a function of the problem. It is nil if the family has none.
func (f *Family) Estimator(d kernels.Device, c params.Config) func(kernels.Problem) float64 {
	estimate := f.estimator(c)
	if estimate == nil {
		return nil
	}
	return func(p kernels.Problem) float64 { return estimate(TargetOf(d, p)) }
}

// Variant names a configuration of the family's present version.
func (f *Family) Variant(c params.Config) kernels.Variant {
	return kernels.Variant{Family: f.Name, Version: f.Version, Config: c}
}

// Plan writes the launches of a configuration that passes [Family.Check]. Callers outside
// the kernel packages use registry.Plan, which also handles calls with nothing to compute.
func (f *Family) Plan(d kernels.Device, r plan.Request, c params.Config) (plan.Plan, error) {
	r.Problem = f.asSeen(r.Problem)
	return f.plan(d, r, c)
}

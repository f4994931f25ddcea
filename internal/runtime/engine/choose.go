package engine

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/kernels"
)

// A builder turns requests into plans whose programs are built.
type builder struct {
	*library
	planner *planner
	device  kernels.Device
	mode    buildMode
}

// buildMode says what a builder does about a program that is not built yet.
type buildMode int

const (
	// compileMissing compiles it, or waits for whoever does.
	compileMissing buildMode = iota
	// failIfMissing gives up with errNotBuilt.
	failIfMissing
	// skipIfMissing goes on to a variant that can start at once. Such a choice
	// depends on timing, so it is not remembered.
	skipIfMissing
)

func (e *Engine) builder(mode buildMode) builder {
	return builder{library: e.library, planner: e.planner, device: e.device, mode: mode}
}

// admit reports why the device cannot serve a request.
func (b builder) admit(r plan.Request) error {
	if err := r.Validate(); err != nil {
		return fmt.Errorf("the call is %w: %w", kernels.ErrUnsupported, err)
	}
	// Matrices that overlap, such as a repeated one, do not take memory each.
	for i, o := range r.Operands() {
		if r.Layouts[i].BatchStride < o.Rows*o.Cols {
			r.Batch = 0
		}
	}
	return b.device.Supports(r.Problem)
}

// choose builds the first variant that can serve a request: one of the chooser's, or else a default.
func (b builder) choose(r plan.Request) (*builtPlan, error) {
	if r.WriteOnly {
		return b.chooseWriteOnly(r)
	}
	if p := b.planner.lookup(r); p != nil && (b.mode != skipIfMissing || b.startsAtOnce(p)) {
		return p, nil
	}
	if err := b.admit(r); err != nil {
		return nil, err
	}
	p, err := b.firstTuned(r)
	if p == nil && err == nil {
		p, err = b.firstDefault(r)
	}
	if err == nil && b.mode != skipIfMissing {
		b.planner.remember(r, p)
	}
	return p, err
}

// firstTuned gives nil if none of the chooser's variants can serve.
func (b builder) firstTuned(r plan.Request) (*builtPlan, error) {
	var failedFamilies []string
	for i, v := range b.planner.choose(b.device, r.Problem) {
		if slices.Contains(failedFamilies, v.Family) {
			continue
		}
		p, err := b.buildTested(b.device, r, v)
		switch {
		case err == nil:
			p.choice = i
			return p, nil
		case errors.Is(err, errNotBuilt) && b.mode == failIfMissing:
			return nil, err
		case errors.Is(err, errNotBuilt), errors.Is(err, plan.ErrUnsuited):
			continue
		case errors.Is(err, errPatchFailed):
			failedFamilies = append(failedFamilies, v.Family)
		}
		b.planner.warn(fmt.Errorf("%s %s: the tuned variant %s cannot run, so another serves; tune it again: %w", r.Op, r.Precision, v, err))
	}
	return nil, nil
}

// firstDefault tries the families' defaults. When the driver holds a kernel to smaller
// work-groups than the device's, it starts over with the defaults for that limit: they
// suit the device better than the families further down the list.
func (b builder) firstDefault(r plan.Request) (*builtPlan, error) {
	device := b.device
	var failedFamilies []string
	var firstErr error
	for startOver := true; startOver; {
		startOver = false
		for v := range b.defaults(device, r) {
			if slices.Contains(failedFamilies, v.Family) {
				continue
			}
			p, err := b.buildTested(device, r, v)
			if err == nil || errors.Is(err, errNotBuilt) && b.mode == failIfMissing {
				return p, err
			}
			firstErr = cmp.Or(firstErr, err)
			if errors.Is(err, errPatchFailed) {
				failedFamilies = append(failedFamilies, v.Family)
			}
			if startOver = lowerGroupLimit(&device, err); startOver {
				break
			}
			if isRefusal(err) {
				b.planner.warn(fmt.Errorf("%s %s: the default variant %s cannot run: %w", r.Op, r.Precision, v, err))
			}
		}
	}
	return nil, errors.Join(fmt.Errorf("no kernel can run %s on %s", r.Problem, b.device.Name), firstErr)
}

func (b builder) defaults(device kernels.Device, r plan.Request) iter.Seq[kernels.Variant] {
	if b.mode == skipIfMissing {
		// A valid variant is right at every shape, so one that served another may stand in.
		return slices.Values(append(registry.Defaults(device, r.Problem), b.planner.servedVariants(r.Op)...))
	}
	return registry.EachDefault(device, r.Problem)
}

// lowerGroupLimit takes the work-group limit that an error reports, if it is a lower one.
func lowerGroupLimit(device *kernels.Device, err error) (lowered bool) {
	reported, ok := errors.AsType[*groupLimitError](err)
	if lowered = ok && reported.limit > 0 && reported.limit < device.MaxWorkGroup; lowered {
		device.MaxWorkGroup = reported.limit
	}
	return lowered
}

// buildTested is buildVariant for a plan whose results nobody else will check.
func (b builder) buildTested(device kernels.Device, r plan.Request, v kernels.Variant) (*builtPlan, error) {
	p, err := b.buildVariant(device, r, v)
	if err == nil {
		err = b.testPatched(r, p)
	}
	if err == nil && b.mode == skipIfMissing && !b.startsAtOnce(p) {
		err = errNotBuilt
	}
	if err != nil {
		return nil, err
	}
	return p, nil
}

// buildVariant plans a variant for a device, and builds that. If the driver holds one of the
// kernels to smaller work-groups, it plans again for that limit: helper kernels follow it.
func (b builder) buildVariant(device kernels.Device, r plan.Request, v kernels.Variant) (*builtPlan, error) {
	var limitErr error
	for {
		steps, err := registry.Plan(device, r, v)
		if err != nil {
			return nil, cmp.Or(limitErr, err)
		}
		p, err := b.buildSteps(r, steps)
		if err == nil {
			p.variant = v
			return p, nil
		}
		if !lowerGroupLimit(&device, err) {
			return nil, err
		}
		limitErr = err
	}
}

// startsAtOnce reports whether a plan can run without any compile, even one at its launch.
func (b builder) startsAtOnce(p *builtPlan) bool {
	return !b.device.CPU || !slices.ContainsFunc(p.launches, func(l builtLaunch) bool { return !l.program.hasMachineCode(l.name, l.size.Local) })
}

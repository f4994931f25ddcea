package worker

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/internal/runtime/nearness"
	"github.com/blastune/blastune/internal/tuning/oracle"
	"github.com/blastune/blastune/kernels"
)

// routine is the subject for a BLAS routine. The oracle checks it, and it is timed on
// views of the operand pool.
type routine struct {
	*run
	// prepared is the plan for the job's own shape, once it has been built.
	prepared *engine.Prepared
}

// request is the job's own call, aligned and without gaps.
func (r *routine) request() plan.Request {
	return oracle.Request(r.engine, oracle.Plain(r.job.Problem, oracle.Integers))
}

// build compiles the variant, or the engine's own choice, for a request.
func (r *routine) build(request plan.Request) (p *engine.Prepared, err error) {
	r.begin(compiling, compileLimit)
	defer r.countCompile(time.Now())
	if r.job.Variant.Family == "" {
		if p, err = r.engine.Choose(request); err != nil {
			// Every default was tried, so a case that none suits is not to be passed over.
			return nil, failure{BuildFailed, errors.New(err.Error())}
		}
		return p, nil
	}
	if p, err = r.engine.Prepare(request, r.job.Variant); err == nil {
		return p, nil
	}
	_, unplanned := registry.Plan(r.device, request, r.job.Variant)
	_, refused := errors.AsType[*cl.BuildError](err)
	_, byDriver := errors.AsType[cl.Status](err)
	switch {
	case unplanned != nil || errors.Is(err, plan.ErrUnsuited):
		return nil, failure{Invalid, err}
	case byDriver && !refused:
		return nil, failure{LaunchFailed, err}
	}
	return nil, failure{BuildFailed, err}
}

// prepare compiles the plan for the job's own shape.
func (r *routine) prepare() (err error) {
	if r.prepared != nil {
		return nil
	}
	if r.prepared, err = r.build(r.request()); err != nil {
		return err
	}
	r.result.Variant, r.result.Launches = r.prepared.Variant, r.prepared.Launches()
	return nil
}

func (r *routine) compile() error {
	if err := r.prepare(); err != nil {
		return err
	}
	programs := r.programsFor(r.request())
	r.notePrograms(programs)
	return r.compileFor(r.screeningCases(programs))
}

func (r *routine) compileAwkward() error { return r.compileFor(oracle.Awkward(r.job.Problem)) }

func (r *routine) compileFor(cases []oracle.Case) error {
	for _, c := range cases {
		if _, err := r.build(oracle.Request(r.engine, c)); err != nil && !errors.Is(err, plan.ErrUnsuited) {
			return err
		}
	}
	return nil
}

// programsFor lists the programs that the prepared variant launches for a request.
func (r *routine) programsFor(request plan.Request) []plan.Source {
	steps, _ := registry.Plan(r.device, request, r.prepared.Variant) // a request that it declines needs none
	return steps.Sources()
}

// screen checks a new program on both kinds of data. A variant that only launches
// known programs with other arguments is checked on integers, which needs no host work.
func (r *routine) screen() error {
	if err := r.prepare(); err != nil {
		return err
	}
	programs := r.programsFor(r.request())
	build := fmt.Sprint(nearness.Class(r.job.Problem), r.notePrograms(programs))
	variant := build + r.prepared.Variant.String()
	var err error
	switch known := r.screened[build] && len(programs) > 0; {
	case r.screened[variant] && r.job.Variant.Family != "":
	case r.shallow && known:
		err = r.checkSmall(r.screeningCases(programs)[:1])
	case r.shallow:
		r.firstUse, err = true, r.checkSmall(r.screeningCases(programs))
	default:
		err = r.check(r.screeningCases(programs))
	}
	if err == nil {
		r.screened[build], r.screened[variant] = true, true
	}
	return err
}

// screeningCases gives an exact and a rounded case that run all of the programs. A family
// may generate another program at another shape. So if the oracle's moderate shape does
// not do, it takes the smallest that does among the job's own with some sizes cut down.
func (r *routine) screeningCases(programs []plan.Source) []oracle.Case {
	runsAll := func(c oracle.Case) bool {
		used := r.programsFor(oracle.Request(r.engine, c))
		return !slices.ContainsFunc(programs, func(s plan.Source) bool { return !slices.Contains(used, s) })
	}
	p, moderate := r.job.Problem, oracle.Screening(r.job.Problem)
	if len(moderate) > 0 {
		if runsAll(moderate[0]) {
			return moderate
		}
		smaller := cutDown(p, moderate[0].Problem)
		if i := slices.IndexFunc(smaller, func(q kernels.Problem) bool { return runsAll(oracle.Plain(q, oracle.Integers)) }); i >= 0 {
			p = smaller[i]
		}
	}
	if p.Bytes() > HugeBytes {
		return []oracle.Case{oracle.Plain(p, oracle.Integers)}
	}
	return []oracle.Case{oracle.Plain(p, oracle.Integers), oracle.Plain(p, oracle.Mantissas)}
}

// cutDown lists problems like p, the smallest first. Each size is p's own, or else limit's or
// 16 times that with the alignment of p's.
func cutDown(p, limit kernels.Problem) (smaller []kernels.Problem) {
	const larger, choices = 16, 3
	own, most := p.Shape.Sizes(), limit.Shape.Sizes()
	for n := range choices * choices * choices {
		sizes := slices.Clone(own)
		for i := range sizes {
			if bound := [choices]int{most[i], larger * most[i], own[i]}[n%choices]; sizes[i] > bound {
				sizes[i] -= (sizes[i] - bound) / plan.MaxAlign * plan.MaxAlign
			}
			n /= choices
		}
		q := p
		q.Shape, q.Batch = kernels.ShapeOf(sizes...), min(p.Batch, limit.Batch)
		if q.Validate() == nil && !slices.Contains(smaller, q) {
			smaller = append(smaller, q)
		}
	}
	slices.SortStableFunc(smaller, func(a, b kernels.Problem) int { return cmp.Compare(a.Bytes(), b.Bytes()) })
	return smaller
}

func (r *routine) checkAwkward() error {
	if err := r.prepare(); err != nil {
		return err
	}
	return r.check(append(oracle.Awkward(r.job.Problem), oracle.Screening(r.job.Problem)...))
}

// check runs cases on operands that the host makes and judges.
func (r *routine) check(cases []oracle.Case) error {
	passed, err := oracle.Check(oracle.OnDevice(r.engine.Queue(), r.buildAndLaunch), cases...)
	r.result.add(passed)
	return err
}

// checkSmall is check for cases that stay on the device, since a sweep uses them again and again.
func (r *routine) checkSmall(cases []oracle.Case) error {
	for _, c := range cases {
		resident, err := r.resident(c)
		if err != nil {
			return err
		}
		passed, err := resident.Check(r.buildAndLaunch)
		if r.result.add(passed); err != nil {
			return err
		}
	}
	return nil
}

func (r *routine) buildAndLaunch(call *engine.Call) error {
	p, err := r.build(r.engine.Request(call))
	if err != nil {
		return err
	}
	if call.Problem == r.job.Problem {
		r.begin(launching, r.launchLimit(0))
	} else {
		r.begin(screening, r.baseLimit())
	}
	return r.launchToCheck(p, call, engine.Sync{})
}

func (r *routine) launchToCheck(p *engine.Prepared, call *engine.Call, s engine.Sync) error {
	if err := oracle.PoisonScratch(r.engine, p); err != nil {
		return failure{LaunchFailed, err}
	}
	return r.refusal(r.engine.Run(p, call, s))
}

func (r *routine) checkOwnShape(best float64) (float64, error) {
	return r.checkResident(oracle.Plain(r.job.Problem, oracle.Integers), best)
}

// checkOtherData leaves out huge operands: the screening has shown how the variant rounds.
func (r *routine) checkOtherData() error {
	if r.job.Problem.Bytes() > HugeBytes {
		return nil
	}
	_, err := r.checkResident(roundedCase(r.job.Problem), 0)
	return err
}

// HugeBytes is the size of a problem above which its own shape is checked on integers only.
const HugeBytes = 64 << 20

func roundedCase(p kernels.Problem) oracle.Case {
	c := oracle.Plain(p, oracle.Mantissas)
	c.Beta = 0 // the integers cover any other
	return c
}

// checkResident checks one run at the job's own shape. It returns the sum of the
// launches' own times, which leaves out a driver's compiling between them.
func (r *routine) checkResident(c oracle.Case, best float64) (seconds float64, err error) {
	if err := r.prepare(); err != nil {
		return 0, err
	}
	resident, err := r.resident(c)
	if err != nil {
		return 0, err
	}
	passed, err := resident.Check(func(call *engine.Call) error {
		events := make([]cl.Event, r.prepared.Launches())
		defer func() {
			for i := range events {
				_ = events[i].Release() // a failure loses an event, nothing more
			}
		}()
		r.begin(launching, r.launchLimit(best))
		start := time.Now()
		if err := r.launchToCheck(r.prepared, call, engine.Sync{Each: events}); err != nil {
			return err
		}
		if err := r.engine.Queue().Finish(); err != nil {
			return err
		}
		onHost := time.Since(start)
		for i := range events {
			took, err := r.clock.Between(&events[i], &events[i], onHost/time.Duration(len(events)))
			if err != nil {
				return err
			}
			seconds += max(took, 0).Seconds()
		}
		r.begin(settingUp, setUpLimit)
		return nil
	})
	r.result.add(passed)
	return seconds, err
}

func (r *routine) resident(c oracle.Case) (*oracle.Resident, error) {
	r.begin(settingUp, setUpLimit)
	resident, err := r.residents.get(c)
	if err != nil {
		return nil, failure{error: err}
	}
	return resident, nil
}

func (r *routine) repeatable() (repeatable, error) {
	if err := r.prepare(); err != nil {
		return repeatable{}, err
	}
	if !r.pool.suits(r.job.Problem) {
		resident, err := r.resident(roundedCase(r.job.Problem))
		if err != nil {
			return repeatable{}, err
		}
		call := resident.Repeatable()
		return repeatable{enqueue: r.launcher(&call), refresh: resident.Refresh}, nil
	}
	request := r.request()
	if err := r.reserve(request); err != nil {
		return repeatable{}, err
	}
	if !r.Cold {
		r.pool.rewind()
	}
	call := r.pool.view(request)
	launch := r.launcher(&call)
	return repeatable{pooled: true, enqueue: func(s engine.Sync) error {
		if r.Cold {
			r.pool.advance(&call)
		}
		return launch(s)
	}}, nil
}

// reserve makes the pool large enough for the requests.
func (r *run) reserve(requests ...plan.Request) error {
	err := r.pool.reserve(requests, r.Cold, func() { r.begin(settingUp, setUpLimit) })
	if err != nil {
		return failure{error: err}
	}
	return nil
}

func (r *routine) launcher(call *engine.Call) func(engine.Sync) error {
	return func(s engine.Sync) error { return r.refusal(r.engine.Run(r.prepared, call, s)) }
}

package measure

import (
	"errors"
	"time"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/internal/tuning/oracle"
)

func (r *run) compileAhead() error {
	defer r.countAllAsCompile(time.Now())
	if r.job.Custom != nil {
		return r.compileCustom()
	}
	return r.compileFor(oracle.Screening(r.job.Problem))
}

func (r *run) compileCases() error {
	if r.job.Custom != nil {
		return r.compileCustom()
	}
	return r.compileFor(oracle.Awkward(r.job.Problem))
}

func (r *run) countAllAsCompile(start time.Time) { r.result.Compile = time.Since(start).Seconds() }

// compileFor builds what the job and some cases need. A CPU driver makes machine
// code only at the first launch, so there it checks the cases too; elsewhere a
// launch would disturb the worker that measures.
func (r *run) compileFor(cases []oracle.Case) error {
	if err := r.prepare(); err != nil {
		return err
	}
	if r.device.CPU {
		return r.check(cases)
	}
	for _, c := range cases {
		if _, err := r.build(oracle.Request(r.engine, c)); err != nil && !errors.Is(err, plan.ErrUnsuited) {
			return err
		}
	}
	return nil
}

// prepareAndCheck leaves out the cases if a compiler has checked them.
func (r *run) prepareAndCheck(cases []oracle.Case) error {
	if err := r.prepare(); err != nil || r.result.Cases > 0 {
		return err
	}
	return r.check(cases)
}

func (r *run) check(cases []oracle.Case) error {
	passed, err := oracle.Check(oracle.OnDevice(r.engine.Queue(), func(call *engine.Call) error {
		p, err := r.build(r.engine.Request(call))
		if err != nil {
			return err
		}
		r.begin(screening, r.baseLimit())
		return r.launchToCheck(p, call, engine.Sync{})
	}), cases...)
	r.result.add(passed)
	return err
}

func (r *run) launchToCheck(p *engine.Prepared, call *engine.Call, s engine.Sync) error {
	if err := oracle.PoisonScratch(r.engine, p); err != nil {
		return failure{LaunchFailed, err}
	}
	return r.launch(p, call, s)
}

// checkResident checks one run at the job's own shape. It returns the sum of the
// launches' own times, which leaves out a driver's compiling between them. A run
// that proves hopeless is still checked: it costs little, and the status is then true.
func (r *run) checkResident(data oracle.Data, best float64) (seconds float64, err error) {
	resident, err := r.resident(data)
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
		if err := r.launchToCheck(r.prepared, call, engine.Sync{Each: events}); err != nil {
			return err
		}
		if err := r.engine.Queue().Finish(); err != nil {
			return err
		}
		for i := range events {
			took, err := r.clock.between(&events[i], &events[i])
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

func (r *run) resident(data oracle.Data) (*oracle.Resident, error) {
	r.begin(settingUp, setUpLimit)
	resident, err := r.residents.get(r.job.Problem, data)
	if err != nil {
		return nil, failure{error: err}
	}
	return resident, nil
}

// verify does all that is asked of a winner.
func (r *run) verify() error {
	if r.job.Custom != nil {
		return r.verifyCustom()
	}
	if err := r.prepareAndCheck(oracle.Awkward(r.job.Problem)); err != nil {
		return err
	}
	if err := r.check(oracle.Screening(r.job.Problem)); err != nil {
		return err
	}
	if _, err := r.checkResident(oracle.Integers, 0); err != nil {
		return err
	}
	// The screening has shown how it rounds, which is not worth a second set of huge operands.
	const huge = 64 << 20
	if p := r.job.Problem; timedData(p) == oracle.Integers && p.Bytes() > huge {
		return nil
	}
	_, err := r.checkResident(oracle.Mantissas, 0)
	return err
}

package worker

import (
	"errors"
	"fmt"
	"time"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/internal/tuning/custom"
	"github.com/blastune/blastune/internal/tuning/timing"
)

// kernel is the subject for a user's kernel. Its specification supplies the operands
// and the reference.
type kernel struct{ *run }

// kernelSource is the program of a user's kernel.
type kernelSource struct{ text, options string }

func (s kernelSource) Text() (string, error) { return s.text, nil }
func (s kernelSource) Options() string       { return s.options }

func (k kernel) build(l custom.Launch) (*cl.Kernel, error) {
	k.begin(compiling, compileLimit)
	defer k.countCompile(time.Now())
	source := kernelSource{l.Source, l.Options}
	k.notePrograms([]plan.Source{source})
	built, err := k.engine.Kernel(source, l.Kernel, l.Range.Local[0]*l.Range.Local[1]*l.Range.Local[2])
	switch {
	case errors.Is(err, cl.ErrOutOfResources) || errors.Is(err, cl.ErrInvalidWorkGroupSize):
		return nil, failure{LaunchFailed, err}
	case err != nil:
		return nil, failure{BuildFailed, err}
	case built.NumArgs() != len(l.Args):
		return nil, failure{BuildFailed, fmt.Errorf("kernel %s takes %d arguments and the specification lists %d", l.Kernel, built.NumArgs(), len(l.Args))}
	}
	k.result.Launches = 1
	return built, nil
}

func (k kernel) compile() error {
	_, err := k.build(k.job.Custom.Timed.Launch)
	return err
}

func (k kernel) compileAwkward() error { return k.compile() }

// screen includes the kernel's own size, since a specification need list no others.
func (k kernel) screen() error {
	key := fmt.Sprint(k.job.Custom.Timed.Case.ID, k.job.Variant.Version, k.job.Variant)
	if k.screened[key] {
		return nil
	}
	k.firstUse = true
	err := k.checkAwkward()
	if err == nil && k.shallow {
		_, err = k.checkOwnShape(k.job.Best)
		k.screened[key] = err == nil
	}
	return err
}

// checkAwkward checks the specification's other sizes.
func (k kernel) checkAwkward() error {
	err := k.compile()
	for i := 0; i < len(k.job.Custom.Checks) && err == nil; i++ {
		_, err = k.check(k.job.Custom.Checks[i], 0)
	}
	return err
}

func (k kernel) checkOwnShape(best float64) (float64, error) {
	return k.check(k.job.Custom.Timed, best)
}

func (k kernel) checkOtherData() error {
	_, err := k.check(k.job.Custom.Second, 0)
	return err
}

func (k kernel) repeatable() (repeatable, error) {
	resident, enqueue, err := k.ready(k.job.Custom.Timed)
	return repeatable{enqueue: enqueue, refresh: resident.Refresh}, err
}

// check runs the variant once on a case, and returns the time that it took.
func (k kernel) check(c custom.Run, best float64) (seconds float64, err error) {
	resident, enqueue, err := k.ready(c)
	if err != nil {
		return 0, err
	}
	if seconds, err = k.runOnce(resident, enqueue, stage{launching, k.launchLimit(best)}); err != nil {
		return 0, err
	}
	fault, err := resident.Judge()
	if errors.Is(fault, custom.ErrUnwrittenByReference) && c.Case.ReferenceBorrowsLaunch {
		// The reference most likely had too few work-items, and no variant should be struck out for that.
		return 0, failure{error: fmt.Errorf(`%s%w: give the reference a "global" of its own`, atSize(c.Case), fault)}
	}
	if fault != nil {
		return 0, failure{Wrong, fmt.Errorf("%s%w", atSize(c.Case), fault)}
	}
	k.result.Cases++
	return seconds, err
}

func atSize(c *custom.Case) string {
	if c.Name == "" {
		return ""
	}
	return "at size " + c.Name + ": "
}

func (k kernel) ready(c custom.Run) (*custom.Resident, func(engine.Sync) error, error) {
	built, err := k.build(c.Launch)
	if err != nil {
		return nil, nil, err
	}
	resident, err := k.place(c.Case)
	if err != nil {
		// Only its text is kept: the reference's status is not the variant's.
		return nil, nil, failure{error: errors.New(atSize(c.Case) + err.Error())}
	}
	return resident, k.launcher(built, c.Launch, resident), nil
}

func (k kernel) launcher(built *cl.Kernel, l custom.Launch, resident *custom.Resident) func(engine.Sync) error {
	args := resident.Args(l)
	command := func(q *cl.Queue, wait []*cl.Event, done *cl.Event) error {
		return q.Launch(built, l.Range, args, wait, done)
	}
	return func(s engine.Sync) error { return k.refusal(k.engine.Enqueue(s, command)) }
}

// runOnce launches on the case's first contents.
func (k kernel) runOnce(resident *custom.Resident, enqueue func(engine.Sync) error, s stage) (seconds float64, err error) {
	if err := resident.Reset(); err != nil {
		return 0, err
	}
	k.begin(s.Doing, s.Limit)
	defer k.begin(settingUp, setUpLimit)
	return (&timing.Timer{Clock: &k.clock, Enqueue: enqueue}).Once()
}

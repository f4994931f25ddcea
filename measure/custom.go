package measure

import (
	"errors"
	"fmt"
	"time"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/internal/tuning/custom"
)

// customSource is the program of a user's kernel.
type customSource struct{ text, options string }

func (s customSource) Text() (string, error) { return s.text, nil }
func (s customSource) Options() string       { return s.options }

func (r *run) buildCustom(l custom.Launch) (*cl.Kernel, error) {
	r.begin(compiling, compileLimit)
	defer r.countCompile(time.Now())
	k, err := r.engine.Kernel(customSource{l.Source, l.Options}, l.Kernel, l.Range.Local[0]*l.Range.Local[1]*l.Range.Local[2])
	switch {
	case errors.Is(err, cl.ErrOutOfResources) || errors.Is(err, cl.ErrInvalidWorkGroupSize):
		return nil, failure{LaunchFailed, err}
	case err != nil:
		return nil, failure{BuildFailed, err}
	case k.NumArgs() != len(l.Args):
		return nil, failure{BuildFailed, fmt.Errorf("kernel %s takes %d arguments and the specification lists %d", l.Kernel, k.NumArgs(), len(l.Args))}
	}
	return k, nil
}

// compileCustom is compileFor for a user's kernel.
func (r *run) compileCustom() error {
	if _, err := r.buildCustom(r.job.Custom.Timed.Launch); err != nil || !r.device.CPU {
		return err
	}
	return r.screenCustom()
}

// screenCustom checks the other sizes, unless a compiler has.
func (r *run) screenCustom() error {
	if r.result.Cases > 0 {
		return nil
	}
	for _, check := range r.job.Custom.Checks {
		if _, err := r.checkCustom(check, 0); err != nil {
			return err
		}
	}
	return nil
}

// admitCustom is admit for a user's kernel.
func (r *run) admitCustom(best float64) (seconds float64, err error) {
	if err := r.screenCustom(); err != nil {
		return 0, err
	}
	if seconds, err = r.checkCustom(r.job.Custom.Timed, best); err == nil {
		r.trusted[r.key()] = seconds
	}
	return seconds, err
}

// verifyCustom adds other data to a trial's checks.
func (r *run) verifyCustom() error {
	if _, err := r.admitCustom(0); err != nil {
		return err
	}
	_, err := r.checkCustom(r.job.Custom.Second, 0)
	return err
}

// checkCustom runs the variant once on a case, and returns the time that it took.
func (r *run) checkCustom(c custom.Run, best float64) (seconds float64, err error) {
	resident, enqueue, err := r.readyCustom(c)
	if err != nil {
		return 0, err
	}
	took, err := r.runCustom(resident, enqueue, stage{launching, r.launchLimit(best)})
	if err != nil {
		return 0, err
	}
	fault, err := resident.Judge()
	if fault != nil {
		return 0, failure{Wrong, fmt.Errorf("%s%w", atSize(c.Case), fault)}
	}
	r.result.Cases++
	return max(took, 0).Seconds(), err
}

func atSize(c *custom.Case) string {
	if c.Name == "" {
		return ""
	}
	return "at size " + c.Name + ": "
}

func (r *run) readyCustom(c custom.Run) (*custom.Resident, func(engine.Sync) error, error) {
	k, err := r.buildCustom(c.Launch)
	if err != nil {
		return nil, nil, err
	}
	resident, err := r.placeCustom(c.Case)
	if err != nil {
		// Only its text is kept: the reference's status is not the variant's.
		return nil, nil, failure{error: errors.New(atSize(c.Case) + err.Error())}
	}
	return resident, r.launcher(k, c.Launch, resident), nil
}

func (r *run) launcher(k *cl.Kernel, l custom.Launch, resident *custom.Resident) func(engine.Sync) error {
	args := resident.Args(l)
	command := func(q *cl.Queue, wait []*cl.Event, done *cl.Event) error {
		return q.Launch(k, l.Range, args, wait, done)
	}
	return func(s engine.Sync) error { return r.refusal(r.engine.Enqueue(s, command)) }
}

// runCustom launches once, on the case's first contents.
func (r *run) runCustom(resident *custom.Resident, enqueue func(engine.Sync) error, s stage) (time.Duration, error) {
	if err := resident.Reset(); err != nil {
		return 0, err
	}
	r.begin(s.Doing, s.Limit)
	defer r.begin(settingUp, setUpLimit)
	once := timer{clock: &r.clock, batch: 1, enqueue: enqueue}
	return once.timeBatch()
}

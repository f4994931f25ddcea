package tuner

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/blastune/blastune/internal/fsutil/home"
	"github.com/blastune/blastune/internal/tuning/custom"
	"github.com/blastune/blastune/internal/tuning/selection"
	"github.com/blastune/blastune/measure"
	"github.com/blastune/blastune/profiles"
	"github.com/blastune/blastune/results"
)

// minGrace is the least time by which final rounds may overrun the budget.
const minGrace = 10 * time.Second

// longestStretch is how long a shorter budget may last for one problem to be tuned.
// Tests shorten it.
var longestStretch = time.Minute + minGrace

// A run tunes one device.
type run struct {
	Options
	target  Target
	device  selection.Device
	kernels []*custom.Subject
	// budget, grace and stretch are this device's shares.
	budget, grace, stretch time.Duration
	compilers              int
	err                    error

	// start lies as far back as the run has lasted, resumed commands included.
	start    time.Time
	known    *profiles.Set
	profile  string
	session  *measure.Session
	journal  *results.Writer
	tasks    []*task
	warnings []string
	// superseded holds the profile's entries from before the run, which its winners replace.
	superseded []profiles.Entry
	schedule
	steadiness
}

func (r *run) elapsed() float64    { return time.Since(r.start).Seconds() }
func (r *run) left() time.Duration { return r.budget - time.Since(r.start) }

func (r *run) tune(ctx context.Context) (err error) {
	dir, err := r.checkHome()
	if err != nil {
		return err
	}
	unlock, err := r.lock(ctx, dir)
	if err != nil {
		return err
	}
	defer unlock()
	r.start, r.lastControl = time.Now(), time.Now()
	if err := r.openSession(ctx); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.session.Close()) }()
	if err := r.addTasks(append(r.routines(), r.userKernels()...)); err != nil {
		return err
	}
	if len(r.tasks) == 0 {
		r.note("there is nothing to tune: the share of problems is empty")
		return nil
	}
	if err := r.openJournal(dir); err != nil {
		return fmt.Errorf("%w; %s", err, homeRemedy)
	}
	defer func() { err = errors.Join(err, r.journal.Close()) }()
	if err := r.loop(ctx); err != nil {
		return err
	}
	return r.finish()
}

const homeRemedy = "make room there, or set BLASTUNE_HOME to a writable folder"

// checkHome refuses to start a run whose winners could not be kept. It returns the
// folder of the journals.
func (r *run) checkHome() (dir string, err error) {
	if r.profile, err = profiles.UserPath(r.device.Identity); err != nil {
		return "", err
	}
	if err := profiles.Edit(r.profile, r.device.Identity, func(p *profiles.Profile) { r.superseded = p.Entries }); err != nil {
		return "", err
	}
	return home.Results()
}

func (r *run) openSession(ctx context.Context) (err error) {
	r.known = &profiles.Set{}
	if !r.Fresh {
		if r.known, err = profiles.Discover(r.device.Identity); err != nil {
			return err
		}
	}
	for _, warning := range r.known.Warnings {
		r.warnings = append(r.warnings, warning.Error())
	}
	cache, _ := home.Cache() // without one, the session uses a temporary folder
	r.session, err = measure.Open(ctx, measure.Options{
		Device: r.device.Index, Worker: r.Worker, Compilers: r.compilers, CacheDir: cache, Cold: r.ColdCache,
		Queues: r.Queues, OutOfOrder: r.OutOfOrder, Timeout: r.Timeout, Choose: r.known.Variants,
	})
	if err == nil {
		r.device.Device = r.session.Device()
	}
	return err
}

// addTasks takes on the shard's share of the subjects.
func (r *run) addTasks(subjects []subject) error {
	for i, s := range subjects {
		if !r.Shard.holds(i) {
			continue
		}
		t, err := newTask(s, r.Options)
		if err != nil {
			return fmt.Errorf("%s: %w", s.key.Problem, err)
		}
		r.tasks = append(r.tasks, t)
	}
	return nil
}

// finish closes the run. It fails if a problem could not be solved, or none in time.
func (r *run) finish() error {
	for _, t := range r.tasks {
		if t.stage != settled {
			if err := r.giveUp(t, errOutOfTime); err != nil {
				return err
			}
		}
	}
	end := results.End{Noise: r.noise, Warnings: append(r.warnings, r.complaints()...)}
	var failures error
	late := 0
	for _, o := range r.journal.Run().Outcomes {
		switch o.Failure {
		case "":
			end.Profile = r.profile
		case errOutOfTime.Error():
			late++
		default:
			failures = errors.Join(failures, fmt.Errorf("%s: %s", o.Problem, o.Failure))
		}
	}
	if late == len(r.tasks) {
		failures = errors.New("the budget was too short to tune anything: raise it, or use smaller shapes")
	} else if late > 0 {
		end.Warnings = append(end.Warnings, fmt.Sprintf("the budget was too short for %d of %d problems: raise it, or tune fewer", late, len(r.tasks)))
	}
	end.Elapsed = r.elapsed()
	return errors.Join(failures, r.record(end))
}

var errOutOfTime = errors.New("the budget ran out")

func (r *run) record(record results.Record) error {
	if err := r.journal.Append(record); err != nil {
		return fmt.Errorf("%w; make room, then run the same command to go on", err)
	}
	return nil
}

package worker

import (
	"time"

	"github.com/blastune/blastune/internal/runtime/engine"
)

// A subject is the thing measured: one variant of a routine or of a user's kernel, at
// one shape. Its methods add the cases that pass to its run's result.
type subject interface {
	// compile builds what screen and repeatable need, and compileAwkward what
	// checkAwkward needs. Neither launches anything.
	compile() error
	compileAwkward() error
	// screen does the checks that precede any timing, unless this worker has done them.
	screen() error
	// checkOwnShape checks one run at the job's shape, and returns its time. Best is
	// the time to beat, or 0.
	checkOwnShape(best float64) (seconds float64, err error)
	// checkOtherData checks the job's shape on a second set of operands.
	checkOtherData() error
	// checkAwkward checks the shapes and layouts at which kernels tend to fail.
	checkAwkward() error
	// repeatable readies the subject to be timed.
	repeatable() (repeatable, error)
}

// repeatable is a call that can be made over and over.
type repeatable struct {
	enqueue func(engine.Sync) error
	// refresh, if set, restores the operands between samples.
	refresh func() error
	// pooled is set if the operands come from the pool. Nothing then has to happen between
	// calls: for a cold timing each takes operands that have left the caches.
	pooled bool
}

// compileAhead builds what a timing will need. A CPU driver makes machine code only
// at the first launch, so there it screens too; elsewhere a launch would disturb the
// worker that measures.
func (r *run) compileAhead() error {
	defer func(start time.Time) { r.result.Compile = time.Since(start).Seconds() }(time.Now())
	if r.device.CPU {
		return r.screen()
	}
	return r.compile()
}

// compileCases is compileAhead for verify.
func (r *run) compileCases() error {
	if r.device.CPU {
		return r.checkAwkward()
	}
	return r.compileAwkward()
}

// verify does all that is asked of a winner. A compiler may have checked the awkward cases.
func (r *run) verify() error {
	if r.result.Cases == 0 {
		if err := r.checkAwkward(); err != nil {
			return err
		}
	}
	return r.verifyOwnShape()
}

func (r *run) verifyOwnShape() error {
	if _, err := r.checkOwnShape(0); err != nil {
		return err
	}
	return r.checkOtherData()
}

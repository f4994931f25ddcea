package tuner

// The activities between which a run's wall time is divided, as the journal names them.
const (
	inStart     = "starting"
	inCompiles  = "waiting for compiles"
	inSweeps    = "sweeps"
	inFitting   = "fitting selectors"
	inRounds    = "final rounds"
	inVerifying = "verifying"
	inMix       = "workload mix"
	inPlanning  = "planning"
)

// account starts an activity. The function that it returns ends it.
func (r *run) account(activity string) func() {
	began := r.machine.Now()
	return func() { r.spent[activity] += r.machine.Now().Sub(began).Seconds() }
}

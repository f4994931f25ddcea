package results

import (
	"time"

	"github.com/blastune/blastune/internal/tuning/sampling"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/params"
)

// Run is one tuning of one device. It may span several resumed commands.
type Run struct {
	Header
	Spaces   []Space
	Trials   []Trial
	Controls []Control
	Outcomes []Outcome
	// Sweeps and Selectors are empty unless the run tuned for all shapes.
	Sweeps    []Sweep
	Selectors []Selector
	// End is nil while the run is under way, and if it was interrupted.
	End *End
	// Limits is zero if they were not measured.
	Limits Limits
}

// Header says under what conditions a run was made.
type Header struct {
	// ID tells runs apart, also across machines.
	ID      string    `json:"id"`
	Started time.Time `json:"started"`
	// Tool names the program that measured, with its version.
	Tool    string         `json:"tool"`
	Command []string       `json:"command,omitempty"`
	Device  kernels.Device `json:"device"`
	// DeviceIndex is the number that the device had on its machine.
	DeviceIndex int     `json:"device_index"`
	Seed        uint64  `json:"seed"`
	Strategy    string  `json:"strategy,omitempty"`
	Budget      float64 `json:"budget,omitempty"`
	// ColdCache is set if each sample's operands were not in the device's caches.
	ColdCache  bool `json:"cold_cache,omitempty"`
	Queues     int  `json:"queues,omitempty"`
	OutOfOrder bool `json:"out_of_order,omitempty"`
	// Fresh is set if the run ignored profiles and other runs.
	Fresh bool `json:"fresh,omitempty"`
	// Shard is "i/n" if the run did one share of a command's problems.
	Shard string `json:"shard,omitempty"`
	// Problems lists what the run set out to tune. The Op of a kernel that is no
	// BLAS routine is that kernel's name.
	Problems []kernels.Problem `json:"problems"`
}

// Space describes the variants of one family for one problem.
type Space struct {
	Problem kernels.Problem `json:"problem"`
	Family  string          `json:"family"`
	Version int             `json:"version"`
	Params  []params.Param  `json:"params"`
	// Examined counts the combinations of values that were checked against the
	// constraints: all of a small space, a uniform sample of a large one.
	Examined   int         `json:"examined,omitempty"`
	Rejections []Rejection `json:"rejections,omitempty"`
}

// Rejection counts the examined combinations that broke a constraint and none before it.
type Rejection struct {
	Constraint string        `json:"constraint"`
	Count      int           `json:"count"`
	Example    params.Config `json:"example,omitempty"`
}

// Status says how a trial ended.
type Status string

// The ends of a trial.
const (
	// OK variants gave the right result and were timed.
	OK Status = "ok"
	// Slow variants were dropped as hopeless. Their time, if any, is rough.
	Slow Status = "slow"
	// Constraint variants were refused before they ran.
	Constraint Status = "constraint"
	// Build variants did not compile.
	Build Status = "build"
	// Wrong variants gave a wrong result.
	Wrong Status = "wrong"
	// Crash variants failed to launch, or killed their process.
	Crash Status = "crash"
	// Timeout variants did not finish compiling or running.
	Timeout Status = "timeout"
)

// Timing is a measured time. Low and High bound the median's 95% confidence interval.
type Timing struct {
	Median  float64   `json:"median"`
	Low     float64   `json:"low,omitempty"`
	High    float64   `json:"high,omitempty"`
	Samples []float64 `json:"samples,omitempty"`
}

// Trial is one variant's measurement on one queue. A variant that is timed as OK
// and fails a later check has a second trial, which overrules the first.
type Trial struct {
	Problem kernels.Problem `json:"problem"`
	Variant kernels.Variant `json:"variant"`
	Status  Status          `json:"status"`
	// Message gives the cause of a failure.
	Message string  `json:"message,omitempty"`
	Time    Timing  `json:"time,omitzero"`
	Compile float64 `json:"compile,omitempty"`
	// Elapsed is the run's wall time when the trial ended.
	Elapsed float64 `json:"elapsed"`
	Queue   int     `json:"queue"`
}

// Control is a repeated timing of a problem's control variant, which shows
// whether the device's speed drifts.
type Control struct {
	Problem kernels.Problem `json:"problem"`
	Time    float64         `json:"time"`
	// Drift is Time over the variant's first time.
	Drift   float64 `json:"drift"`
	Elapsed float64 `json:"elapsed"`
}

// Measured is a variant with its time in a final round.
type Measured struct {
	Variant kernels.Variant `json:"variant"`
	Time    Timing          `json:"time"`
}

// Gain is how many times faster one variant is than another, with the bounds of
// the 95% confidence interval.
type Gain struct {
	Ratio float64 `json:"ratio"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// Tie reports whether the interval allows for equal speeds.
func (g Gain) Tie() bool { return sampling.Side(g.Low, g.High) == 0 }

// NotSearched is the Failure of a problem whose default was timed, but never beside
// another variant. The default goes on serving it.
const NotSearched = "not searched"

// Outcome is what a problem's final round decided.
type Outcome struct {
	Problem kernels.Problem `json:"problem"`
	// Default is what runs without a profile. It is zero if that variant failed.
	Default Measured `json:"default,omitzero"`
	// Previous is what the profiles chose before the run, if not the default.
	Previous Measured `json:"previous,omitzero"`
	// Tuned is the choice from now on. It may be the default or the previous one.
	Tuned Measured `json:"tuned,omitzero"`
	// Gain compares Tuned with Default. It is zero if either is.
	Gain Gain `json:"gain,omitzero"`
	// Weight is how often a workload calls the problem, or 0 outside a workload.
	Weight float64 `json:"weight,omitempty"`
	// Failure says why there is no Tuned.
	Failure string  `json:"failure,omitempty"`
	Elapsed float64 `json:"elapsed"`
}

// Unconfirmed reports whether the search left no time for a final round. Tuned is then what
// served before, with a single time from the search, and the run stored no entry.
func (o Outcome) Unconfirmed() bool {
	t, v := o.Tuned.Time, o.Tuned.Variant.String()
	return t.Median > 0 && t.Low == 0 && len(t.Samples) == 0 && v != "" && (v == o.Default.Variant.String() || v == o.Previous.Variant.String())
}

// Retraction withdraws the [Outcome] or [Selector] that a run has recorded for a problem,
// because its variant has given a wrong result since. A [Run] holds neither of the two.
type Retraction struct {
	Problem kernels.Problem `json:"problem"`
}

// End closes a finished run.
type End struct {
	Elapsed float64 `json:"elapsed"`
	// Noise is the typical relative change between timings of a control variant.
	Noise    float64  `json:"noise,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	// Profile is the path of the profile that the run wrote.
	Profile string `json:"profile,omitempty"`
	// Mix is set if a workload's calls were timed together.
	Mix *Mix `json:"mix,omitempty"`
	// LaunchCost is the overhead of one launch, in seconds. If a call's kernels take less than the overhead
	// of its launches, its recorded time is three quarters of that overhead plus a quarter of the kernel time.
	LaunchCost float64 `json:"launch_cost,omitempty"`
	// Memory is the number of bytes of the host's memory that the run allowed itself.
	Memory int `json:"memory,omitempty"`
	// Spent divides the wall time of the run's last command between its activities.
	Spent map[string]float64 `json:"spent,omitempty"`
}

// Elapsed is the wall time that the run has taken, as far as its records show.
func (r *Run) Elapsed() float64 {
	var elapsed float64
	if r.End != nil {
		elapsed = r.End.Elapsed
	}
	for _, t := range r.Trials {
		elapsed = max(elapsed, t.Elapsed)
	}
	for _, s := range r.Sweeps {
		elapsed = max(elapsed, s.Elapsed)
	}
	for _, o := range r.Outcomes {
		elapsed = max(elapsed, o.Elapsed)
	}
	return elapsed
}

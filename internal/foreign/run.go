package foreign

import (
	"errors"

	"github.com/blastune/blastune/params"
)

// Format names the kind of file that a [Run] came from.
type Format string

// The formats that [Read] recognises.
const (
	KernelTuner Format = "Kernel Tuner cache"
	T4          Format = "T4 results"
	CLBlast     Format = "CLBlast tuner output"
)

// Limits on one file.
const (
	MaxBytes  = 1 << 30 // after decompression
	MaxTrials = 1 << 21
	MaxParams = 128
)

// ErrUnknownFormat marks a file that is in none of the formats, as opposed to a
// damaged file in one of them.
var ErrUnknownFormat = errors.New("not a Kernel Tuner cache, T4 results or CLBlast tuner output")

// Run is one kernel tuned for one problem on one device. What a file does not
// say is left empty.
type Run struct {
	Format      Format
	Device      string
	Kernel      string
	ProblemSize []int
	// Precision is CLBlast's code: 16, 32, 64, 3232 or 6464.
	Precision string
	// Params holds the values that occur in Trials. A parameter whose values are
	// not all integers has the values 0, 1, ... and their text in Labels.
	Params []params.Param
	Trials []Trial
	// Unfinished marks the cache of a Kernel Tuner run that had not ended.
	Unfinished bool
}

// Trial is one configuration and what became of it. All times are in seconds.
type Trial struct {
	Config params.Config
	// Seconds is positive, or zero if the trial failed.
	Seconds        float64
	Samples        []float64
	CompileSeconds float64
	// Failure is the cause in the other tool's words, or empty.
	Failure string
}

const millisecond = 1e-3

// settle converts t's times from unit to seconds, and makes a time that cannot
// be a measurement a failure.
func (t *Trial) settle(unit float64) {
	// Old versions of Kernel Tuner record a failure as this time.
	const failedTime = 1e20
	if t.Failure == "" && (t.Seconds*unit <= 0 || t.Seconds >= failedTime) {
		t.Failure = "no valid time"
	}
	if t.Failure != "" {
		t.Seconds = 0
	}
	t.Seconds *= unit
	t.CompileSeconds *= unit
	for i := range t.Samples {
		t.Samples[i] *= unit
	}
}

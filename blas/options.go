package blas

import (
	"fmt"
	"slices"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/profiles"
)

// Option changes how a handle opens or how a call runs. One that is given where
// it has no meaning is an error. The zero Option does nothing.
type Option struct {
	name     string
	open     func(*settings)
	math     kernels.Math
	limit    int
	event    *cl.Event
	choice   *Choice
	epilogue *epilogue
	// A short wait list lies in the option itself, so that it stays off the heap.
	few  [3]*cl.Event
	more []*cl.Event
}

const (
	optionMath     = "WithMath"
	optionScratch  = "WithScratchLimit"
	optionWait     = "WaitFor"
	optionStarted  = "Started"
	optionDone     = "Done"
	optionServed   = "ServedBy"
	optionEpilogue = "WithEpilogue"
)

// WithProfile makes Open search the source before all other profiles; see
// [profiles.Path], [profiles.FS] and [profiles.Reader]. A file in it that cannot
// be read is an error. It may be given several times.
func WithProfile(source profiles.Source) Option {
	return Option{name: "WithProfile", open: func(s *settings) { s.sources = append(s.sources, source) }}
}

// WithoutProfiles makes Open ignore every profile but those of [WithProfile].
// Without any of those, defaults serve all calls.
func WithoutProfiles() Option {
	return Option{name: "WithoutProfiles", open: func(s *settings) { s.onlyGiven = true }}
}

// WithCacheDir tells Open where to keep program binaries, in place of the user's
// cache folder. If dir is empty, none are kept.
func WithCacheDir(dir string) Option {
	return Option{name: "WithCacheDir", open: func(s *settings) { s.cacheDir = dir }}
}

// WithQueueProperties gives the properties of the queue that [Open] makes.
func WithQueueProperties(properties cl.QueueProperties) Option {
	return Option{name: "WithQueueProperties", open: func(s *settings) { s.properties = properties }}
}

// WithTrace makes the handle count its calls in a file for "tune run --workload",
// in place of the one that BLASTUNE_TRACE names. Counts add up over handles and
// runs; they are written within a second, and at Close. An empty path turns that off.
func WithTrace(path string) Option {
	return Option{name: "WithTrace", open: func(s *settings) { s.trace, s.traceNamed = path, true }}
}

// WithBackgroundCompile lets a call go on while its program compiles, if another variant
// that can serve it is ready; in package gonumblas, the host serves meanwhile. Which variant
// runs then depends on timing, so results may differ in rounding from run to run.
func WithBackgroundCompile() Option {
	return Option{name: "WithBackgroundCompile", open: func(s *settings) { s.background = true }}
}

// WithScratchLimit bounds scratch memory, in bytes. Given to Open, it bounds what
// the handle holds, in place of 256 MiB. Given to a call, it also bounds what that
// call uses. A call whose best plan needs more takes one that needs less, or none.
func WithScratchLimit(bytes int) Option { return Option{name: optionScratch, limit: bytes} }

// WithMath sets the math mode of a handle or of one call. Only the routines of level 3
// in float32 have another mode than [kernels.Strict]; see [kernels.Math.AppliesTo]. Other
// calls ignore it.
func WithMath(mode kernels.Math) Option { return Option{name: optionMath, math: mode} }

// WaitFor makes a call start after the events. Nil and empty ones are skipped.
func WaitFor(events ...*cl.Event) Option {
	o := Option{name: optionWait}
	if n := copy(o.few[:], events); n < len(events) {
		o.more = append(make([]*cl.Event, 0, len(events)-n), events[n:]...)
	}
	return o
}

// Done stores in event the event that ends with a call's work. The caller releases it.
func Done(event *cl.Event) Option { return Option{name: optionDone, event: event} }

// Started stores in event the event of a call's first command. On a queue with
// profiling, the call runs from its start to the end of the event of [Done].
func Started(event *cl.Event) Option { return Option{name: optionStarted, event: event} }

// ServedBy stores in choice which variant and profile entry served a call.
func ServedBy(choice *Choice) Option { return Option{name: optionServed, choice: choice} }

// settings is what the options of Open amount to.
type settings struct {
	tuning
	sources    []profiles.Source
	onlyGiven  bool
	cacheDir   string
	properties cl.QueueProperties
	trace      string
	traceNamed bool
	background bool
}

// tuning is what both a handle and a call can set.
type tuning struct {
	math    kernels.Math
	scratch int
}

func (s *settings) apply(options []Option) error {
	for i := range options {
		if o := &options[i]; o.open != nil {
			o.open(s)
		} else if err := s.set(o, "a call"); err != nil {
			return err
		}
	}
	return nil
}

// set applies an option that handles and calls share. Any other belongs to owner.
func (t *tuning) set(o *Option, owner string) error {
	switch o.name {
	case "":
	case optionMath:
		if !o.math.AppliesTo(kernels.Gemm, kernels.F32) {
			return fmt.Errorf("%w: %s: unknown mode %q; use kernels.Strict, kernels.SplitTF32 or kernels.SplitF16", ErrArgument, o.name, o.math)
		}
		t.math = o.math
	case optionScratch:
		if o.limit < 0 {
			return fmt.Errorf("%w: %s: %d bytes is negative", ErrArgument, o.name, o.limit)
		}
		t.scratch = o.limit
	default:
		return fmt.Errorf("%w: %s is an option of %s", ErrArgument, o.name, owner)
	}
	return nil
}

// callOptions is what the options of a call amount to.
type callOptions struct {
	tuning
	engine.Sync
	choice   *Choice
	epilogue *epilogue
}

// read applies a call's options to the handle's. It leaves the wait list to waitList.
func (s *session) read(options []Option) (callOptions, error) {
	c := callOptions{tuning: s.tuning}
	for i := range options {
		switch o := &options[i]; o.name {
		case optionWait:
		case optionStarted:
			c.First = o.event
		case optionDone:
			c.Done = o.event
		case optionServed:
			c.choice = o.choice
		case optionEpilogue:
			c.epilogue = o.epilogue
		default:
			if err := c.set(o, "Open"); err != nil {
				return c, err
			}
		}
	}
	return c, nil
}

// waitList gathers the events of WaitFor. The caller holds s.mu for as long as it uses them.
func (s *session) waitList(options []Option) []*cl.Event {
	s.waits = s.waits[:0]
	for i := range options {
		if o := &options[i]; o.name == optionWait {
			s.waits = append(append(s.waits, o.few[:]...), o.more...)
		}
	}
	return slices.DeleteFunc(s.waits, func(e *cl.Event) bool { return e == nil })
}

// readEvents is read for work that is no routine, and so has only events. The caller holds s.mu.
func (s *session) readEvents(options []Option) (engine.Sync, error) {
	for i := range options {
		if name := options[i].name; name == optionMath || name == optionScratch || name == optionServed || name == optionEpilogue {
			return engine.Sync{}, fmt.Errorf("%w: %s is an option of routines", ErrArgument, name)
		}
	}
	o, err := s.read(options)
	o.Wait = s.waitList(options)
	return o.Sync, err
}

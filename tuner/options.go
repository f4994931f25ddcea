package tuner

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/params"
	"github.com/blastune/blastune/search"
	"github.com/blastune/blastune/spec"
)

// DefaultBudget is the budget of a run that names none.
const DefaultBudget = 3 * time.Minute

const maxQueues = 64

// Options configure a run. The zero value is ready to use.
type Options struct {
	// Budget is the wall time for all devices together; 0 stands for [DefaultBudget].
	// Confirming the winners can overrun it by a tenth, or by 10 s if that is more. A budget
	// under a minute stretches to 70 s if no problem can be tuned sooner.
	Budget time.Duration
	// WholeBudget keeps searching after improvements have ceased.
	WholeBudget bool
	// Strategy is one of [search.Names], or empty for the default.
	Strategy string
	// NewStrategy, if set, makes the caller's own strategies, and Strategy is then only the
	// name that the journal records. It is called for each space that is searched: that of one
	// kernel family at one shape. A strategy is also told of variants that it did not propose.
	NewStrategy func(params.Space, search.Options) (search.Strategy, error)
	Seed        uint64
	// Fresh ignores journals and all profiles. Its winners replace the profile's
	// entries without being compared with them.
	Fresh bool
	// ColdCache times every launch on operands that are not in the device's caches.
	ColdCache bool
	// AutoCache sets ColdCache for a target whose workload's operands outgrow the caches.
	AutoCache bool
	// Queues is the number of queues on which each variant is timed; 0 stands for 1.
	Queues     int
	OutOfOrder bool
	Shard      Shard
	// Timeout is how long one launch may take; 0 derives it from the problem.
	Timeout time.Duration
	// Worker is the path of a tune binary of the same version, for a program that
	// does not call [WorkerMain].
	Worker string
	// Home is the folder of the profiles, journals and program binaries, laid out as
	// BLASTUNE_HOME is. If it is empty, that variable or the user's folders say where they are.
	Home string
	// Command is recorded in the journal as what started the run.
	Command []string
	// Progress, if set, is called after each step, by one goroutine at a time. The
	// run waits for it.
	Progress func(Progress)
}

// Validate reports an option that no run could use.
func (o Options) Validate() error {
	switch {
	case o.Budget < 0 || o.Timeout < 0:
		return fmt.Errorf("the time %s is negative: give one such as 60s or 5m", min(o.Budget, o.Timeout))
	case o.Queues < 0 || o.Queues > maxQueues:
		return fmt.Errorf("cannot time on %d queues: use 1 to %d", o.Queues, maxQueues)
	case o.Shard != Shard{} && !o.Shard.valid():
		return malformedShard(o.Shard.String())
	case o.NewStrategy != nil:
		return nil
	}
	_, err := search.New(o.Strategy, params.Space{}, search.Options{})
	return err
}

// Target is a device with what to tune on it.
type Target struct {
	// Device is the device's number in "tune devices".
	Device int
	// Problems is nil for the standard set of the device's class, unless there are Kernels.
	Problems []kernels.Problem
	// AllShapes also tunes for all other shapes of the problems' routines, precisions and
	// forms, by a selector for each. The standard set always does, and a workload never.
	AllShapes bool
	// Kernels are the user's own.
	Kernels []*spec.Kernel
	// Calls, if set, makes the problems a workload: it says how often each is called, 0 times or more.
	// The budget then follows the time that they take. Near shapes are tuned as one, and
	// negligible ones are left out.
	Calls map[kernels.Problem]float64
}

// Shard is one of Count shares of a run's problems. The zero Shard is all of them.
type Shard struct {
	// Index runs from 1 to Count. 0 is the same share as Count, so that job
	// numbers may start at either.
	Index, Count int
}

// ParseShard reads "i/n". An empty text gives the zero Shard.
func ParseShard(text string) (Shard, error) {
	if text == "" {
		return Shard{}, nil
	}
	left, right, _ := strings.Cut(text, "/")
	index, errIndex := strconv.Atoi(strings.TrimSpace(left))
	count, errCount := strconv.Atoi(strings.TrimSpace(right))
	if s := (Shard{index, count}); errIndex == nil && errCount == nil && s.valid() {
		return s, nil
	}
	return Shard{}, malformedShard(text)
}

// String gives what [ParseShard] reads.
func (s Shard) String() string {
	if s == (Shard{}) {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Count)
}

func (s Shard) valid() bool { return s.Count > 0 && s.Index >= 0 && s.Index <= s.Count }

// holds reports whether the problem at a position, from 0, is in the share.
func (s Shard) holds(position int) bool {
	return s.Count == 0 || (position+1)%s.Count == s.Index%s.Count
}

func malformedShard(text string) error {
	return fmt.Errorf("malformed shard %q: write i/n with i from 1 to n, such as 2/4", text)
}

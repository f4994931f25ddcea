package oracle

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// ErrWrong marks a wrong result, or a write where none belongs.
var ErrWrong = errors.New("wrong result")

// Call is a case's arguments in host memory.
type Call struct {
	kernels.Problem
	// Operands follows the order of Problem.Operands.
	Operands []Operand
	Scalars  Scalars
}

// Executor makes a call, and leaves in each operand's Data what its buffer then
// holds. An error that wraps [plan.ErrUnsuited] declines the case.
type Executor func(*Call) error

// Report tells of cases that passed.
type Report struct {
	Cases int
	// RelativeError is the largest error that was seen, as a fraction of the
	// magnitude of the terms that were summed.
	RelativeError float64
}

// Add joins another report to r.
func (r *Report) Add(other Report) {
	r.Cases, r.RelativeError = r.Cases+other.Cases, max(r.RelativeError, other.RelativeError)
}

// Check runs cases until one fails. The error wraps [ErrWrong] or the executor's.
// Cases that the executor declines are passed over, and not counted.
func Check(run Executor, cases ...Case) (Report, error) {
	var report Report
	for _, c := range cases {
		one, err := check(run, c)
		if err != nil && !errors.Is(err, plan.ErrUnsuited) {
			return report, err
		}
		report.Add(one)
	}
	return report, nil
}

func check(run Executor, c Case) (Report, error) {
	if err := c.known(); err != nil {
		return Report{}, err
	}
	call := Call{Problem: c.Problem, Operands: place(c), Scalars: c.scalars()}
	inputs := make([][]byte, len(call.Operands))
	for i := range call.Operands {
		o := &call.Operands[i]
		o.Data = make([]byte, o.length*o.Size)
		o.fill(func(batch int) matrix { return c.initial(i, batch) })
		if o.Access == kernels.Read {
			inputs[i] = bytes.Clone(o.Data)
		}
	}
	if err := run(&call); err != nil {
		return Report{}, fmt.Errorf("%s: %w", c, err)
	}
	for i, o := range call.Operands {
		if o.Access == kernels.Read && !bytes.Equal(o.Data, inputs[i]) {
			return c.report(changedInput(o))
		}
	}
	return c.report(judge(c, call.Operands))
}

func changedInput(o Operand) verdict {
	return verdict{fault: fmt.Errorf("a stray write to the buffer of the input %s", o.Name)}
}

// known reports why the oracle cannot judge a case.
func (c Case) known() error {
	if _, ok := routines[c.Op]; !ok {
		return fmt.Errorf("no oracle for the routine %q: register one in internal/tuning/oracle", c.Op)
	}
	return c.Validate()
}

func (c Case) report(v verdict) (Report, error) {
	if v.fault != nil {
		return Report{}, fmt.Errorf("%w: %w (%s)", ErrWrong, v.fault, c)
	}
	return Report{Cases: 1, RelativeError: v.worst}, nil
}

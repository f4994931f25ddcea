// Package listing generates the launches and the source of a variant, without a driver.
package listing

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/internal/text/table"
	"github.com/blastune/blastune/kernels"
)

// Listing is what a variant runs for operands that are aligned and have no gaps.
type Listing struct {
	Device  kernels.Identity `json:"device"`
	Problem kernels.Problem  `json:"problem"`
	Variant kernels.Variant  `json:"variant"`
	// LeftOut says why the tuner would not try the variant at this shape, though it can run.
	LeftOut string `json:"left_out,omitempty"`
	// Scratch is in bytes.
	Scratch int      `json:"scratch"`
	Steps   []Step   `json:"steps"`
	Sources []string `json:"sources"`
}

// Step is a launch, or a call of another routine.
type Step struct {
	Kernel string `json:"kernel,omitempty"`
	// Program indexes the listing's sources.
	Program int   `json:"program"`
	Global  []int `json:"global,omitempty"`
	// Local is nil if the driver chooses.
	Local []int           `json:"local,omitempty"`
	Calls kernels.Problem `json:"calls,omitzero"`
}

// Plan plans a routine's variant. The arguments may come from an untrusted file.
func Plan(d kernels.Device, p kernels.Problem, v kernels.Variant) (plan.Plan, error) {
	if err := p.Validate(); err != nil {
		return plan.Plan{}, err
	}
	const narrowestVector = 4
	if d.ComputeUnits < 1 || d.MaxWorkGroup < 1 || d.VectorSize < narrowestVector {
		return plan.Plan{}, errors.New("the device's limits are not recorded")
	}
	if err := d.Supports(p); err != nil {
		return plan.Plan{}, err
	}
	return registry.Plan(d, plan.Dense(p), v)
}

// New generates a routine's variant. It needs no driver.
func New(d kernels.Device, p kernels.Problem, v kernels.Variant) (Listing, error) {
	l := Listing{Device: d.Identity, Problem: p, Variant: v, Sources: []string{}}
	planned, err := Plan(d, p, v)
	if err != nil {
		return l, err
	}
	l.Scratch = planned.Scratch
	var programs []plan.Source
	for _, step := range planned.Steps {
		switch s := step.(type) {
		case plan.SubCall:
			l.Steps = append(l.Steps, Step{Calls: s.Problem})
		case plan.Launch:
			if !slices.Contains(programs, s.Source) {
				text, err := s.Source.Text()
				if err != nil {
					return l, err
				}
				programs, l.Sources = append(programs, s.Source), append(l.Sources, text)
			}
			l.Steps = append(l.Steps, launchStep(s, slices.Index(programs, s.Source)))
		}
	}
	return l, nil
}

func launchStep(l plan.Launch, program int) Step {
	s := Step{Kernel: l.Kernel, Program: program}
	for i := range l.Groups {
		if i == 0 || l.Groups[i] > 0 || l.Local[i] > 0 {
			local := max(l.Local[i], 1)
			s.Global, s.Local = append(s.Global, max(l.Groups[i], 1)*local), append(s.Local, local)
		}
	}
	return s
}

// WritePlan prints what runs, in order.
func (l Listing) WritePlan(w io.Writer) error {
	rows := [][]string{{"problem", l.Problem.String()}, {"device", l.Device.Name}, {"variant", l.Variant.String()}}
	if l.LeftOut != "" {
		rows = append(rows, []string{"left out", l.LeftOut})
	}
	rows = append(rows, []string{"scratch", strconv.Itoa(l.Scratch) + " bytes"})
	for i, s := range l.Steps {
		what := fmt.Sprintf("kernel %s of program %d, global size %s, local size %s", s.Kernel, s.Program+1, sizes(s.Global), sizes(s.Local))
		if s.Kernel == "" {
			what = "call " + s.Calls.String()
		}
		rows = append(rows, []string{fmt.Sprint("step ", i+1), what})
	}
	return table.Write(w, rows)
}

// Text gives the plan as a comment, and then the programs.
func (l Listing) Text() string {
	var steps, text strings.Builder
	_ = l.WritePlan(&steps) // a Builder takes all
	for line := range strings.Lines(steps.String()) {
		text.WriteString("// " + line)
	}
	for i, source := range l.Sources {
		fmt.Fprintf(&text, "\n// Program %d\n%s\n", i+1, strings.TrimSpace(source))
	}
	return text.String()
}

func sizes(list []int) string {
	if len(list) == 0 {
		return "any"
	}
	return kernels.ShapeOf(list...).String()
}

package summary

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/blastune/blastune/internal/runtime/nearness"
	"github.com/blastune/blastune/internal/text/table"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/results"
	"github.com/blastune/blastune/tuner"
)

// Device sums up one device's run.
type Device struct {
	Index    int              `json:"index"`
	Identity kernels.Identity `json:"device"`
	Finished bool             `json:"finished"`
	Seconds  float64          `json:"seconds"`
	Trials   int              `json:"trials"`
	// Sampled counts the further timings at the shapes to which selectors were fitted.
	Sampled int `json:"sampled,omitempty"`
	// Failures counts the trials that failed, by cause.
	Failures  map[results.Status]int `json:"failures"`
	Outcomes  []results.Outcome      `json:"outcomes"`
	Selectors []results.Selector     `json:"selectors,omitempty"`
	// Spent divides the wall time between activities, and Memory is the run's limit in bytes.
	Spent    map[string]float64 `json:"spent,omitempty"`
	Memory   int                `json:"memory,omitempty"`
	Workload Workload           `json:"workload,omitzero"`
	Warnings []string           `json:"warnings,omitempty"`
	Journal  string             `json:"journal"`
	Profile  string             `json:"profile,omitempty"`
}

// Workload holds the time of all of a workload's calls.
type Workload struct {
	Default float64      `json:"default_seconds"`
	Tuned   float64      `json:"tuned_seconds"`
	Gain    results.Gain `json:"gain"`
}

// Of sums up the runs. Outcomes follow the order of their problems.
func Of(runs []tuner.Result) []Device {
	devices := make([]Device, len(runs))
	for i, r := range runs {
		d := Device{
			Index: r.DeviceIndex, Identity: r.Device.Identity, Finished: r.End != nil, Seconds: r.Elapsed(), Trials: len(r.Trials),
			Failures: map[results.Status]int{}, Outcomes: append([]results.Outcome{}, r.Outcomes...), Journal: r.Journal,
		}
		for _, t := range r.Trials {
			if t.Status != results.OK && t.Status != results.Slow {
				d.Failures[t.Status]++
			}
		}
		for _, sweep := range r.Sweeps {
			d.Sampled += sweep.Count
		}
		position := map[kernels.Problem]int{}
		for i, p := range slices.Backward(r.Problems) {
			position[p], position[nearness.Class(p)] = i, i
		}
		slices.SortStableFunc(d.Outcomes, func(a, b results.Outcome) int { return position[a.Problem] - position[b.Problem] })
		d.Selectors = slices.SortedStableFunc(slices.Values(r.Selectors), func(a, b results.Selector) int { return position[a.Problem] - position[b.Problem] })
		for i := range d.Selectors {
			d.Selectors[i].Portfolio, d.Selectors[i].Picks = nil, nil // The journal has them.
		}
		if d.Workload.Default, d.Workload.Tuned, d.Workload.Gain = r.Workload(); d.Finished {
			d.Warnings, d.Profile, d.Spent, d.Memory = r.End.Warnings, r.End.Profile, r.End.Spent, r.End.Memory
		}
		devices[i] = d
	}
	return devices
}

// Write prints a table for each device to out, and its warnings to log.
func Write(out, log io.Writer, devices []Device) error {
	for i, d := range devices {
		if i > 0 {
			fmt.Fprintln(out)
		}
		fmt.Fprintf(out, "device %d: %s\n", d.Index, table.Plain(d.Identity.Name))
		if err := table.Write(out, d.rows()); err != nil {
			return err
		}
		if len(d.Selectors) > 0 {
			fmt.Fprintln(out)
			if err := table.Write(out, d.selectorRows()); err != nil {
				return err
			}
		}
		if w := d.Workload; w.Tuned > 0 {
			verdict := gain(w.Gain)
			if w.Gain.Low < w.Gain.High && w.Gain.Tie() {
				verdict += ", a tie"
			}
			fmt.Fprintf(out, "whole workload: %s by default, %s tuned, gain %s\n", table.Seconds(w.Default), table.Seconds(w.Tuned), verdict)
		}
		fmt.Fprintf(out, "%d trials in %s%s%s\njournal: %s\n", d.Trials+d.Sampled, table.Seconds(d.Seconds), d.memory(), d.failures(), table.Plain(d.Journal))
		if d.Profile != "" {
			fmt.Fprintf(out, "profile: %s\n", table.Plain(d.Profile))
		}
		for _, warning := range d.Warnings {
			fmt.Fprintf(log, "warning: %s\n", table.Plain(warning))
		}
	}
	return nil
}

func (d Device) rows() [][]string {
	if len(d.Outcomes) == 0 {
		return nil
	}
	rows := [][]string{{"routine", "shape", "default", "tuned", "gain", "speed", "choice"}}
	for _, o := range d.Outcomes {
		p := o.Problem
		routine := strings.TrimSpace(fmt.Sprint(p.Op, " ", p.Precision))
		chosen := choice(o)
		if o.Unconfirmed() {
			o.Tuned.Time, o.Gain = results.Timing{}, results.Gain{} // single timings from the search prove nothing
		}
		rows = append(rows, []string{
			routine, strings.TrimSpace(strings.TrimPrefix(p.String(), routine)),
			table.Seconds(o.Default.Time.Median), table.Seconds(o.Tuned.Time.Median), gain(o.Gain), table.Speed(p, o.Tuned.Time.Median), chosen,
		})
	}
	return rows
}

func (d Device) selectorRows() [][]string {
	rows := [][]string{{"other shapes of", "gain", "programs", "choice"}}
	for _, s := range d.Selectors {
		row := []string{s.Problem.String(), "-", "-", s.Remark}
		if s.Gain > 0 {
			row[1], row[2] = fmt.Sprintf("%.2f×", s.Gain), strconv.Itoa(s.Programs)
		}
		// A selector's gain has no interval, so one of under 1% counts as none.
		const leastGain = 1.01
		switch {
		case s.Remark != "":
		case s.Variants == 1 && s.Gain < leastGain:
			row[3] = fmt.Sprintf("no gain: one variant, checked at %d shapes", s.Shapes)
		default:
			row[3] = fmt.Sprintf("new: a selector, checked at %d shapes", s.Shapes)
		}
		rows = append(rows, row)
	}
	return rows
}

func (d Device) memory() string {
	if d.Memory == 0 {
		return ""
	}
	return fmt.Sprintf(", with a memory limit of %.1f GiB", float64(d.Memory)/(1<<30))
}

func gain(g results.Gain) string {
	switch {
	case g.Ratio == 0:
		return "-"
	case g.Low == g.High:
		return fmt.Sprintf("%.2f×", g.Ratio)
	}
	return fmt.Sprintf("%.2f× (%.2f–%.2f)", g.Ratio, g.Low, g.High)
}

func choice(o results.Outcome) string {
	switch tuned := o.Tuned.Variant.String(); {
	case o.Failure == results.NotSearched:
		return o.Failure
	case o.Failure != "":
		cause, _, _ := strings.Cut(o.Failure, ";")
		return "none: " + cause
	case o.Unconfirmed():
		return "no final round"
	case tuned == o.Default.Variant.String():
		return "the default"
	case tuned == o.Previous.Variant.String():
		return "as before"
	}
	return "new: " + o.Tuned.Variant.Family
}

func (d Device) failures() string {
	var counts []string
	for _, status := range []results.Status{results.Constraint, results.Build, results.Wrong, results.Crash, results.Timeout} {
		if n := d.Failures[status]; n > 0 {
			counts = append(counts, fmt.Sprint(status, " ", n))
		}
	}
	if len(counts) == 0 {
		return ""
	}
	return "; rejected: " + strings.Join(counts, ", ")
}

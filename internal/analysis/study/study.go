package study

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/blastune/blastune/internal/formats/benchmark"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/profiles"
	"github.com/blastune/blastune/results"
)

// Device holds all that is known of one device identity.
type Device struct {
	kernels.Device
	// Label is the name, with more of the identity if another device has that name.
	Label string
	// Runs and Benches are in order of time.
	Runs     []*results.Run
	Benches  []*benchmark.Run
	Profiles []*profiles.Profile
	Limits   benchmark.Limits
	Cases    []*Case
	// Selectors holds the latest for each routine, precision and form.
	Selectors []Selector
	// Sampled counts the timings at the shapes to which selectors were fitted.
	Sampled int
	// Hidden lists the problems that the filter left out.
	Hidden []kernels.Problem

	cases map[caseKey]*Case
}

// caseKey keeps other tools' runs apart, since nothing says that they are alike.
type caseKey struct {
	problem kernels.Problem
	foreign *results.Run
}

type deviceList struct {
	devices []*Device
	index   map[kernels.Identity]*Device
}

// Devices arranges the inputs by device and problem. A problem's result comes from the
// latest of the runs that got furthest with it. Only the problems that hold every word of filter,
// in their name or their device's, are kept.
func (in *Inputs) Devices(filter string) []*Device {
	return slices.DeleteFunc(in.AllDevices(filter), func(d *Device) bool { return filter != "" && len(d.Cases)+len(d.Selectors) == 0 })
}

// AllDevices is [Inputs.Devices], with the devices that have no such problem too.
func (in *Inputs) AllDevices(filter string) []*Device {
	g := deviceList{index: map[kernels.Identity]*Device{}}
	seen := map[string]bool{}
	for _, run := range slices.SortedStableFunc(slices.Values(in.Runs), func(a, b *results.Run) int { return a.Started.Compare(b.Started) }) {
		if key := fmt.Sprint(run.ID, len(run.Trials), run.Device.Identity); run.ID == "" || !seen[key] {
			seen[key] = true
			device := run.Device
			if device.Name == "" && in.files[run] != "" {
				device.Name = "device of " + in.files[run]
			}
			g.device(device).addRun(run)
		}
	}
	for _, b := range slices.SortedStableFunc(slices.Values(in.Benches), func(a, b *benchmark.Run) int { return a.Started.Compare(b.Started) }) {
		g.device(b.Device).addBench(b)
	}
	for _, p := range in.Profiles {
		g.device(kernels.Device{Identity: p.Device}).addProfile(p)
	}
	g.label()
	for _, d := range g.devices {
		d.finish(filter)
	}
	return g.devices
}

func (g *deviceList) device(described kernels.Device) *Device {
	d := g.index[described.Identity]
	if d == nil {
		d = &Device{Device: described, cases: map[caseKey]*Case{}}
		g.index[described.Identity], g.devices = d, append(g.devices, d)
	}
	return d
}

func (g *deviceList) label() {
	names, labels := map[string]int{}, map[string]int{}
	for _, d := range g.devices {
		names[d.Name]++
	}
	for _, d := range g.devices {
		d.Label = cmp.Or(d.Name, "unnamed device")
		if names[d.Name] > 1 && d.Driver != "" {
			d.Label = fmt.Sprintf("%s (driver %s)", d.Label, d.Driver)
		}
		if labels[d.Label]++; labels[d.Label] > 1 {
			d.Label = fmt.Sprintf("%s #%d", d.Label, labels[d.Label])
		}
	}
}

func (d *Device) caseOf(key caseKey) *Case {
	c := d.cases[key]
	if c == nil {
		c = &Case{Device: d, Problem: key.problem}
		d.cases[key], d.Cases = c, append(d.Cases, c)
	}
	return c
}

// Foreign reports whether another tuner made the run.
func Foreign(run *results.Run) bool { return !strings.HasPrefix(run.Tool, "blastune") }

// Elapsed is a run's wall time, or 0 if it is not known. Another tuner's is the sum of
// its trials' parts, which means little without the compiles.
func Elapsed(run *results.Run) float64 {
	if Foreign(run) && !slices.ContainsFunc(run.Trials, func(t results.Trial) bool { return t.Compile > 0 }) {
		return 0
	}
	return run.Elapsed()
}

func (d *Device) addRun(run *results.Run) {
	d.Runs = append(d.Runs, run)
	d.addLimits(benchmark.Limits(run.Limits))
	parts, hasWallTime := map[kernels.Problem]*Search{}, Elapsed(run) > 0
	part := func(p kernels.Problem) *Search {
		if parts[p] == nil {
			key := caseKey{problem: p}
			if Foreign(run) {
				key.foreign = run
			}
			parts[p] = &Search{Run: run, hasWallTime: hasWallTime}
			c := d.caseOf(key)
			c.Searches = append(c.Searches, parts[p])
		}
		return parts[p]
	}
	for _, p := range run.Problems {
		part(p)
	}
	for i := range run.Spaces {
		s := part(run.Spaces[i].Problem)
		s.Spaces = append(s.Spaces, &run.Spaces[i])
	}
	for i := range run.Trials {
		s := part(run.Trials[i].Problem)
		s.Trials = append(s.Trials, &run.Trials[i])
	}
	for _, s := range run.Selectors {
		d.addSelector(Selector{Selector: s, Cold: run.ColdCache, sweeps: run.Sweeps})
	}
	for i := range run.Outcomes {
		part(run.Outcomes[i].Problem).Outcome = &run.Outcomes[i]
	}
}

// addLimits keeps the most that was ever reached, since noise only lowers a measured limit.
func (d *Device) addLimits(more benchmark.Limits) {
	l := &d.Limits
	l.Bandwidth, l.F32, l.F64 = max(l.Bandwidth, more.Bandwidth), max(l.F32, more.F32), max(l.F64, more.F64)
	l.TensorCores = l.TensorCores || more.TensorCores
}

func (d *Device) addBench(b *benchmark.Run) {
	d.Benches = append(d.Benches, b)
	d.addLimits(b.Limits)
	ours := map[kernels.Problem]benchmark.Result{}
	for _, r := range b.Results {
		c := d.caseOf(caseKey{problem: r.Problem})
		if r.Impl == benchmark.Blastune {
			ours[r.Problem], c.Benched, c.benchedCold = r, r, b.ColdCache
			continue
		}
		c.Peers = slices.DeleteFunc(c.Peers, func(p Peer) bool { return p.Impl == r.Impl })
		if len(c.Peers) < mostPeers {
			c.Peers = append(c.Peers, Peer{Result: r, Ours: ours[r.Problem], Cold: b.ColdCache})
		}
	}
}

func (d *Device) addProfile(p *profiles.Profile) {
	d.Profiles = append(d.Profiles, p)
	for _, s := range p.Selectors {
		d.addSelector(Selector{Selector: results.Selector{Problem: s.Problem, Gain: s.Gain, Shapes: s.Shapes, Programs: s.Programs}, Cold: s.Cache == profiles.Cold})
	}
	for _, e := range p.Entries {
		d.caseOf(caseKey{problem: e.Problem}).entry = &e
	}
}

func (d *Device) finish(filter string) {
	slices.SortStableFunc(d.Cases, func(a, b *Case) int { return Order(a.Problem, b.Problem) })
	names := map[string]int{}
	for _, c := range d.Cases {
		c.Name = cmp.Or(c.Problem.String(), "unnamed kernel")
		if names[c.Name]++; names[c.Name] > 1 {
			c.Name = fmt.Sprintf("%s #%d", c.Name, names[c.Name])
		}
	}
	want := strings.Fields(strings.ToLower(strings.NewReplacer(":", " ", "=", " ").Replace(filter)))
	hides := func(name string) bool {
		have := strings.Fields(strings.ToLower(name + " " + d.Label))
		return slices.ContainsFunc(want, func(word string) bool { return !slices.Contains(have, word) })
	}
	d.Selectors = slices.DeleteFunc(d.Selectors, func(s Selector) bool { return hides(s.Problem.String()) })
	for _, r := range d.Runs {
		for _, s := range r.Sweeps {
			if !hides(s.Problem.String()) {
				d.Sampled += max(s.Count, 0)
			}
		}
	}
	slices.SortStableFunc(d.Selectors, func(a, b Selector) int { return Order(a.Problem, b.Problem) })
	d.Cases = slices.DeleteFunc(d.Cases, func(c *Case) bool {
		hidden := hides(c.Name)
		if hidden {
			d.Hidden = append(d.Hidden, c.Problem)
		}
		return hidden
	})
	for _, c := range d.Cases {
		c.chooseResult()
		d.raiseLimit(c)
	}
	if filter != "" {
		d.dropUnrelated()
	}
}

// raiseLimit corrects an arithmetic limit that a winner has passed. The test kernel then
// ran while the device was busy or its clock was low.
func (d *Device) raiseLimit(c *Case) {
	limit := map[kernels.Precision]*float64{kernels.F32: &d.Limits.F32, kernels.F64: &d.Limits.F64}[c.Problem.Precision]
	if limit != nil && *limit > 0 && c.Basis == FinalRound && c.Costed() && c.Problem.Math == kernels.Strict {
		*limit = max(*limit, c.Problem.Flops()/c.Tuned.Time.Median)
	}
}

// dropUnrelated drops the runs and benchmarks that hold none of the device's cases and selectors.
func (d *Device) dropUnrelated() {
	runs, problems := map[*results.Run]bool{}, map[kernels.Problem]bool{}
	for _, c := range d.Cases {
		problems[c.Problem] = true
		for _, s := range c.Searches {
			runs[s.Run] = true
		}
	}
	for _, s := range d.Selectors {
		problems[s.Problem] = true
	}
	d.Runs = slices.DeleteFunc(d.Runs, func(r *results.Run) bool {
		return !runs[r] && !slices.ContainsFunc(r.Selectors, func(s results.Selector) bool { return problems[s.Problem] })
	})
	d.Benches = slices.DeleteFunc(d.Benches, func(b *benchmark.Run) bool {
		return !slices.ContainsFunc(b.Results, func(r benchmark.Result) bool { return problems[r.Problem] })
	})
}

// Order sorts problems: the highest level first, then by routine, precision and size.
func Order(a, b kernels.Problem) int {
	if c := cmp.Or(cmp.Compare(b.Op.Level(), a.Op.Level()), cmp.Compare(a.Op, b.Op), cmp.Compare(a.Precision, b.Precision)); c != 0 {
		return c
	}
	return cmp.Or(cmp.Compare(a.Flops(), b.Flops()), slices.Compare(a.Shape.Sizes(), b.Shape.Sizes()), cmp.Compare(a.String(), b.String()))
}

package kernel

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/blastune/blastune/internal/analysis/listing"
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/internal/tuning/custom"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/measure"
	"github.com/blastune/blastune/params"
	"github.com/blastune/blastune/profiles"
	"github.com/blastune/blastune/spec"
)

// Choice is a variant as a user typed it. What it leaves out comes from the
// variant that an application would get, or from the default of another family.
type Choice struct {
	Family string
	Config params.Config
}

// ParseChoice reads "FAMILY NAME=VALUE ...". Every part may be missing.
func ParseChoice(text string) (c Choice, err error) {
	words := strings.Fields(strings.ReplaceAll(text, ",", " "))
	if len(words) > 0 && !strings.Contains(words[0], "=") {
		c.Family, words = words[0], words[1:]
	}
	c.Config, err = params.ParseConfig(strings.Join(words, " "))
	return c, err
}

func (c Choice) over(base kernels.Variant) kernels.Variant {
	config := params.Config{}
	maps.Copy(config, base.Config)
	maps.Copy(config, c.Config)
	return kernels.Variant{Family: base.Family, Version: base.Version, Config: config}
}

// Subject is a variant that can be shown and run.
type Subject struct {
	listing.Listing
	job measure.Job
}

// Routine resolves a choice for a BLAS routine.
func Routine(d kernels.Device, known *profiles.Set, p kernels.Problem, c Choice) (Subject, error) {
	candidates := slices.Concat(known.Variants(d, p), registry.Defaults(d, p))
	if f, ok := registry.Lookup(c.Family); ok {
		c.Family = f.Name
	}
	var names []string
	for _, f := range registry.For(d, p, family.Fallback) {
		candidates, names = append(candidates, f.Variant(nil)), append(names, f.Name)
	}
	i := slices.IndexFunc(candidates, func(v kernels.Variant) bool { return c.Family == "" || v.Family == c.Family })
	if i < 0 {
		return Subject{}, fmt.Errorf("no family %q runs %s on %s: choose from %s", c.Family, p, d.Name, strings.Join(names, ", "))
	}
	if f, ok := registry.Lookup(candidates[i].Family); ok {
		c.Config = f.Rename(c.Config)
	}
	v := c.over(candidates[i])
	var leftOut error
	if f, ok := registry.Lookup(v.Family); ok {
		leftOut = f.Space(d, p).Check(v.Config)
	}
	l, err := listing.New(d, p, v)
	switch {
	case leftOut == nil:
	case err == nil:
		l.LeftOut = leftOut.Error()
	case !strings.Contains(err.Error(), leftOut.Error()):
		err = errors.Join(err, fmt.Errorf("it also %w", leftOut))
	}
	return Subject{l, measure.Job{Problem: p, Variant: v}}, err
}

// Kernel resolves a choice for the one of a user's kernels that has the name. If
// there is only one, the name may be empty.
func Kernel(d kernels.Device, known *profiles.Set, loaded []*spec.Kernel, name string, c Choice) (Subject, error) {
	named := slices.DeleteFunc(slices.Clone(loaded), func(k *spec.Kernel) bool { return name != "" && string(k.Problem().Op) != name })
	if len(named) != 1 {
		return Subject{}, fmt.Errorf("%d of the specified kernels match the name %q: give one kernel, such as %s, at one shape", len(named), name, loaded[0].Problem().Op)
	}
	s, err := custom.Ready(named[0], d)
	if err != nil {
		return Subject{}, err
	}
	base := s.Default
	if m, found := s.Lookup(known); found {
		base.Config = m.Entry.Variant.Config
	}
	v := c.over(base)
	var generated spec.Variant
	if err = s.Space.Check(v.Config); err == nil {
		generated, err = named[0].Variant(v.Config)
	}
	if err != nil {
		return Subject{}, fmt.Errorf("variant %s: %w", v, err)
	}
	r := generated.Range
	step := listing.Step{Kernel: generated.Kernel, Global: r.Global[:r.Dims]}
	if r.Local[0] > 0 {
		step.Local = r.Local[:r.Dims]
	}
	source := fmt.Sprintf("// Options: %s\n%s", cmp.Or(strings.Join(strings.Fields(generated.Options), " "), "none"), generated.Source)
	return Subject{
		listing.Listing{Device: d.Identity, Problem: s.Problem, Variant: v, Steps: []listing.Step{step}, Sources: []string{source}},
		measure.Job{Problem: s.Problem, Variant: v, Custom: s.Job(v.Config)},
	}, nil
}

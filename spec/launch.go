package spec

import (
	"errors"
	"fmt"
	"strings"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/tuning/custom"
	"github.com/blastune/blastune/kernels"
)

// grid is a compiled launch size.
type grid struct{ global, local []formula }

func (s *scope) compileGrid(prefix string, global, local []Expr) (g grid, err error) {
	switch {
	case len(global) == 0 && len(local) > 0:
		return g, s.errorAt(prefix+"global", errors.New(`it is missing: "local" needs "global" beside it`))
	case len(global) < 1 || len(global) > 3:
		return g, s.errorAt(prefix+"global", fmt.Errorf("it has %d dimensions: give 1 to 3", len(global)))
	case len(local) > 0 && len(local) != len(global):
		return g, s.errorAt(prefix+"local", fmt.Errorf("it has %d dimensions and global has %d", len(local), len(global)))
	}
	if g.local, err = s.compileAll(prefix+"local", local); err == nil {
		g.global, err = s.compileAll(prefix+"global", global)
	}
	return g, err
}

func (g grid) at(p point) (r cl.Range, err error) {
	r.Dims = len(g.global)
	for d, f := range g.global {
		if r.Global[d], err = p.count(f); err != nil {
			return r, err
		}
	}
	if len(g.local) > 0 {
		r.Local = [3]int{1, 1, 1}
	}
	for d, f := range g.local {
		if r.Local[d], err = p.count(f); err != nil {
			return r, err
		}
		r.Global[d] = (r.Global[d] + r.Local[d] - 1) / r.Local[d] * r.Local[d]
	}
	return r, nil
}

// launch is a variant with its expressions evaluated.
type launch struct {
	size cl.Range
	args []custom.Arg
	// macros holds pairs of a name and its value.
	macros [][2]string
}

func (k *Kernel) launch(g grid, p point) (l launch, err error) {
	if l.size, err = g.at(p); err != nil {
		return l, err
	}
	l.args = make([]custom.Arg, len(k.arguments))
	for i := range k.arguments {
		if l.args[i], err = k.arguments[i].at(p); err != nil {
			return l, err
		}
	}
	for _, parameter := range k.scope.parameters {
		l.macros = append(l.macros, [2]string{parameter.Name, parameter.macro(p.config[parameter.Name])})
	}
	for i, f := range k.defines {
		v, err := p.eval(f)
		if err != nil {
			return l, err
		}
		macro, err := macroOf(v)
		if err != nil {
			return l, p.explain(f, err)
		}
		l.macros = append(l.macros, [2]string{k.defineNames[i], macro})
	}
	return l, nil
}

// fits refuses a launch that could kill the process on some drivers.
func (l launch) fits(d kernels.Device) error {
	items, memory := float64(l.size.Local[0])*float64(l.size.Local[1])*float64(l.size.Local[2]), 0
	for _, a := range l.args {
		memory += a.Local
	}
	var err error
	if items > float64(d.MaxWorkGroup) {
		err = fmt.Errorf("a work-group of %.0f is %w: the device allows %d", items, errRange, d.MaxWorkGroup)
	}
	if memory > d.LocalMemory {
		err = errors.Join(err, fmt.Errorf("%d bytes of local memory are %w: the device has %d", memory, errRange, d.LocalMemory))
	}
	return err
}

// of gives the launch for a kernel and its source.
func (l launch) of(kernel, source string, options []string) custom.Launch {
	var text strings.Builder
	for _, m := range l.macros {
		fmt.Fprintf(&text, "#define %s %s\n", m[0], m[1])
	}
	return custom.Launch{
		Kernel: kernel, Source: text.String() + custom.SourceStart + source, Options: strings.TrimSpace(strings.Join(options, " ")),
		Range: l.size, Args: l.args,
	}
}

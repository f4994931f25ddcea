package specview

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/blastune/blastune/internal/text/table"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/spec"
)

// Variant is what a program in any language needs to run a variant.
type Variant struct {
	spec.Variant
	Shape  kernels.Shape `json:"shape"`
	Global []int         `json:"global"`
	// Local is nil if the driver chooses.
	Local []int `json:"local"`
}

// Of describes one of k's variants.
func Of(k *spec.Kernel, v spec.Variant) Variant {
	view := Variant{Variant: v, Shape: k.Problem().Shape, Global: v.Range.Global[:v.Range.Dims]}
	if v.Range.Local[0] > 0 {
		view.Local = v.Range.Local[:v.Range.Dims]
	}
	return view
}

// Write prints the variant without its source.
func (v Variant) Write(w io.Writer) error {
	choice := "the default: no profile has a winner for this source and shape; that of another shape must have passed the present checks"
	switch {
	case v.Verified:
		choice = "the winner of the nearest tuned shape, where it was verified"
	case v.Tuned:
		choice = "the winner of the nearest tuned shape, unverified"
	}
	var macros []string
	for _, name := range slices.Sorted(maps.Keys(v.Macros)) {
		macros = append(macros, name+"="+v.Macros[name])
	}
	return table.Write(w, [][]string{
		{"kernel", strings.TrimSpace(v.Kernel + " " + v.Shape.String())}, {"variant", choice}, {"macros", strings.Join(macros, " ")},
		{"global", sizes(v.Global)}, {"local", sizes(v.Local)},
	})
}

// WriteSource prints the source, after a comment on how to run it.
func (v Variant) WriteSource(w io.Writer) error {
	comment := fmt.Sprintf("// Kernel %s; global size %s; local size %s; options %q.", v.Kernel, sizes(v.Global), sizes(v.Local), v.Options)
	_, err := fmt.Fprintf(w, "%s\n%s", comment, v.Source)
	return err
}

func sizes(list []int) string { return cmp.Or(kernels.ShapeOf(list...).String(), "any") }

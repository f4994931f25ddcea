package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/blastune/blastune/internal/dtype"
)

// clblastTemplate is a function template of CLBlast's C++ interface, with the C functions that
// stand for its instances.
type clblastTemplate struct {
	Name, Header string
	Params       []string
	// Element is the C++ type of the elements, and Limits the dropin::Limits of a call.
	Element, Limits string
	// Routine and Args are the call of the C library.
	Routine   string
	Args      []string
	Instances []clblastInstance
}

type clblastInstance struct {
	// Types are the template's arguments.
	Types, CName string
	CParams      []string
	CArgs        []string
}

// clblastSpelling names an element type in CLBlast's C++ and C interfaces.
type clblastSpelling struct{ cpp, c string }

var (
	clblastTypes = map[*dtype.Type]clblastSpelling{
		dtype.F16: {"half", "cl_half"}, dtype.F32: {"float", "float"}, dtype.F64: {"double", "double"},
		dtype.C64: {"float2", "cl_float2"}, dtype.C128: {"double2", "cl_double2"},
	}
	// clblastOptions gives each option's type in C++. In C, it starts with CLBlast.
	clblastOptions = map[string]string{
		"layout": "Layout", "side": "Side", "uplo": "Triangle", "diag": "Diagonal", "a_trans": "Transpose", "b_trans": "Transpose",
	}
	// notGenerated lists the routines of the reference BLAS that CLBlast lacks, and then those that
	// it calls in another way, which capi/clblast/adapted.cpp has.
	notGenerated = []string{"rscal", "dsdot", "sdsdot", "iamax", "rotm"}
	// rankUpdates gives the one transposition that each allows.
	rankUpdates = map[string]string{
		"syrk": "BLASTUNE_TRANS", "syr2k": "BLASTUNE_TRANS", "herk": "BLASTUNE_CONJ_TRANS", "her2k": "BLASTUNE_CONJ_TRANS",
	}
)

// inCLBlast reports whether the drop-in generates the routine for a type. CLBlast has the
// routines of the reference BLAS, as gonum does, two more, and most real ones in half precision too.
func (r *routine) inCLBlast(t *dtype.Type) bool {
	switch _, known := clblastTypes[t]; {
	case !known || slices.Contains(notGenerated, r.name):
		return false
	case r.name == "had" || r.name == "gemm_batched":
		return true
	case t == dtype.F16:
		// Its sums and norms are halves too, where Blastune's are floats.
		return r.name != "rot" && !r.has("result") && r.inGonum(dtype.F32)
	}
	return r.inGonum(t)
}

// clblastNames gives the names of the C++ template and of the C function.
func (r *routine) clblastNames(t *dtype.Type) (template, function string) {
	if r.name == "gemm_batched" {
		return "GemmStridedBatched", "CLBlast" + capital(t.Letter) + "gemmStridedBatched"
	}
	name := r.blasName(t)
	return capital(name[strings.LastIndex(name, r.name):]), "CLBlast" + capital(name)
}

func clblastTemplates(routines []*routine) any {
	var all []clblastTemplate
	for _, r := range routines {
		for _, t := range r.types {
			if !r.inCLBlast(t) {
				continue
			}
			name, function := r.clblastNames(t)
			if len(all) == 0 || all[len(all)-1].Name != name {
				all = append(all, r.clblastTemplate(name))
			}
			last := &all[len(all)-1]
			last.Instances = append(last.Instances, r.clblastInstance(t, function))
		}
	}
	return all
}

// scalarKinds says which scalars a routine has. CLBlast's T is their type: so it is real in
// her and herk, whose elements are complex. With both kinds, as in her2k, U is the real one.
func (r *routine) scalarKinds() (own, realOnes bool) {
	for _, p := range r.params {
		own = own || p.kind == scalarKind && p.typed != "real"
		realOnes = realOnes || p.kind == scalarKind && p.typed == "real"
	}
	return own, realOnes
}

func (r *routine) clblastTemplate(name string) clblastTemplate {
	f := clblastTemplate{Name: name, Header: "template <typename T>", Element: "T", Routine: r.name, Limits: r.clblastLimits()}
	realType := "T"
	if own, realOnes := r.scalarKinds(); own && realOnes {
		f.Header, realType = "template <typename T, typename U>", "U"
	} else if realOnes {
		f.Element = "std::complex<T>"
	}
	f.Params = r.clblastParams("", "T", realType)
	if r.name == "gemm" {
		f.Params = append(f.Params, "cl_mem /* a temporary buffer */")
	}
	f.Args = []string{"precision<" + f.Element + ">"}
	for _, p := range r.params {
		arg := p.name
		switch {
		case p.name == "a_trans" && rankUpdates[r.name] != "":
			arg = fmt.Sprintf("option(a_trans, %s)", rankUpdates[r.name])
		case p.kind == optionKind:
			arg = "option(" + p.name + ")"
		case p.byPointer():
			arg = "Scalar(" + p.name + ")"
		case p.kind == elementKind && p.typed == "real":
			// CLBlast keeps a real result in the real part of an element.
			arg = fmt.Sprintf("%s, real_offset<T>(%[1]s_offset)", p.name)
		case p.isOperand():
			arg = p.passed()
		}
		f.Args = append(f.Args, arg)
	}
	f.Args = append(f.Args, "*queue", "event")
	return f
}

func (r *routine) clblastLimits() string {
	var sizes, increments []string
	for _, p := range r.params {
		// In level 2, k counts diagonals, and may be 0 as kl and ku may.
		if p.name == "m" || p.name == "n" || p.name == "k" && r.level == 3 {
			sizes = append(sizes, p.name)
		} else if p.kind == vectorKind {
			increments = append(increments, p.name+"_inc")
		}
	}
	limits := fmt.Sprintf("{%s}, {%s}", strings.Join(sizes, ", "), strings.Join(increments, ", "))
	if r.has("count") {
		limits += ", count"
	}
	return "{" + limits + "}"
}

// clblastParams declares the parameters. The names of the options' types start with prefix.
func (r *routine) clblastParams(prefix, scalarType, realType string) (params []string) {
	for _, p := range r.params {
		switch {
		case p.kind == optionKind:
			params = append(params, prefix+clblastOptions[p.name]+" "+p.name)
		case p.kind == sizeKind:
			params = append(params, "size_t "+p.name)
		case p.isOperand():
			params = append(params, fmt.Sprintf("%s(%s)", operandMacros[p.kind], p.name))
		case p.typed == "real":
			params = append(params, realType+" "+p.name)
		default:
			params = append(params, scalarType+" "+p.name)
		}
	}
	return append(params, "QUEUE")
}

func (r *routine) clblastInstance(t *dtype.Type, function string) clblastInstance {
	element, part := clblastTypes[t], clblastTypes[t.Real()]
	in := clblastInstance{Types: element.cpp, CName: function, CParams: r.clblastParams("CLBlast", element.c, part.c)}
	if own, realOnes := r.scalarKinds(); own && realOnes {
		in.Types += ", " + part.cpp
	} else if realOnes {
		in.Types = part.cpp
	}
	for _, p := range r.params {
		in.CArgs = append(in.CArgs, p.passed())
	}
	in.CArgs = append(in.CArgs, "queue", "event")
	if r.name == "gemm" {
		in.CArgs = append(in.CArgs, "nullptr")
	}
	return in
}

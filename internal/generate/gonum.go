package main

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	gonum "gonum.org/v1/gonum/blas"

	"github.com/blastune/blastune/internal/dtype"
)

// gonumMethod is a method of gonumblas.Implementation.
type gonumMethod struct {
	Name, Doc    string
	Params, Args []string
	// Call runs it on the device. In level 3, it reports false if it is left to the host.
	// The other levels never repay their transfers, so a host gets them at once.
	Call   string
	Level3 bool
	// Result is the type that it returns, if any. Narrowed is set if Call gives a wider one.
	Result   string
	Narrowed bool
}

// gonumCalls gives the calls of gonumblas's hand-written functions, which check arguments
// as gonum does. Gonum's interfaces are fixed, so a new routine adds nothing here. The words are:
//
//	$F     the routine's function in package blas, for the method's type
//	$T     that type
//	$A     the level 2 matrix, with its sizes
//	$ARGS  all of the method's arguments
var gonumCalls = map[string]string{
	"axpy":                "axpy(im, $ARGS)",
	"scal rscal":          "scal(im, $F, $ARGS)",
	"copy":                "copyVector(im, $ARGS)",
	"swap":                "swap(im, $ARGS)",
	"rot":                 "rot(im, $ARGS)",
	"rotm":                "rotm(im, n, x, incX, y, incY, p.Flag, p.H)",
	"dot":                 "dot(im, blas.Dot[$T], $ARGS)",
	"dotc":                "dot(im, dotc[$T], $ARGS)",
	"dsdot":               "dot(im, blas.Dsdot, $ARGS)",
	"sdsdot":              "dot(im, sdsdot(alpha), n, x, incX, y, incY)",
	"nrm2":                "measure(im, blas.Nrm2[$T], 0, $ARGS)",
	"asum":                "asum(im, $ARGS)",
	"iamax":               "measure(im, blas.Iamax[$T], -1, $ARGS)",
	"gemv gbmv":           "gemv(im, $F, tA, alpha, $A, x, incX, beta, y, incY)",
	"symv sbmv hemv hbmv": "symv(im, $F, ul, alpha, $A, x, incX, beta, y, incY)",
	"spmv hpmv":           "gemv(im, $F, gonum.NoTrans, alpha, $A, x, incX, beta, y, incY)",
	"trmv tbmv trsv tbsv": "trmv(im, $F, ul, tA, d, $A, x, incX)",
	"tpmv tpsv":           "trmv(im, ownTriangle($F), ul, tA, d, $A, x, incX)",
	"ger":                 "ger(im, false, $ARGS)",
	"gerc":                "ger(im, true, $ARGS)",
	"syr her":             "syr(im, $F, $ARGS)",
	"spr hpr":             "spr(im, $F, $ARGS)",
	"syr2 her2":           "syr2(im, $F, $ARGS)",
	"spr2 hpr2":           "spr2(im, $F, $ARGS)",
	"gemm":                "gemm(im, $ARGS)",
	"symm hemm":           "symm(im, $F, $ARGS)",
	"syrk":                "syrk(im, $F, gonum.Trans, $ARGS)",
	"herk":                "syrk(im, $F, gonum.ConjTrans, $ARGS)",
	"syr2k":               "syr2k(im, $F, gonum.Trans, $ARGS)",
	"her2k":               "syr2k(im, $F, gonum.ConjTrans, $ARGS)",
	"trmm trsm":           "trmm(im, $F, $ARGS)",
}

// gonumRemarks say where gonum, and so gonumblas, differs from the reference BLAS.
var gonumRemarks = map[string]string{
	"scal": " An alpha of 0 clears x.", "rscal": " An alpha of 0 clears x.", "sdsdot": " If n is 0, it returns 0.",
	"rotm": " The flag and the matrix h, column by column, are in p.",
}

var gonumInterface = reflect.TypeFor[interface {
	gonum.Float32
	gonum.Float64
	gonum.Complex64
	gonum.Complex128
}]()

// inGonum reports whether gonum has the routine for a type.
func (r *routine) inGonum(t *dtype.Type) bool {
	name := r.blasName(t)
	if name == "" {
		return false
	}
	_, ok := gonumInterface.MethodByName(capital(name))
	return ok
}

func gonumMethods(routines []*routine) any {
	var methods []gonumMethod
	for _, r := range routines {
		for _, t := range r.types {
			if r.inGonum(t) {
				methods = append(methods, r.gonumMethod(t))
			}
		}
	}
	return methods
}

func (r *routine) gonumMethod(t *dtype.Type) gonumMethod {
	m := gonumMethod{Name: capital(r.blasName(t))}
	var widened []string
	for _, p := range r.params {
		if p.kind == elementKind {
			m.Result, m.Narrowed = spellings[p.scalarType(t)].goType, p.typed == "real" && t.Real() != dtype.F64
			if p.typed == "index" {
				m.Result = "int"
			}
			continue
		}
		for _, declaration := range p.gonumParams(t) {
			name, _, _ := strings.Cut(declaration, " ")
			m.Params, m.Args = append(m.Params, declaration), append(m.Args, name)
			if p.typed == "real" && t.Real() != dtype.F64 {
				name = "float64(" + name + ")"
			}
			widened = append(widened, name)
		}
	}
	verb := " computes "
	if m.Result != "" {
		verb = " returns "
	}
	m.Doc = m.Name + verb + r.doc + "." + gonumRemarks[r.name]
	goType := spellings[t].goType
	words := strings.NewReplacer("$F", fmt.Sprintf("blas.%s[%s]", r.function, goType), "$T", goType,
		"$ARGS", strings.Join(widened, ", "), "$A", r.gonumMatrix())
	for names, call := range gonumCalls {
		if slices.Contains(strings.Fields(names), r.name) {
			m.Call, m.Level3 = words.Replace(call), r.level == 3
		}
	}
	return m
}

var gonumOptions = map[string]string{
	"side": "s gonum.Side", "uplo": "ul gonum.Uplo", "diag": "d gonum.Diag", "a_trans": "tA gonum.Transpose", "b_trans": "tB gonum.Transpose",
}

// gonumParams declares what stands for a parameter in gonum.
func (p param) gonumParams(t *dtype.Type) []string {
	element := spellings[t].goType
	switch {
	case p.name == "layout":
		return nil // gonum is row-major
	case p.kind == optionKind:
		return []string{gonumOptions[p.name]}
	case p.kind == sizeKind:
		return []string{p.name + " int"}
	case p.kind == rotationKind:
		return []string{"p gonum." + capital(t.Letter) + "rotmParams"}
	case p.kind == scalarKind && p.typed == "real":
		return []string{p.name + " " + spellings[t.Real()].goType}
	case p.name == "offset":
		return []string{"alpha " + element}
	case p.kind == scalarKind:
		return []string{p.name + " " + element}
	case p.kind == vectorKind:
		return []string{p.name + " []" + element, "inc" + capital(p.name) + " int"}
	case p.kind == packedKind:
		return []string{"ap []" + element}
	}
	return []string{p.name + " []" + element, "ld" + p.name + " int"}
}

// gonumMatrix describes the matrix of a level 2 routine.
func (r *routine) gonumMatrix() string {
	switch {
	case r.has("kl"):
		return "banded(m, n, kl, ku, a, lda)"
	case !r.has("uplo"):
		return "general(m, n, a, lda)"
	case r.has("k"):
		return "squareBand(ul, n, k, a, lda)"
	case slices.ContainsFunc(r.params, func(p param) bool { return p.kind == packedKind }):
		return "packed(ul, n, ap)"
	}
	return "square(ul, n, a, lda)"
}

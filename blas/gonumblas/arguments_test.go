package gonumblas_test

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"reflect"
	"strings"

	gonum "gonum.org/v1/gonum/blas"
)

// signatures spells the arguments of levels 1 and 2, by the ends of the methods' names.
// x, y and the matrices A (full), T (a triangle), B (a band) and K (half a band) stand for
// a slice and its stride, and P for a packed triangle. s is a scalar.
var signatures = map[string]string{
	"axpy": "l s x y", "scal": "l s x", "copy": "l x y", "swap": "l x y", "rot": "l x y s s", "rotm": "l x y H",
	"dot": "l x y", "dotu": "l x y", "dotc": "l x y", "Sdsdot": "l s x y", "nrm2": "l x", "asum": "l x", "amax": "l x",
	"gemv": "t m n s A x s y", "gbmv": "t m n kl ku s B x s y",
	"ger": "m n s x y A", "geru": "m n s x y A", "gerc": "m n s x y A",
	"symv": "u n s T x s y", "hemv": "u n s T x s y", "sbmv": "u n k s K x s y", "hbmv": "u n k s K x s y",
	"spmv": "u n s P x s y", "hpmv": "u n s P x s y",
	"trmv": "u t d n T x", "tbmv": "u t d n k K x", "tpmv": "u t d n P x",
	"trsv": "u t d n T x", "tbsv": "u t d n k K x", "tpsv": "u t d n P x",
	"syr": "u n s x T", "her": "u n s x T", "spr": "u n s x P", "hpr": "u n s x P",
	"syr2": "u n s x y T", "her2": "u n s x y T", "spr2": "u n s x y P", "hpr2": "u n s x y P",
}

// signatureOf gives nil for the methods of level 3 and the scalar ones.
func signatureOf(method string) []string {
	for i := range method {
		if s, ok := signatures[method[i:]]; ok {
			return strings.Fields(s)
		}
	}
	return nil
}

// sizes are primes past the edges of tiles and blocks.
var sizes = map[string]int{"l": 40009, "m": 263, "n": 541, "k": 43, "kl": 11, "ku": 43}

// arguments draws those of one call, with NaN in all gaps.
type arguments struct {
	random *rand.Rand
	method reflect.Type
	values []reflect.Value
	// rows and cols are the matrix's, and lengths those of x and y.
	rows, cols int
	lengths    map[string]int
	upper      bool
	// increments lists those to draw from.
	increments []int
}

func drawArguments(method reflect.Type, signature []string, seed uint64) []reflect.Value {
	a := arguments{random: rand.New(rand.NewPCG(seed, 0)), method: method, rows: sizes["n"], cols: sizes["n"]}
	a.lengths = map[string]int{"x": a.cols, "y": a.cols}
	a.increments = []int{1, 1, 2, -1, -3}
	// On amd64, gonum's real ger reads outside a vector whose increment is negative.
	if signature[0] == "m" && reflect.Zero(method.In(2)).CanFloat() {
		a.increments = a.increments[:3]
	}
	switch signature[0] {
	case "l":
		a.lengths = map[string]int{"x": sizes["l"], "y": sizes["l"]}
	case "t", "m":
		a.rows, a.lengths["x"] = sizes["m"], sizes["m"]
	}
	for _, word := range signature {
		a.draw(word)
	}
	return a.values
}

func (a *arguments) add(v reflect.Value) { a.values = append(a.values, v) }
func (a *arguments) next() reflect.Type  { return a.method.In(len(a.values)) }

func (a *arguments) number() complex128 {
	return complex(2*a.random.Float64()-1, 2*a.random.Float64()-1)
}

func setNumber(v reflect.Value, number complex128) {
	if v.CanFloat() {
		v.SetFloat(real(number))
	} else {
		v.SetComplex(number)
	}
}

func (a *arguments) draw(word string) {
	v := reflect.New(a.next()).Elem()
	switch word {
	case "x", "y":
		a.vector(a.lengths[word])
		return
	case "A", "T", "B", "K", "P":
		a.matrix(word)
		return
	case "s":
		setNumber(v, a.number())
	case "H":
		v.Field(0).SetInt(int64(a.random.IntN(4) - 2))
		for i := range 4 {
			setNumber(v.Field(1).Index(i), a.number())
		}
	case "u":
		a.upper = a.random.IntN(2) == 0
		v = reflect.ValueOf(map[bool]gonum.Uplo{true: gonum.Upper, false: gonum.Lower}[a.upper])
	case "d":
		v = reflect.ValueOf([]gonum.Diag{gonum.Unit, gonum.NonUnit}[a.random.IntN(2)])
	case "t":
		t := []gonum.Transpose{gonum.NoTrans, gonum.Trans, gonum.ConjTrans}[a.random.IntN(3)]
		if v = reflect.ValueOf(t); t == gonum.NoTrans {
			a.lengths["x"], a.lengths["y"] = a.cols, a.rows
		}
	default:
		v.SetInt(int64(sizes[word]))
	}
	a.add(v)
}

func (a *arguments) slice(n int) reflect.Value {
	s := reflect.MakeSlice(a.next(), n, n)
	for i := range n {
		setNumber(s.Index(i), cmplx.NaN())
	}
	a.add(s)
	return s
}

func (a *arguments) vector(n int) {
	inc := a.increments[a.random.IntN(len(a.increments))]
	s := a.slice((n-1)*max(inc, -inc) + 1)
	for i := range n {
		setNumber(s.Index(i*max(inc, -inc)), a.number())
	}
	a.add(reflect.ValueOf(inc))
}

// matrix has a heavy diagonal, which keeps a solve well conditioned.
func (a *arguments) matrix(kind string) {
	below, above, width := a.rows, a.cols, a.cols
	switch kind {
	case "B":
		below, above, width = sizes["kl"], sizes["ku"], sizes["kl"]+sizes["ku"]+1
	case "K":
		below, above, width = sizes["k"], sizes["k"], sizes["k"]+1
	}
	if half := kind != "A" && kind != "B"; half && a.upper {
		below = 0
	} else if half {
		above = 0
	}
	ld := width + a.random.IntN(4)
	length := (a.rows-1)*ld + width
	if kind == "P" {
		length = a.rows * (a.rows + 1) / 2
	}
	s, count := a.slice(length), 0
	for i := range a.rows {
		for j := max(i-below, 0); j <= min(i+above, a.cols-1); j, count = j+1, count+1 {
			at, v := i*ld+j, a.number()/complex(2*math.Sqrt(float64(width)), 0)
			switch kind {
			case "B", "K":
				at += below - i
			case "P":
				at = count
			}
			if i == j {
				v += 2 - 1i
			}
			setNumber(s.Index(at), v)
		}
	}
	if kind != "P" {
		a.add(reflect.ValueOf(ld))
	}
}

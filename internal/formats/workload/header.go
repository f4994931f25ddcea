package workload

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// A field is what a column means.
type field int

const (
	unknown field = iota
	op
	precision
	problem
	shape
	sizeM
	sizeN
	sizeK
	trans
	transA
	transB
	uplo
	side
	diag
	layout
	lda
	ldb
	ldc
	batch
	skew
	mathMode
	count
	fields
)

// fieldNames holds the names of each field's column, as [letters] gives them. The first
// is Blastune's, and the others are what other tools write.
var fieldNames = [fields][]string{
	op:        {"op", "operation", "routine", "function", "func"},
	precision: {"precision", "dtype", "datatype", "prec"},
	problem:   {"problem"},
	shape:     {"shape", "size", "mxnxk", "mnk", "shapemxnxk"},
	sizeM:     {"m"},
	sizeN:     {"n"},
	sizeK:     {"k"},
	trans:     {"trans", "form", "transpose", "transab"},
	transA:    {"transa", "transposea", "atranspose", "atransposed", "atransp", "atrans", "at", "ta", "opa"},
	transB:    {"transb", "transposeb", "btranspose", "btransposed", "btransp", "btrans", "bt", "tb", "opb"},
	uplo:      {"uplo", "triangle"},
	side:      {"side"},
	diag:      {"diag", "diagonal"},
	layout:    {"layout"},
	lda:       {"lda"},
	ldb:       {"ldb"},
	ldc:       {"ldc"},
	batch:     {"batch", "batchcount"},
	skew:      {"skew"},
	mathMode:  {"math"},
	count:     {"count", "calls", "weight", "callcount", "ncalls", "numcalls", "occurrences", "invocations", "repeats", "repetitions", "reps"},
}

// letters reduces a column's name to its letters, in lower case.
func letters(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

func fieldNamed(name string) field {
	key := letters(name)
	return field(max(0, slices.IndexFunc(fieldNames[:], func(names []string) bool { return slices.Contains(names, key) })))
}

type column struct {
	name  string
	field field
}

// A header names a table's columns. It is nil for a table without one.
type header []column

// headerOf reports whether cells are a header: they name the column of a shape or a
// size, and hold no number. A call can hold an N for "not transposed", so one size's name
// among several unknown ones is not enough.
func headerOf(cells []string) (header, bool) {
	h := make(header, len(cells))
	for i, name := range cells {
		if isNumber(name) {
			return nil, false
		}
		h[i] = column{name, fieldNamed(name)}
	}
	sized := h.has(problem, shape) || h.has(sizeM, sizeN, sizeK) && (h.known() > 1 || len(h.unknownNames()) <= 1)
	return h, sized && !resemblesCall(cells)
}

func (h header) has(wanted ...field) bool {
	return slices.ContainsFunc(h, func(c column) bool { return slices.Contains(wanted, c.field) })
}

// known counts the different fields that the header names.
func (h header) known() (n int) {
	for f := unknown + 1; f < fields; f++ {
		if h.has(f) {
			n++
		}
	}
	return n
}

func (h header) unknownNames() (names []string) {
	for _, c := range h {
		if c.field == unknown && c.name != "" {
			names = append(names, c.name)
		}
	}
	return names
}

func (h header) checkDuplicates() error {
	var names [fields]string
	for _, c := range h {
		if c.field != unknown && names[c.field] != "" {
			return fmt.Errorf("the columns %q and %q mean the same: keep one", names[c.field], c.name)
		}
		names[c.field] = c.name
	}
	return nil
}

var totals = regexp.MustCompile(`(?i)^(grand |sub)?totals?:?$`)

// row sorts a line's cells by field.
func (h header) row(cells []string) (r row, err error) {
	for i, cell := range cells {
		switch {
		case totals.MatchString(cell):
			return r, fmt.Errorf("%q marks a row of totals, which is no call: delete it", cell)
		case i >= len(h) && cell != "":
			return r, fmt.Errorf("the cell %q has no column in the header: write numbers without separators", cell)
		case i < len(h) && !isBlank(cell):
			r[h[i].field] = cell
		}
	}
	if r[op] == "" && r.hasShape() && h.has(op) {
		return r, errors.New("the row names no routine: fill that cell, or delete the row")
	}
	return r, nil
}

// isBlank reports whether a cell says that its column does not apply.
func isBlank(cell string) bool {
	return slices.Contains([]string{"", "-", "–", "n/a", "na"}, strings.ToLower(cell))
}

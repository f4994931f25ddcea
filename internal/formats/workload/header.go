package workload

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/blastune/blastune/kernels"
)

// A field is what a column means.
type field int

const (
	unknown field = iota
	op
	precision
	shape
	sizeM
	sizeN
	sizeK
	trans
	transA
	transB
	batch
	mathMode
	count
	fields
)

var fieldsByName = map[string]field{
	"op": op, "operation": op, "routine": op, "function": op,
	"precision": precision, "dtype": precision, "datatype": precision,
	"shape": shape, "size": shape, "mxnxk": shape, "m": sizeM, "n": sizeN, "k": sizeK,
	"trans": trans, "form": trans, "transpose": trans, "transa": transA, "transb": transB,
	"batch": batch, "batchcount": batch, "math": mathMode, "count": count, "calls": count, "weight": count,
}

type column struct {
	name  string
	field field
}

// A header names a table's columns. It is nil for a table without one.
type header []column

// headerOf reports whether cells are a header: they name the column of a shape or a size.
func headerOf(cells []string) (header, bool) {
	h := make(header, len(cells))
	for i, name := range cells {
		letters := strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) {
				return unicode.ToLower(r)
			}
			return -1
		}, name)
		h[i] = column{name, fieldsByName[letters]}
	}
	// A call can hold an N for "not transposed", and a title the word "shape".
	sized := slices.ContainsFunc(h, func(c column) bool { return c.field >= shape && c.field <= sizeK })
	known := len(slices.DeleteFunc(slices.Clone(h), func(c column) bool { return c.field == unknown }))
	numeric := slices.ContainsFunc(cells, func(c string) bool { _, err := kernels.ParseShape(c); return err == nil })
	return h, sized && !numeric && (known > 1 || len(h.ignored()) <= 1) && !resemblesCall(cells)
}

func isHeader(cells []string) bool {
	_, ok := headerOf(cells)
	return ok
}

func (h header) ignored() (names []string) {
	for _, c := range h {
		if c.field == unknown && c.name != "" {
			names = append(names, c.name)
		}
	}
	return names
}

func (h header) check() error {
	var names [fields]string
	for _, c := range h {
		if c.field != unknown && names[c.field] != "" {
			return fmt.Errorf("the columns %q and %q mean the same: keep one", names[c.field], c.name)
		}
		names[c.field] = c.name
	}
	return nil
}

func (h header) row(cells []string) (r row, err error) {
	for i, cell := range cells {
		switch {
		case totals.MatchString(cell):
			return r, fmt.Errorf("%q marks a row of totals, which is no call: delete it", cell)
		case i < len(h):
			r[h[i].field] = cell
		case cell != "":
			return r, fmt.Errorf("the cell %q has no column in the header: write numbers without separators", cell)
		}
	}
	if r[op] == "" && r.hasShape() && slices.ContainsFunc(h, func(c column) bool { return c.field == op }) {
		return r, errors.New("the row names no routine: fill that cell, or delete the row")
	}
	return r, nil
}

var (
	malformedShape = regexp.MustCompile(`^\d+[xX×*]\S*$`)
	totals         = regexp.MustCompile(`(?i)^(grand |sub)?totals?:?$`)
)

var errAmbiguous = errors.New("without a header its numbers could be sizes or a count")

// guessRow knows the cells of a table without a header by their look.
func guessRow(cells []string) (r row, err error) {
	var numbers []string
	for _, cell := range cells {
		switch f := fieldOf(cell); {
		case cell == "":
		case f == count:
			numbers = append(numbers, cell)
		case f == unknown || r[f] != "":
			return r, fmt.Errorf("%q is no routine, precision, shape or form, or is the second of its kind: %s", cell, layout)
		default:
			r[f] = cell
		}
	}
	routine, _, _ := parseRoutine(r[op]) // parse reports a missing one
	switch {
	case r[shape] != "" && len(numbers) <= 1:
		r[count] = strings.Join(numbers, "")
	case r[shape] == "" && (len(numbers) == routine.Rank() || routine == "" && len(numbers) == 3):
		r[shape] = strings.Join(numbers, "x")
	default:
		if routine != "" || len(numbers) > 1 {
			r[sizeN] = strings.Join(numbers, " ")
		}
		return r, fmt.Errorf("%w: %s", errAmbiguous, layout)
	}
	return r, nil
}

func fieldOf(cell string) field {
	if _, _, err := parseRoutine(cell); err == nil {
		return op
	}
	if _, err := parsePrecision(cell); err == nil {
		return precision
	}
	if _, err := kernels.ParseForm(cell); err == nil {
		return trans
	}
	switch s, err := kernels.ParseShape(cell); {
	case err != nil:
		return unknown
	case s.Rank() > 1:
		return shape
	}
	return count
}

// resemblesCall tells a call, even a malformed one, from a title.
func resemblesCall(cells []string) bool {
	cells = filled(cells)
	if len(cells) > 1 && fieldOf(cells[0]) == op && strings.ContainsAny(strings.Join(cells[1:], ""), "0123456789") {
		return true
	}
	return slices.ContainsFunc(cells, func(c string) bool { return fieldOf(c) == shape || malformedShape.MatchString(c) })
}

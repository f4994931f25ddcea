package workload

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/blastune/blastune/kernels"
)

// This file decides about the columns whose names are not in fieldNames. Most are labels
// or measurements, which are safe to ignore. One that may change the problem is refused,
// since ignoring it would tune something other than what the table says.

// These match a column's name, as [letters] gives it.
var (
	// harmlessName matches labels, measurements, and the arguments that play no part in
	// the choice of a kernel.
	harmlessName = regexp.MustCompile(`^(name|label|note|comment|remark|descr|unnamed|stride|offset|time(s.+|[^s].*)?$)|` +
		`(name|flops?|bytes|latency|seconds|bandwidth|index)$|` +
		`^(id|idx|no|nr|row|line|layer|model|alpha|beta|inc[xy]|ldd|s|ms|us|µs|ns|kb|mb|gb|ai)$`)
	// argumentName matches what BLAS libraries and their loggers call a part of a problem.
	argumentName = regexp.MustCompile(`trans($|[^fl])|conj|layout|major|preci|batch|uplo|calls|iters|iterations|freq|repeat|bias|activation|epilog|` +
		`^(count|calls?|times|groups?|rows|cols|columns|kl|ku|[mnk](dim|size|rows|cols)|(dim|size)[mnk]|(a|b|c|d|in|out|input|output|compute|acc|accum)d?type)$`)
)

// identifyByValues gives a meaning to a column "order", which is CBLAS's word for the
// layout, but in a spreadsheet may also number the rows.
func (h header) identifyByValues(rows []line) {
	for i, c := range h {
		if values := columnValues(rows, i); letters(c.name) == "order" && len(values) > 0 && all(values, isLayout) {
			h[i].field = layout
		}
	}
}

// checkUnknown refuses the first unknown column that may change the problem.
func (h header) checkUnknown(rows []line) error {
	for i, c := range h {
		values := columnValues(rows, i)
		if c.field != unknown || len(values) == 0 || harmlessName.MatchString(letters(c.name)) {
			continue
		}
		title := fmt.Sprintf("the column %q", c.name)
		if c.name == "" {
			title = fmt.Sprintf("column %d, which has no name,", i+1)
		}
		if like := h.valuesResemble(values); like != "" {
			return fmt.Errorf("%s holds %q, which may change the problem: name it %s, or \"note\" if it is only a label", title, values[0], like)
		}
		// A first column of numbers without a name is the index that pandas and R write.
		isIndex := i == 0 && letters(c.name) == ""
		if argumentName.MatchString(letters(c.name)) || !isIndex && all(values, isWholeNumber) && isUnclear(letters(c.name)) {
			return fmt.Errorf("%s may change the problem, and Blastune does not know it: name it one of %s, or \"note\" if it is only a label", title, ownNames())
		}
	}
	return nil
}

// valuesResemble names the column that the values would suit, unless the header has it.
func (h header) valuesResemble(values []string) string {
	switch {
	case all(values, isForm):
		return `"trans", "transa" or "transb"`
	case all(values, isLayout) && !all(values, isNumber):
		return `"layout"`
	case all(values, isPrecision):
		return `"precision"`
	case !h.has(op, problem) && slices.ContainsFunc(values, namesOtherRoutine) && all(values, isRoutine):
		return `"op"`
	}
	return ""
}

// isUnclear reports whether a name is too short to tell a label from a size, or is a
// known name with one slip of the keyboard.
func isUnclear(name string) bool {
	const shortest = 3
	return len(name) < shortest || slices.ContainsFunc(slices.Concat(fieldNames[:]...), func(known string) bool {
		return len(known) > shortest && oneEditApart(name, known)
	})
}

// oneEditApart allows one letter added, dropped or changed, or two neighbours swapped.
func oneEditApart(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return max(len(a), len(b)) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}

func ownNames() string {
	var names []string
	for _, f := range fieldNames[unknown+1:] {
		names = append(names, f[0])
	}
	return strings.Join(names, ", ")
}

func columnValues(rows []line, i int) (values []string) {
	for _, row := range rows {
		if i < len(row.cells) && !isBlank(row.cells[i]) {
			values = append(values, row.cells[i])
		}
	}
	return values
}

func all(values []string, test func(string) bool) bool {
	return !slices.ContainsFunc(values, func(v string) bool { return !test(v) })
}

func isForm(cell string) bool {
	_, err := kernels.ParseForm(cell)
	return err == nil
}

func isPrecision(cell string) bool {
	_, err := kernels.ParsePrecision(cell)
	return err == nil
}

func isRoutine(cell string) bool {
	_, _, err := kernels.ParseRoutine(cell, "")
	return err == nil
}

// namesOtherRoutine reports whether a routine's name says more than a row without one does.
func namesOtherRoutine(cell string) bool { return !strings.EqualFold(cell, string(kernels.Gemm)) }

package workload

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/blastune/blastune/kernels"
)

var errAmbiguous = errors.New("without a header its numbers could be sizes or a count")

// guessRow reads a line of a table without a header. Its cells are the words of a
// problem, in any order, and bare numbers: the sizes, or else the count.
func guessRow(cells []string) (r row, err error) {
	var numbers []string
	for _, cell := range splitWords(cells) {
		f, value := fieldOf(cell)
		switch {
		case f == count:
			numbers = append(numbers, cell)
		case f == unknown || r[f] != "":
			return r, fmt.Errorf("%q is no routine, precision, shape or form, or is the second of its kind: %s", cell, howToWrite)
		default:
			r[f] = value
		}
	}
	routine, _, _ := kernels.ParseRoutine(r[op], "") // r[op] is a routine or empty
	switch {
	case r[shape] != "" && len(numbers) <= 1:
		r[count] = strings.Join(numbers, "")
	case r[shape] == "" && (len(numbers) == routine.Rank() || routine == "" && len(numbers) == 3):
		copy(r[sizeM:sizeK+1], numbers)
	default:
		if routine != "" || len(numbers) > 1 {
			r[sizeN] = strings.Join(numbers, " ")
		}
		return r, fmt.Errorf("%w: %s", errAmbiguous, howToWrite)
	}
	return r, nil
}

// splitWords splits the cells that hold a whole problem, and joins "batch" to its number.
func splitWords(cells []string) (words []string) {
	for _, cell := range filled(cells) {
		parts := strings.FieldsFunc(cell, func(r rune) bool { return r == ':' || r == ' ' })
		if len(parts) == 0 || !isRoutine(parts[0]) {
			parts = []string{cell}
		}
		for _, word := range parts {
			if last := len(words) - 1; last >= 0 && slices.Contains([]string{"batch", "skew"}, strings.ToLower(words[last])) {
				words[last] += "=" + word
			} else {
				words = append(words, word)
			}
		}
	}
	return words
}

// fieldOf tells a word's field by its look. A bare number gives count.
func fieldOf(word string) (_ field, value string) {
	if key, number, ok := strings.Cut(word, "="); ok && (fieldNamed(key) == batch || fieldNamed(key) == skew) {
		return fieldNamed(key), number
	}
	_, notShape := kernels.ParseShape(word)
	_, notMath := kernels.ParseMath(word)
	switch {
	case isRoutine(word):
		return op, word
	case isPrecision(word):
		return precision, word
	case isForm(word):
		return trans, word
	case isNumber(word):
		return count, word
	case notShape == nil:
		return shape, word
	case notMath == nil:
		return mathMode, word
	}
	return unknown, word
}

var shapeLike = regexp.MustCompile(`^\d+\s*[xX×*]\s*\d\S*`)

// resemblesCall tells a call, even a malformed one, from a title.
func resemblesCall(cells []string) bool {
	cells = filled(cells)
	if len(cells) > 1 && isRoutine(cells[0]) && strings.ContainsAny(strings.Join(cells[1:], ""), "0123456789") {
		return true
	}
	numbers := slices.DeleteFunc(slices.Clone(cells), func(c string) bool { return !isNumber(c) })
	return len(numbers) >= kernels.Gemm.Rank() || slices.ContainsFunc(cells, shapeLike.MatchString)
}

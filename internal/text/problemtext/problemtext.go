// Package problemtext holds the grammar of a problem as text, which package kernels,
// the command line and workload tables share:
//
//	ROUTINE [PRECISION] [SHAPE] [FORM] [MATH] [batch=N] [skew=N]
//
// Spaces or colons separate the parts, and those after the routine may come in any
// order. This package only tells which part is which; package kernels reads the values.
package problemtext

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/blastune/blastune/internal/dtype"
)

// Parts holds the text of each part, in lower case. A part that was left out is empty.
// On the command line, a part may be a list with commas.
type Parts struct {
	Routine, Precision, Shape, Form, Math, Batch, Skew string
}

// spacedKey matches "batch 7", which is how a problem is printed.
var spacedKey = regexp.MustCompile(`\b(batch|skew)\s+`)

// Split finds the parts of a text such as "gemm:f32:512x512x512:NT".
func Split(text string) (Parts, error) {
	text = spacedKey.ReplaceAllString(strings.ToLower(text), "$1=")
	words := strings.FieldsFunc(text, func(r rune) bool { return r == ':' || unicode.IsSpace(r) })
	if len(words) == 0 {
		return Parts{}, errors.New("it names no routine: write a problem such as gemm:f32:512x512x512")
	}
	parts := Parts{Routine: words[0]}
	for _, word := range words[1:] {
		part, value := parts.place(word)
		if *part != "" {
			return parts, fmt.Errorf("%q and %q both give the same part of the problem: keep one", *part, value)
		}
		if value == "" {
			return parts, fmt.Errorf("%q lacks its number: write it as in %s100", word, word)
		}
		*part = value
	}
	return parts, nil
}

// place gives the part that a word looks like. A misspelt word goes to the part that
// it resembles most, whose parser then says what is wrong with it.
func (p *Parts) place(word string) (part *string, value string) {
	if count, ok := strings.CutPrefix(word, "batch="); ok {
		return &p.Batch, count
	}
	if count, ok := strings.CutPrefix(word, "skew="); ok {
		return &p.Skew, count
	}
	first, _, _ := strings.Cut(word, ",")
	switch {
	case unicode.IsDigit(rune(word[0])):
		return &p.Shape, word
	case word == "strict" || strings.HasPrefix(word, "split"):
		return &p.Math, word
	case strings.ContainsAny(first, "0123456789") || slices.ContainsFunc(dtype.All(), func(t *dtype.Type) bool { return slices.Contains(t.Aliases, first) }):
		return &p.Precision, word
	}
	return &p.Form, word
}

// Numbers reads the batch count and the skew. One that was left out is 0.
func (p Parts) Numbers() (batch, skew int, err error) {
	if p.Batch != "" {
		if batch, err = strconv.Atoi(p.Batch); err != nil {
			return 0, 0, fmt.Errorf("malformed batch count %q: write a whole number, as in batch=100", p.Batch)
		}
	}
	if p.Skew != "" {
		if skew, err = strconv.Atoi(p.Skew); err != nil {
			return 0, 0, fmt.Errorf("malformed skew %q: write a whole number, as in skew=-2", p.Skew)
		}
	}
	return batch, skew, nil
}

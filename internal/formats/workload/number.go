package workload

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

var (
	// ambiguous matches a number whose only mark could be a decimal point or a thousands separator.
	ambiguous = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)
	grouped   = regexp.MustCompile(`^[1-9]\d{0,2}((,\d{3})+(\.0+)?|(\.\d{3})+(,0+)?|([\pZ'’_]\d{3})+([.,]0+)?)$`)
	decimals  = regexp.MustCompile(`[.,]0{1,2}$`)
	nonDigits = regexp.MustCompile(`\D`)
)

// wholeNumber reads a number as spreadsheets write it, in any locale.
func wholeNumber(what, text string) (int, error) {
	if n, err := strconv.Atoi(text); err == nil && n >= 0 {
		return n, nil
	}
	if ambiguous.MatchString(text) && strings.HasSuffix(text, "000") {
		return 0, fmt.Errorf("the %s %q is ambiguous: write it without a separator", what, text)
	}
	plain := strings.ReplaceAll(text, ",", ".")
	if grouped.MatchString(text) {
		plain = nonDigits.ReplaceAllString(decimals.ReplaceAllString(text, ""), "")
	}
	value, err := strconv.ParseFloat(plain, 64)
	if err != nil || value < 0 || value > 1<<53 || value != math.Trunc(value) {
		return 0, fmt.Errorf("the %s %q is no whole number from 0 up: write it in plain digits", what, text)
	}
	return int(value), nil
}

var numberLike = regexp.MustCompile(`^[-+]?\d[\d.,'’_\pZ]*([eE][-+]?\d+)?$`)

// isNumber reports whether a cell looks like a number, whole or not.
func isNumber(cell string) bool { return numberLike.MatchString(cell) }

func isWholeNumber(cell string) bool {
	_, err := wholeNumber("", cell)
	return err == nil
}

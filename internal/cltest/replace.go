package cltest

import (
	"strings"
	"testing"
)

// Replace replaces the first occurrence of old in a fixture's text. It fails the test if there
// is none, as the test would then check the fixture unchanged.
func Replace(tb testing.TB, text, old, replacement string) string {
	tb.Helper()
	if !strings.Contains(text, old) {
		tb.Fatalf("the text has no %q to replace", old)
	}
	return strings.Replace(text, old, replacement, 1)
}

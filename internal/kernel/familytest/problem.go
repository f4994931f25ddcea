package familytest

import (
	"testing"

	"github.com/blastune/blastune/kernels"
)

// Problem parses a problem as the commands take it, or fails the test.
func Problem(t testing.TB, text string) kernels.Problem {
	t.Helper()
	p, err := kernels.ParseProblem(text)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

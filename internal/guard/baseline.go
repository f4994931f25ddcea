package guard

import (
	"os"
	"strings"
	"testing"
)

// Baseline reads the lines of a file in the folder api, without its comments. A missing or
// empty baseline fails the test, since it would let every break pass.
func Baseline(tb testing.TB, path string) (lines []string) {
	tb.Helper()
	text, err := os.ReadFile(path)
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "#") {
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		tb.Fatalf("%s holds no baseline (%v); restore it from git", path, err)
	}
	return lines
}

package cltest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// WantNoProcessWith fails the test unless all copies of the test binary that were
// started with an environment entry, such as "BLASTUNE_HOME=/tmp/x", soon end.
func WantNoProcessWith(tb testing.TB, entry string) {
	tb.Helper()
	if !Eventually(func() bool { return ProcessesWith(tb, entry) == 0 }) {
		tb.Errorf("%d processes were left behind", ProcessesWith(tb, entry))
	}
}

// ProcessesWith counts the copies of the test binary that have an environment entry.
func ProcessesWith(tb testing.TB, entry string) (count int) {
	tb.Helper()
	self, err := os.Executable()
	Check(tb, err)
	links, err := filepath.Glob("/proc/[0-9]*/exe")
	Check(tb, err)
	for _, link := range links {
		if program, _ := os.Readlink(link); program != self {
			continue
		}
		env, _ := os.ReadFile(filepath.Join(filepath.Dir(link), "environ")) // it may just have ended
		if slices.Contains(strings.Split(string(env), "\x00"), entry) {
			count++
		}
	}
	return count
}

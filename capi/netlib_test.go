package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/blastune/blastune/internal/cltest"
)

// testNetlib runs Netlib's testers of CBLAS, from libblas-test, on the C library. They try
// both layouts, and check that nothing but the result changes.
func (in installation) testNetlib(t *testing.T) {
	found, _ := filepath.Glob("/usr/lib/*/blas/xdcblat2") // the pattern is well formed
	if len(found) == 0 {
		t.Fatal("this test needs Netlib's testers; run scripts/setup.sh --test")
	}
	folder := filepath.Dir(found[0])
	cblas := in.build(t, "cc", "-Wall", "-Werror", "-shared", "-fPIC", "testdata/netlib.c")
	testers := []string{"d2", "d3"}
	if inFull {
		testers = append(testers, "s2", "s3", "c2", "c3", "z2", "z3")
	}
	for _, tester := range testers {
		t.Run(tester, func(t *testing.T) {
			letter, level := tester[:1], tester[1:]
			stock, err := os.ReadFile(filepath.Join(folder, letter+"in"+level))
			cltest.Check(t, err)
			// The library reports bad arguments by status, and has no xerbla.
			input := rewrite(t, string(stock), `T( +LOGICAL FLAG, T TO TEST ERROR EXITS)`, "F$1")
			words := []string{"LD_PRELOAD=" + cblas, "LD_LIBRARY_PATH=" + folder, filepath.Join(folder, "x"+letter+"cblat"+level)}
			if !inFull {
				input, words = shortened(t, input, level), append(onOclgrind(t), words...)
			}
			cmd := command(t, words...)
			cmd.Stdin, cmd.Dir = strings.NewReader(input), t.TempDir()
			text, counts := traced(t, cmd)

			var calls int64
			for _, count := range counts {
				calls += count
			}
			// A tester's status is 0 even if it fails, and it marks every complaint with stars.
			passes, routines := strings.Count(text, "PASSED THE"), strings.Count(input, "cblas_")
			if want := sumOf(`\( *(\d+) CALLS\)`, text); passes != 2*routines || strings.Contains(text, "*****") || calls != want {
				t.Errorf("%d passes for %d routines in two layouts; %d of %d calls reached Blastune\n%s", passes, routines, calls, want, text)
			}
		})
	}
}

// shortened leaves two values in each list of a tester of real numbers.
func shortened(t *testing.T, input, level string) string {
	lists := map[string]string{"N": "0 3", "ALPHA": "0.0 0.7", "BETA": "0.0 0.9"}
	if level == "2" {
		lists["K"], lists["INCX AND INCY"] = "0 2", "1 -2"
	}
	for name, values := range lists {
		input = rewrite(t, input, fmt.Sprintf(`\d+ +NUMBER OF VALUES OF %s\n.*`, name), "2\n"+values)
	}
	return input
}

func rewrite(t *testing.T, text, pattern, replacement string) string {
	t.Helper()
	compiled := regexp.MustCompile(pattern)
	if !compiled.MatchString(text) {
		t.Fatalf("the tester's input has no %q", pattern)
	}
	return compiled.ReplaceAllString(text, replacement)
}

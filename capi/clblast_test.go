package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/blastune/blastune/kernels"
)

// inFull asks for all of other projects' test programs, at their own sizes and on the first
// device. That takes many minutes.
var inFull = os.Getenv("BLASTUNE_TEST_FULL") != ""

func (in installation) testRelinked(t *testing.T, platform string) {
	program := in.build(t, "c++", "-std=c++17", "-Wall", "-Werror", "testdata/clblast.cpp", "-lblastune-clblast")
	text, counts := traced(t, command(t, program, platform))
	last := kernels.Problem{Op: kernels.Scal, Precision: kernels.F32, Shape: kernels.N(3)}
	if !strings.Contains(text, "all match") || counts[last] != 1 {
		t.Errorf("the trace has %d calls of %v, want 1\n%s", counts[last], last, text)
	}
}

// sumOf adds up the numbers that a pattern's group matches.
func sumOf(pattern, text string) (sum int64) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		n, _ := strconv.ParseInt(match[1], 10, 64) // the group is digits
		sum += n
	}
	return sum
}

// testCLBlast runs CLBlast's own test programs, from clblast-tests, with the drop-in preloaded.
func (in installation) testCLBlast(t *testing.T) {
	routines := "amax omatcopy hpr"
	if inFull {
		routines = `swap scal copy axpy dot dotu dotc nrm2 asum amax gemv gbmv hemv hbmv hpmv symv sbmv spmv trmv tbmv tpmv trsv
			ger geru gerc her hpr her2 hpr2 syr spr syr2 spr2 gemm symm hemm syrk herk syr2k her2k trmm trsm
			had omatcopy axpybatched gemmbatched gemmstridedbatched`
	}
	for routine := range strings.FieldsSeq(routines) {
		t.Run(routine, func(t *testing.T) {
			// A program's status is not 0 if a case fails. It skips one that the library refuses,
			// and prints the code: some of its cases have too small a matrix or leading dimension.
			text, counts := traced(t, command(t, "LD_PRELOAD="+in.library("libblastune-clblast.so"), "clblast_test_x"+routine, "-verbose"))
			var calls int64
			for _, count := range counts {
				calls += count
			}
			passed, skipped := sumOf(`(\d+) test\(s\) passed`, text), sumOf(`(\d+) test\(s\) skipped`, text)
			badMatrices := int64(len(regexp.MustCompile(`-> -10(09|1[01456]) ->`).FindAllString(text, -1)))
			if passed == 0 || calls < passed || skipped != badMatrices {
				t.Errorf("%d cases passed in %d calls of Blastune, and %d were skipped, %d for a bad matrix\n%s",
					passed, calls, skipped, badMatrices, text)
			}
		})
	}
}

func (in installation) testWarnings(t *testing.T, platform string) {
	program := in.build(t, "cc", "-Wall", "-Werror", "../examples/clblast/timing.c", "-lblastune-clblast")
	missing := filepath.Join(t.TempDir(), "missing.json")
	text := output(t, command(t, "BLASTUNE_PROFILE="+missing, "BLASTUNE_TRACE="+program, program, platform, "64"))
	for _, want := range []string{"blastune: BLASTUNE_TRACE: ", missing, "sgemm 64: ", "sgemv 64: "} {
		if strings.Count(text, want) != 1 {
			t.Errorf("want %q once in\n%s", want, text)
		}
	}
}

package cltest

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const childVariable = "BLASTUNE_TEST_CHILD"

// InChild reports whether this process was started by [Rerun] for this test.
func InChild(tb testing.TB) bool { return os.Getenv(childVariable) == tb.Name() }

// Rerun runs the present test again in a new process with env added, and
// returns its output. It stops the test unless the child passes. Drivers read
// their settings once, so this is how a test gets other ones:
//
//	if !cltest.InChild(t) {
//		cltest.Rerun(t, "POCL_DEVICES=pthread pthread")
//		return
//	}
func Rerun(tb testing.TB, env ...string) string {
	tb.Helper()
	executable, err := os.Executable()
	Check(tb, err)
	pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(tb.Name()), "/", "$/^") + "$"
	cmd := exec.CommandContext(tb.Context(), executable, "-test.v", "-test.timeout=10m", "-test.run="+pattern)
	cmd.Env = append(append(os.Environ(), env...), childVariable+"="+tb.Name())
	output, err := cmd.CombinedOutput()
	if err != nil || !strings.Contains(string(output), "--- PASS: "+tb.Name()) {
		tb.Fatalf("with %q: %v\n%s", env, err, output)
	}
	return string(output)
}

// NoDriverEnv returns environment entries under which a process finds no driver.
func NoDriverEnv(tb testing.TB) []string { return vendorsEnv(tb.TempDir()) }

func vendorsEnv(dir string) []string {
	return []string{"OCL_ICD_VENDORS=" + dir + string(filepath.Separator), "OCL_ICD_FILENAMES=", "BLASTUNE_TEST_DEVICE=0"}
}

// OclgrindEnv returns environment entries under which a process has Oclgrind as
// its only device, with race checks on. Oclgrind reports faults to a log, not
// through error codes; findings returns that log, which is empty if all is well.
// BLASTUNE_TEST_OCLGRIND names Oclgrind's ICD library if it is not Debian's.
func OclgrindEnv(tb testing.TB) (env []string, findings func() string) {
	tb.Helper()
	library := cmp.Or(os.Getenv("BLASTUNE_TEST_OCLGRIND"), "/usr/lib/oclgrind/liboclgrind-rt-icd.so")
	if _, err := os.Stat(library); err != nil {
		tb.Fatalf("this test needs Oclgrind; run scripts/setup.sh --test: %v", err)
	}
	dir := tb.TempDir()
	Check(tb, os.WriteFile(filepath.Join(dir, "oclgrind.icd"), []byte(library+"\n"), 0o600))
	log := filepath.Join(dir, "log")
	return append(vendorsEnv(dir), "OCLGRIND_LOG="+log, "OCLGRIND_DATA_RACES=1"), func() string {
		tb.Helper()
		text, err := os.ReadFile(log)
		if !errors.Is(err, fs.ErrNotExist) {
			Check(tb, err)
		}
		return string(text)
	}
}

package main

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/runtime/trace"
	"github.com/blastune/blastune/kernels"
)

// command gives a command whose leading words of the form NAME=value set its environment.
func command(t *testing.T, words ...string) *exec.Cmd {
	first := slices.IndexFunc(words, func(word string) bool { return !strings.Contains(word, "=") })
	cmd := exec.CommandContext(t.Context(), words[first], words[first+1:]...)
	cmd.Env = append(os.Environ(), words[:first]...)
	return cmd
}

func output(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	text, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v (scripts/setup.sh --test installs what tests need)\n%s", cmd, err, text)
	}
	return string(text)
}

// matches runs a program that checks its own results.
func matches(t *testing.T, words ...string) {
	t.Helper()
	if text := output(t, command(t, words...)); !strings.Contains(text, "all match") {
		t.Error(text)
	}
}

// traced runs a program with a trace, and gives its output and its counts of calls.
func traced(t *testing.T, cmd *exec.Cmd) (text string, counts map[kernels.Problem]int64) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "trace.json")
	cmd.Env = append(cmd.Env, "BLASTUNE_TRACE="+path)
	text = output(t, cmd)
	loaded, err := trace.Load(path)
	if err != nil {
		t.Fatalf("no call reached Blastune: %v\n%s", err, text)
	}
	counts = map[kernels.Problem]int64{}
	for _, call := range loaded.Calls {
		counts[call.Problem] += call.Count
	}
	return text, counts
}

// installation is the library as install.sh leaves it.
type installation struct {
	prefix string
	// flags compile and link a program with it.
	flags []string
}

func install(t *testing.T) installation {
	prefix := t.TempDir()
	output(t, command(t, "./install.sh", prefix))
	t.Setenv("PKG_CONFIG_PATH", filepath.Join(prefix, "lib", "pkgconfig"))
	t.Setenv("BLASTUNE_HOME", prefix)
	return installation{prefix, append(strings.Fields(output(t, command(t, "pkg-config", "--cflags", "--libs", "blastune"))), "-lOpenCL")}
}

func (in installation) library(name string) string { return filepath.Join(in.prefix, "lib", name) }

func (in installation) build(t *testing.T, compile ...string) (program string) {
	t.Helper()
	program = filepath.Join(t.TempDir(), "program")
	output(t, command(t, slices.Concat(compile, []string{"-o", program}, in.flags)...))
	return program
}

// onOclgrind gives the environment for a program that makes many kinds of call. The
// simulator compiles much faster than a driver, and finds stray accesses too.
func onOclgrind(t *testing.T) []string {
	env, findings := cltest.OclgrindEnv(t)
	t.Cleanup(func() {
		if text := findings(); text != "" {
			t.Error(text)
		}
	})
	return env
}

// TestInstalledLibrary builds programs as a user would, and runs them.
func TestInstalledLibrary(t *testing.T) {
	in := install(t)
	platform := cltest.Device(t).Info().Platform
	t.Run("conventions", func(t *testing.T) {
		matches(t, in.build(t, "cc", "-std=c11", "-Wall", "-Wextra", "-Werror", "-pedantic", "-pthread", "testdata/calls.c"), platform)
	})
	t.Run("released symbols", func(t *testing.T) { in.build(t, "cc", "-std=c11", "-Werror", "../api/blastune.c") })
	t.Run("typed scalars", in.testTypedScalars)
	t.Run("ViennaCL", func(t *testing.T) {
		matches(t, in.build(t, "c++", "-w", "../examples/viennacl/product.cpp"), platform, "100")
	})
	t.Run("every routine", func(t *testing.T) {
		matches(t, append(onOclgrind(t), in.build(t, "cc", "testdata/cblas.c", "-lopenblas"))...)
	})
	// Python loads the library with dlopen. Debian's pyopencl is for Debian's interpreter.
	t.Run("pyopencl", func(t *testing.T) {
		python := cmp.Or(os.Getenv("BLASTUNE_TEST_PYTHON"), "/usr/bin/python3")
		matches(t, "PYOPENCL_CTX="+platform, python, "../examples/pyopencl/gemm.py", in.library("libblastune.so"))
	})
	t.Run("CLBlast example and warnings", func(t *testing.T) { in.testWarnings(t, platform) })
	t.Run("Netlib", in.testNetlib)
	t.Run("relinked from CLBlast", func(t *testing.T) { in.testRelinked(t, platform) })
	t.Run("CLBlast's tests", in.testCLBlast)
}

func (in installation) testTypedScalars(t *testing.T) {
	for call, compiles := range map[string]bool{
		"blastune_zscal(1, (blastune_complex_double){2, 0}, 0, 0, 1, 0, 0)": true,
		"blastune_zscal(1, (blastune_complex_float){2, 0}, 0, 0, 1, 0, 0)":  false,
		"blastune_zscal(1, 2.0, 0, 0, 1, 0, 0)":                             false,
		"blastune_sscal(1, &(double){2}, 0, 0, 1, 0, 0)":                    false,
	} {
		cmd := command(t, "cc", "-fsyntax-only", "-I"+filepath.Join(in.prefix, "include"), "-xc", "-")
		cmd.Stdin = strings.NewReader("#include <blastune.h>\nint main(void) { return " + call + "; }")
		if text, err := cmd.CombinedOutput(); (err == nil) != compiles {
			t.Errorf("%s: compiles is %t, want %t\n%s", call, err == nil, compiles, text)
		}
	}
}

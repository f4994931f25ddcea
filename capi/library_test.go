package main

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/blastune/blastune/internal/cltest"
)

func output(t *testing.T, words ...string) string {
	t.Helper()
	text, err := exec.CommandContext(t.Context(), words[0], words[1:]...).CombinedOutput()
	if err != nil {
		t.Fatalf("%q: %v (scripts/setup.sh --test installs what tests need)\n%s", words, err, text)
	}
	return string(text)
}

// TestInstalledLibrary builds programs as a user would, and runs them. They check their own results.
func TestInstalledLibrary(t *testing.T) {
	prefix := t.TempDir()
	output(t, "./install.sh", prefix)
	t.Setenv("PKG_CONFIG_PATH", filepath.Join(prefix, "lib", "pkgconfig"))
	t.Setenv("BLASTUNE_HOME", prefix)
	flags := append(strings.Fields(output(t, "pkg-config", "--cflags", "--libs", "blastune")), "-lOpenCL")
	platform := cltest.Device(t).Info().Platform
	build := func(t *testing.T, compile ...string) (program string) {
		program = filepath.Join(t.TempDir(), "program")
		output(t, append(append(compile, "-o", program), flags...)...)
		return program
	}
	matches := func(t *testing.T, words ...string) {
		if text := output(t, words...); !strings.Contains(text, "all match") {
			t.Error(text)
		}
	}
	t.Run("conventions", func(t *testing.T) {
		matches(t, build(t, "cc", "-std=c11", "-Wall", "-Wextra", "-Werror", "-pedantic", "-pthread", "testdata/calls.c"), platform)
	})
	t.Run("ViennaCL", func(t *testing.T) {
		matches(t, build(t, "c++", "-w", "../examples/viennacl/product.cpp"), platform, "100")
	})
	// The simulator compiles so many programs much faster than a driver.
	t.Run("every routine", func(t *testing.T) {
		program := build(t, "cc", "testdata/cblas.c", "-lopenblas")
		env, findings := cltest.OclgrindEnv(t)
		matches(t, slices.Concat([]string{"env"}, env, []string{program})...)
		if text := findings(); text != "" {
			t.Error(text)
		}
	})
}

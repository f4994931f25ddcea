package main

import (
	"os/exec"
	"path/filepath"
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
	device := cltest.Device(t).Info()
	for name, compile := range map[string][]string{
		"C":        {"cc", "-std=c11", "-Wall", "-Wextra", "-Werror", "-pedantic", "-pthread", "testdata/calls.c"},
		"ViennaCL": {"c++", "-w", "../examples/viennacl/product.cpp"},
	} {
		t.Run(name, func(t *testing.T) {
			program := filepath.Join(prefix, name)
			output(t, append(append(compile, "-o", program), flags...)...)
			if text := output(t, program, device.Platform, "100"); !strings.Contains(text, "all match") {
				t.Error(text)
			} else {
				t.Log(text)
			}
		})
	}
}

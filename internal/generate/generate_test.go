package main

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/blastune/blastune/internal/dtype"
	"github.com/blastune/blastune/internal/kernel/binding"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	files, err := generate("../..")
	if err != nil || len(files) != len(outputs) {
		t.Fatalf("%d files: %v", len(files), err)
	}
	for path, want := range files {
		if got, err := os.ReadFile(path); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s is out of date: run go generate ./kernels (error: %v)", path, err)
		}
	}
}

func TestEveryElementTypeHasItsSpelling(t *testing.T) {
	for _, e := range dtype.All() {
		if spellings[e].goType == "" || spellings[e.Accumulator()].cType == "" {
			t.Errorf("%s is missing from spellings in names.go", e.Name)
		}
	}
}

func TestAMalformedBindingIsNamed(t *testing.T) {
	for text, culprit := range map[string]string{
		"f(n, x[n":         "f(n, x[n",
		"f":                "is no call",
		"f(op(x[n]))":      "op(x[n])",
		"f(a[m, n, k])":    "a[m, n, k]",
		"f(band(alpha))":   "band(alpha)",
		"f(real(a[m, n]))": "real(a[m, n])",
	} {
		if _, err := parseBinding(binding.Binding{C: text, Go: "F()"}); err == nil || !strings.Contains(err.Error(), culprit) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

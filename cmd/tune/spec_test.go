package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/blastune/blastune/cmd/tune/internal/specview"
)

const stencilSpec = "../../examples/stencil/stencil.json"

func TestSpecCommandsShowTheExample(t *testing.T) {
	scratchHome(t)
	for want, args := range map[string][]string{
		"900 of 1125 combinations":      {"check", stencilSpec},
		`"variants": 900`:               {"check", stencilSpec, "--json"},
		"no profile has a winner":       {"best", stencilSpec},
		"global size 32x64; local size": {"source", stencilSpec, "--variant", "WIDTH=4", "--shape", "100x50"},
	} {
		if r := tune(t, append([]string{"spec"}, args...)...); r.status != exitDone || !strings.Contains(r.stdout, want) {
			t.Errorf("%q: got %+v", args, r)
		}
	}
	for _, args := range [][]string{
		{"spec", "source", stencilSpec, "--variant", "WIDTH=3"},
		{"run", "--spec", stencilSpec, "--shape", "64"},
		{"run", "--spec", stencilSpec, "--op", "gemm"},
		{"run", "--unverified"},
	} {
		if r := tune(t, args...); r.status != exitUsage {
			t.Errorf("%q: got %+v", args, r)
		}
	}
}

func TestSpecWithoutSizesOrReference(t *testing.T) {
	path := filepath.Join(scratchHome(t), "fill.json")
	t.Setenv("TMPDIR", t.TempDir())
	const text = `{"kernel": "gemm", "source": "__kernel void gemm(__global int* x) { x[get_global_id(0)] = 1; }", "parameters": {"G": 8},
		"global": 64, "local": "G", "arguments": [{"name": "x", "type": "int", "count": 64, "access": "write"}]}`
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	if r := tune(t, "run", "--spec", path); r.status != exitFailed || !strings.Contains(r.stderr, "--unverified") {
		t.Errorf("without a reference: %+v", r)
	}
	if r := tune(t, "run", "--spec", path, "--unverified", "--budget", "20s"); r.status != exitDone || !strings.Contains(r.stderr, "gemm_kernel is unverified") {
		t.Errorf("unverified: %+v", r)
	}
	var v specview.Variant
	r := tune(t, "spec", "best", path, "--json")
	if err := json.Unmarshal([]byte(r.stdout), &v); err != nil || !v.Tuned || v.Verified || !slices.Equal(v.Local, []int{8}) {
		t.Errorf("got %+v, %v", r, err)
	}
}

package main

import (
	"encoding/json"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/blastune/blastune/cmd/tune/internal/doctor"
	"github.com/blastune/blastune/internal/cltest"
)

func TestDoctorPassesAndChangesNothing(t *testing.T) {
	dir := scratchHome(t)
	r := tune(t, "doctor", "--json", "--device", strconv.Itoa(cltest.Index(t)))
	var findings []doctor.Finding
	if err := json.Unmarshal([]byte(r.stdout), &findings); err != nil || r.status != exitDone {
		t.Fatalf("%+v: %v", r, err)
	}
	seen := map[string]bool{}
	for _, f := range findings {
		seen[f.Check] = true
	}
	for _, check := range []string{"loader", "drivers", "device", "timer", "noise", "profiles", "results", "cache"} {
		if !seen[check] {
			t.Errorf("no finding on %s:\n%s", check, r.stdout)
		}
	}
	if left, err := os.ReadDir(dir); len(left) > 0 || err != nil {
		t.Errorf("it left %v, error %v", left, err)
	}
	if r := tune(t, "doctor", "--device", "99"); r.status != exitUsage {
		t.Errorf("with no such device: %+v", r)
	}
}

func TestDoctorWithoutADriver(t *testing.T) {
	if !cltest.InChild(t) {
		cltest.Rerun(t, cltest.NoDriverEnv(t)...)
		return
	}
	scratchHome(t)
	if r := tune(t, "doctor"); r.status != exitFailed || !strings.Contains(r.stdout, "fix: install") || !strings.Contains(r.stdout, "cache") {
		t.Errorf("%+v", r)
	}
}

package doctor

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/kernel/familytest"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/profiles"
)

// expect looks for a finding with the status whose detail and fix hold the words.
func expect(t *testing.T, findings []Finding, status Status, words ...string) {
	t.Helper()
	if !slices.ContainsFunc(findings, func(f Finding) bool {
		lacks := func(word string) bool { return !strings.Contains(f.Detail+"\n"+f.Fix, word) }
		return f.Status == status && (f.Fix == "") == (status == OK) && !slices.ContainsFunc(words, lacks)
	}) {
		t.Errorf("no %s finding with %q among %+v", status, words, findings)
	}
}

func scratchHome(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("BLASTUNE_HOME", dir)
	t.Setenv("BLASTUNE_PROFILE", "")
	return dir
}

func write(t *testing.T, path, text string) {
	t.Helper()
	cltest.Check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	cltest.Check(t, os.WriteFile(path, []byte(text), 0o600))
}

func TestMiscompiledProbeIsCaught(t *testing.T) {
	q := cltest.Queue(t, cl.Profiling)
	for fault, words := range map[string][]string{"x >> 14": {"instead of", "driver"}, "x >>": {"build", "compiler"}} {
		_, err := probe(q, strings.Replace(probeSource, "x >> 15", fault, 1))
		if err == nil {
			t.Fatalf("a probe with %q passed", fault)
		}
		expect(t, []Finding{failedProbe(q.Device(), err)}, Failed, words...)
	}
}

func TestTimerAndNoise(t *testing.T) {
	host := []float64{1, 1, 1, 1, 1, 9}
	for _, c := range []struct {
		device       []float64
		timer, noise Status
	}{
		{[]float64{.9, .9, .91, .9, .9, .9}, OK, OK},
		{[]float64{.9, .5, .6, .8, .5, 2}, OK, Warning},
		{[]float64{.9, 0, .9, .9, .9, .9}, Warning, OK},
		{[]float64{.02, .02, .02, .02, .02, .02}, Warning, OK},
		{[]float64{40, 40, 40, 40, 40, 40}, Warning, OK},
	} {
		expect(t, []Finding{judgeTimer(timings{c.device, host})}, c.timer)
		expect(t, []Finding{judgeNoise(timings{c.device, host}, true)}, c.noise)
	}
}

func TestEntries(t *testing.T) {
	scratchHome(t)
	device := engine.Describe(cltest.Device(t))
	device.Name = "A device that ships with no profile"
	expect(t, checkEntries(3, device), Warning, "not tuned", "tune run --device 3")

	problem := kernels.Problem{Op: kernels.Axpy, Precision: kernels.F32, Shape: kernels.N(4096)}
	entry := profiles.Entry{Key: profiles.Key{Problem: problem}, Variant: registry.Defaults(device, problem)[0], Seconds: 1}
	path, err := profiles.UserPath(device.Identity)
	cltest.Check(t, err)
	store := func() {
		cltest.Check(t, profiles.Update(path, &profiles.Profile{Device: device.Identity, Entries: []profiles.Entry{entry}}))
	}
	store()
	expect(t, checkEntries(0, device), OK, path, "entries: 1")
	upgraded := device
	upgraded.Driver += ".1"
	expect(t, checkEntries(0, upgraded), Warning, "stale: 1", "tune run")
	entry.Variant.Family = "gone"
	store()
	expect(t, checkEntries(0, device), Warning, "unusable: 1", "gone")
}

func TestOnlyWhatTuningCanRenewIsWarnedOf(t *testing.T) {
	device := familytest.PlainGPU
	problem := kernels.Problem{Op: kernels.Axpy, Precision: kernels.F32, Shape: kernels.N(4096)}
	profile := &profiles.Profile{Device: device.Identity, Entries: []profiles.Entry{
		{Key: profiles.Key{Problem: problem}, Variant: registry.Defaults(device, problem)[0]},
		{Key: profiles.Key{Problem: problem}, Variant: kernels.Variant{Family: "gone"}},
	}}
	device.Driver += ".1"
	for origin, status := range map[profiles.Origin]Status{profiles.FromShipped: OK, profiles.FromUser: Warning, profiles.FromEnvironment: Warning} {
		finding := judgeProfile(profiles.Found{Profile: profile, Origin: origin}, device, "tune run")
		expect(t, []Finding{finding}, status, string(origin), "stale: 1", "unusable: 1")
	}
}

func TestDamagedState(t *testing.T) {
	dir := scratchHome(t)
	write(t, filepath.Join(dir, "profiles", "torn.json"), `{"blastune`)
	write(t, filepath.Join(dir, "cache", "x.clbin"), strings.Repeat("x", 100))
	write(t, filepath.Join(dir, "results"), "a file in the folder's place")
	t.Setenv("BLASTUNE_PROFILE", filepath.Join(dir, "absent.json"))
	var findings []Finding
	err := Run(t.Context(), nil, func(f Finding) { findings = append(findings, f) })
	if err == nil || !strings.HasPrefix(err.Error(), "3 ") {
		t.Errorf("got error %v, want 3 failures", err)
	}
	expect(t, findings, Failed, "torn.json", "tune again")
	expect(t, findings, Failed, "BLASTUNE_PROFILE", "absent.json")
	expect(t, findings, Failed, "results cannot be written", "BLASTUNE_HOME")
	expect(t, findings, Warning, "damaged: 1")
}

func TestFindingsCannotSteerTheTerminal(t *testing.T) {
	var out strings.Builder
	warning("profiles", "a\x1b[2J\nb", "c\x1b").Write(&out)
	if text := out.String(); strings.Contains(text, "\x1b") || strings.Count(text, "\n") != 2 {
		t.Errorf("printed %q", text)
	}
}

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/params"
	"github.com/blastune/blastune/profiles"
	"github.com/blastune/blastune/results"
)

var comparedProblem = kernels.Problem{Op: kernels.Axpy, Precision: kernels.F32, Shape: kernels.N(1000)}

// journalOf saves a run of one trial, with an interval of ± spread. A time of 0 is a wrong result.
func journalOf(t *testing.T, unroll int, seconds, spread float64) string {
	t.Helper()
	trial := results.Trial{
		Problem: comparedProblem, Variant: kernels.Variant{Family: "map", Config: params.Config{"Unroll": unroll}}, Status: results.OK,
		Time: results.Timing{Median: seconds, Low: seconds * (1 - spread), High: seconds * (1 + spread)},
	}
	if seconds == 0 {
		trial.Status = results.Wrong
	}
	run := &results.Run{
		Header: results.Header{Tool: "blastune test", Device: kernels.Device{Identity: kernels.Identity{Name: "GPU"}}}, Trials: []results.Trial{trial},
		Spaces: []results.Space{{Problem: comparedProblem, Family: "map", Params: []params.Param{{Name: "Unroll", Values: []int{1, 2}}}}},
	}
	path, err := results.Save(t.TempDir(), run)
	cltest.Check(t, err)
	return path
}

func TestReportAndExport(t *testing.T) {
	out, journal := filepath.Join(scratchHome(t), "out"), journalOf(t, 2, 2e-3, 0.01)
	tune(t, "report", "--out", out).want(t, exitFailed, `no results in .* "tune run"`)
	tune(t, "report", journal, "--out", out, "--plots", "gif").want(t, exitUsage, `svg, png, pdf`)
	tune(t, "report", journal, "--out", out, "--only", "gemm").want(t, exitUsage, `no problem matches "gemm".*axpy f32 1000`)
	if _, err := os.Stat(out); err == nil {
		t.Error("a refused command made its folder")
	}
	tune(t, "report", journal, "--out", out, "--only", "AXPY:f32", "--plots", "SVG", "--json").want(t, exitDone, `(?s)index.html.*roofline.svg`)
	tune(t, "export", journal, "--format", "markdown").want(t, exitDone, `\| axpy f32 1000 \| 2.00 ms \(±1.0%\)`)
	tune(t, "export", journal, "--out", journal).want(t, exitUsage, `one of the inputs`)
	for _, format := range []string{"kernel-tuner", "t4"} {
		path := filepath.Join(out, format+".json")
		tune(t, "export", journal, "--format", format, "--out", path).want(t, exitDone, `^$`)
		tune(t, "export", path, "--table", "trials").want(t, exitDone, `,ok,0.002,.*,Unroll=2,`)
		tune(t, "report", path, "--out", out).want(t, exitDone, `index.html`)
	}
}

func TestCompare(t *testing.T) {
	before, profile := journalOf(t, 2, 1e-3, 0.01), filepath.Join(t.TempDir(), "profile.json")
	cltest.Check(t, profiles.Update(profile, &profiles.Profile{Device: kernels.Identity{Name: "GPU"}, Entries: []profiles.Entry{
		{Key: profiles.Key{Problem: comparedProblem}, Variant: kernels.Variant{Family: "map"}, Seconds: 2e-3, Low: 1.9e-3, High: 2.1e-3},
	}}))
	for _, c := range []struct {
		after   string
		status  int
		pattern string
	}{
		{journalOf(t, 2, 1.5e-3, 0.01), exitDone, `1.50 ms .* - +- +unchanged`},
		{journalOf(t, 1, 0.5e-3, 0.01), exitDone, `-50.0% .* faster`},
		{journalOf(t, 1, 1.04e-3, 0.01), exitDone, `\+4.0% .* slower`},
		{journalOf(t, 1, 1.1e-3, 0.2), exitDone, `\+10.0% .* tie`},
		{journalOf(t, 1, 1.1e-3, 0.01), exitFailed, `more than 5% slower in B: axpy f32 1000 \(\+10.0%\)`},
		{journalOf(t, 1, 1.1e-3, 0), exitFailed, `untested`},
		{journalOf(t, 1, 0, 0), exitFailed, `failed in B`},
		{profile, exitFailed, `\+100.0% .* slower +changed`},
	} {
		tune(t, "compare", before, c.after, "--fail-slower", "5%").want(t, c.status, c.pattern)
	}
	damaged := filepath.Join(t.TempDir(), "damaged.json")
	cltest.Check(t, os.WriteFile(damaged, []byte(`{"version": 1, "device": {"name": "GPU"}, "entries": [{"seconds": "n/a"}]}`), 0o600))
	tune(t, "export", damaged).want(t, exitDone, `warning: left out 1 of the 1 entries`)
	tune(t, "compare", before, profile, "--json").want(t, exitDone, `"verdict": "slower"`)
	tune(t, "compare", before, profile, "--fail-slower", "5").want(t, exitUsage, `as in 5%`)
	tune(t, "compare", before, profile, "--only", "gemm").want(t, exitFailed, `no timed problem in common`)
}

func TestTheGateSeesWhatAProfileHasLost(t *testing.T) {
	entry := func(n, unroll int, defaultSeconds float64) profiles.Entry {
		p := comparedProblem
		p.Shape = kernels.N(n)
		return profiles.Entry{
			Key: profiles.Key{Problem: p}, Variant: kernels.Variant{Family: "map", Config: params.Config{"Unroll": unroll}},
			Seconds: 1e-3, Low: 0.99e-3, High: 1.01e-3, DefaultSeconds: defaultSeconds,
		}
	}
	profileOf := func(entries ...profiles.Entry) string {
		path := filepath.Join(t.TempDir(), "profile.json")
		cltest.Check(t, profiles.Update(path, &profiles.Profile{Device: kernels.Identity{Name: "GPU"}, Entries: entries}))
		return path
	}
	kept := entry(1000, 2, 2e-3)
	withSelector := func(gain float64) string {
		path := profileOf(kept)
		cltest.Check(t, profiles.Update(path, &profiles.Profile{
			Device: kernels.Identity{Name: "GPU"}, Selectors: []profiles.Selector{{Problem: kernels.Problem{Op: kernels.Dot, Precision: kernels.F32}, Gain: gain}},
		}))
		return path
	}
	selecting := withSelector(1.2)
	tune(t, "compare", withSelector(1.5), selecting, "--fail-slower", "5%").want(t, exitFailed, `slower in B: dot f32 \(\+25.0%\)`)
	tune(t, "compare", selecting, withSelector(1.5), "--fail-slower", "5%").want(t, exitDone, `dot f32 .*-20.0%`)
	tune(t, "compare", selecting, profileOf(kept), "--fail-slower", "5%").want(t, exitFailed, `slower in B: dot f32 \(\+20.0%\)`)
	tune(t, "compare", selecting, selecting, "--fail-slower", "5%").want(t, exitDone, `unchanged`)
	for _, c := range []struct {
		lost    profiles.Entry
		status  int
		pattern string
	}{
		{entry(1e6, 2, 3e-3), exitFailed, `\+200.0% .* lost; B would run the default`},
		{entry(1e6, 2, 1.01e-3), exitDone, `\+1.0% .* lost`},
		{entry(1e6, 2, 0), exitFailed, `axpy f32 1000000 \(lost\)`},
		{entry(1100, 2, 3e-3), exitDone, `axpy f32 1100 .* unchanged`},
		{entry(1100, 4, 3e-3), exitFailed, `B would run the variant of 1000`},
	} {
		for _, only := range []string{"", c.lost.Shape.String()} {
			tune(t, "compare", profileOf(kept, c.lost), profileOf(kept), "--fail-slower", "5%", "--only", only).want(t, c.status, c.pattern)
		}
	}
}

func TestKernelPrintsAndRunsARoutine(t *testing.T) {
	tuningHome(t)
	tune(t, "kernel", "axpy:4096", "--variant", "map Unroll=2").want(t, exitDone, `(?s)// variant +map .*Unroll=2.*global size.*__kernel`)
	tune(t, "kernel", "axpy:4096", "--run").want(t, exitDone, `ok: right in \d+ cases; [\d.]+ .?s`)
	tune(t, "kernel", "axpy:4096", "--variant", "Unroll=77").want(t, exitFailed, `Unroll is 77, not one of`)
	tune(t, "kernel", "axpy:4096", "--variant", "reduce").want(t, exitFailed, `choose from map`)
	tune(t, "kernel", "axpy,dot:4096").want(t, exitUsage, `names 2 problems`)
}

const (
	faultySource = `kernel void plain(global int *y) { y[get_global_id(0)] = 7; }
kernel void fill(global int *y) {
#if FAULT == 1
#error refused on purpose
#endif
	y[get_global_id(0)] = FAULT == 2 ? 8 : 7;
}`
	faultySpec = `{"version": 1, "kernel": "fill", "file": "fill.cl", "sizes": {"N": 64}, "parameters": {"FAULT": [0, 1, 2, 3]}, "default": {"FAULT": 0},
"constraints": ["FAULT < 3"], "global": ["N"], "arguments": [{"name": "y", "type": "int", "count": "N", "access": "write"}], "reference": {"kernel": "plain", "global": ["N"]}}`
)

func TestReportedCommandsReproduceFailures(t *testing.T) {
	dir := tuningHome(t)
	spec := filepath.Join(dir, "it's a $spec.json")
	cltest.Check(t, os.WriteFile(spec, []byte(faultySpec), 0o600))
	cltest.Check(t, os.WriteFile(filepath.Join(dir, "fill.cl"), []byte(faultySource), 0o600))
	tune(t, "run", "--spec", spec, "--budget", "5m").want(t, exitDone, `build 1, wrong 1`)
	commands := regexp.MustCompile(`(?m)^tune (kernel .*)$`).FindAllStringSubmatch(tune(t, "export", "--format", "markdown").stdout, -1)
	wants := []string{`(?s)\(build\).*refused on purpose`, `\(wrong\)`, `breaks the constraint: FAULT < 3`}
	if len(commands) != len(wants) {
		t.Fatalf("the report gives the commands %q", commands)
	}
	for i, command := range commands {
		process := tuneProcess(t)
		shell := exec.CommandContext(t.Context(), "sh", "-c", `"$0" `+command[1], process.Path)
		var said strings.Builder
		shell.Env, shell.Stderr = process.Env, &said
		_ = shell.Run() // its status is checked below
		reply{shell.ProcessState.ExitCode(), "", said.String()}.want(t, exitFailed, wants[i])
	}
}

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/blastune/blastune/cmd/tune/internal/ui/summary"
	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/profiles"
)

// tuningHome is a scratch home whose runs wait for no other test's.
func tuningHome(t *testing.T) string {
	t.Helper()
	t.Setenv("TMPDIR", t.TempDir())
	return scratchHome(t)
}

func (r reply) want(t *testing.T, status int, pattern string) {
	t.Helper()
	if r.status != status || !regexp.MustCompile(pattern).MatchString(r.stdout+r.stderr) {
		t.Errorf("want status %d and %q, got %d and:\n%s%s", status, pattern, r.status, r.stdout, r.stderr)
	}
}

// tuneProcess is the command as a process of its own.
func tuneProcess(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	executable, err := os.Executable()
	cltest.Check(t, err)
	cmd := exec.CommandContext(t.Context(), executable, args...)
	cmd.Env = append(os.Environ(), asCommand+"=1")
	return cmd
}

func TestRunTunesAWorkloadAndMergeMovesIt(t *testing.T) {
	first := tuningHome(t)
	workload := filepath.Join(first, "layers.csv")
	cltest.Check(t, os.WriteFile(workload, []byte("Routine;N;Calls\r\nsaxpy;4096;500\r\n"), 0o600))
	got := tune(t, "run", "--workload", workload, "--budget", "1ms")
	got.want(t, exitDone, `(?s)routine +shape +default +tuned +gain +speed.*axpy f32 +4096 .*s +[\d.]+×.* GB/s.*whole workload: .*profile: .*tune report`)
	if !strings.Contains(got.stderr, "left, 1/1 done") || strings.ContainsAny(got.stderr, "\r\x1b") || strings.Contains(got.stdout, " left") {
		t.Errorf("progress is not in plain lines on stderr: %q", got.stderr)
	}

	var devices []summary.Device
	cltest.Check(t, json.Unmarshal([]byte(tune(t, "run", "axpy:8192", "--budget", "1ms", "--json").stdout), &devices))
	profile, err := profiles.Load(devices[0].Profile)
	if cltest.Check(t, err); len(profile.Entries) != 2 {
		t.Errorf("two runs left %d entries", len(profile.Entries))
	}

	scratchHome(t)
	tune(t, "merge", workload).want(t, exitFailed, "layers.csv is truncated, or neither a journal nor a profile")
	tune(t, "merge", first).want(t, exitDone, `changed +profile\n.* 2 +2 +2 `)
}

func TestRunRefusesBadInput(t *testing.T) {
	tuningHome(t)
	for args, message := range map[string]string{
		"--device 99":                            `"99"; choose from 0 \(`,
		"--device quantum":                       `"quantum"; choose from`,
		"--op gemmm":                             `unknown routine "gemmm": use one of .*level1`,
		"--precision f128":                       `unknown precision "f128": use`,
		"--op ger --precision f16":               `ger has no precision "f16": use`,
		"--shape 12xx3":                          `malformed shape "12xx3": write`,
		"--op gemm --shape 64x64":                `does not suit gemm: write it as MxNxK`,
		"--op gemm --shape 900000x900000x900000": `largest buffer .* use a smaller shape`,
		"--op gemm --shape 0x64x64":              `nothing to time`,
		"--budget 60":                            `must be a duration`,
		"--budget 0s":                            `give a time`,
		"--budget -1s":                           `negative`,
		"--cache lukewarm":                       `use warm, cold or auto`,
		"--strategy luck":                        `choose one of model`,
		"--shard 3/2":                            `write i/n`,
		"gemm:f31":                               `unknown precision "f31"`,
		"dot --workload layers.csv":              `separate runs`,
		"--queues 0":                             `use 1 or more`,
		"--workload layers.csv --shape 64x64x64": `workload`,
	} {
		tune(t, append([]string{"run"}, strings.Fields(args)...)...).want(t, exitUsage, message)
	}
	tune(t, "run", "--workload", "missing.csv").want(t, exitFailed, "missing.csv: no such file")
}

func TestRunWithoutADriverSaysWhatToInstall(t *testing.T) {
	tuningHome(t)
	cmd := tuneProcess(t, "run")
	cmd.Env = append(cmd.Env, cltest.NoDriverEnv(t)...)
	output, _ := cmd.CombinedOutput()
	reply{cmd.ProcessState.ExitCode(), "", string(output)}.want(t, exitFailed, "pocl-opencl-icd")
}

func TestDevicesVersionAndCompletion(t *testing.T) {
	name := cltest.Device(t).Info().Name
	tune(t, "devices").want(t, exitDone, `command buffers\n(?s:.*)`+regexp.QuoteMeta(name))
	tune(t, "devices", "--json").want(t, exitDone, `"index": 0(?s:.*)"sync_devices": \[`)
	tune(t, "--version").want(t, exitDone, `tune version \S+`)
	tune(t, "__complete", "run", "--op", "dot,gemv").want(t, exitDone, `^dot,gemv\n`)
	tune(t, "__complete", "run", "--device", "").want(t, exitDone, `(?m)^0\t`)
}

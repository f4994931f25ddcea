package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/blastune/blastune/internal/cltest"
)

// varying lists the parts of the first page's output that differ between machines and runs,
// each with the text that stands in for it.
var varying = []struct{ pattern, replacement string }{
	{`(?m)^\d+ +(CPU|GPU) .*\n?`, ""},
	{`(?m)^(device \d+: |The product on ).*?( is right\.)?$`, "${1}DEVICE$2"},
	{`\S*/[^\s)]+(\.jsonl?)`, "PATH$1"},
	{`[\d.]+ (µs|ms|s)\b`, "TIME"},
	{`[\d.]+×( \([\d.]+–[\d.]+\))?`, "GAIN"},
	{`[\d.]+ (GFLOP/s|trials|GiB)`, "N $1"},
	{`(?m)(new: \S+|the default|as before)$`, "CHOICE"},
	{`\S+( \w+=\d+)+`, "VARIANT"},
	{`(?m); rejected: .*$`, ""},
	{` +`, " "},
}

func withoutVarying(output string) string {
	for _, v := range varying {
		output = regexp.MustCompile(v.pattern).ReplaceAllString(output, v.replacement)
	}
	return strings.TrimSpace(output)
}

// The page's console blocks are run in order, as a reader would type them.
func TestGettingStartedShowsRealOutput(t *testing.T) {
	checkout, err := filepath.Abs(repository)
	cltest.Check(t, err)
	page, err := os.ReadFile(filepath.Join(checkout, "docs", "getting-started.md"))
	cltest.Check(t, err)
	bin := t.TempDir()
	t.Setenv("GOBIN", bin)
	typeCommand(t, checkout, regexp.MustCompile("go install [^`]*").FindString(string(page)))
	typeCommand(t, checkout, filepath.Join(bin, "tune")+" --help")
	t.Chdir(tuningHome(t))
	steps := regexp.MustCompile("(?s)```console\n\\$ ([^\n]+)\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	for _, step := range steps {
		command, shown := step[1], step[2]
		if got := typeCommand(t, checkout, command); withoutVarying(got) != withoutVarying(shown) {
			t.Errorf("%s printed\n%s\nand the page shows\n%s", command, got, shown)
		}
	}
	report, err := os.ReadFile(filepath.Join("blastune-report", "index.html"))
	if cltest.Check(t, err); !strings.Contains(string(report), "f32 limit: ") {
		t.Error("the report's roofline has no roof")
	}
}

// typeCommand gives the standard output of "tune ...", or of another program in the checkout.
func typeCommand(t *testing.T, checkout, command string) string {
	t.Helper()
	words := strings.Fields(command)
	if words[0] == "tune" {
		r := tune(t, words[1:]...)
		r.want(t, exitDone, "")
		return r.stdout
	}
	var stderr strings.Builder
	process := exec.CommandContext(t.Context(), words[0], words[1:]...)
	process.Dir, process.Stderr = checkout, &stderr
	stdout, err := process.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, &stderr)
	}
	return string(stdout)
}

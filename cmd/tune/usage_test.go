package main

import (
	"context"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func eachCommand(list []*cobra.Command, path []string, visit func(cmd *cobra.Command, path []string)) {
	for _, cmd := range list {
		here := slices.Concat(path, []string{cmd.Name()})
		visit(cmd, here)
		eachCommand(cmd.Commands(), here, visit)
	}
}

func TestEveryHelpHasExamplesAndPlainSwitches(t *testing.T) {
	eachCommand(commands(), nil, func(_ *cobra.Command, path []string) {
		help := tune(t, append(path, "--help")...)
		if help.want(t, exitDone, "Examples:\n  tune "+strings.Join(path, " ")); strings.Contains(help.stdout, "true|false") {
			t.Errorf("%s has cluttered flags:\n%s", path, help.stdout)
		}
		tune(t, append(path, "--no-such-flag")...).want(t, exitUsage, "unknown flag")
	})
	tune(t, "devices", "--json=false").want(t, exitDone, `^device `)
}

var shellWord = regexp.MustCompile(`"[^"]*"|\S+`)

// parseCommandLine checks a line that starts with "tune", without running it.
func parseCommandLine(line string) error {
	line, _, _ = strings.Cut(line, ">")
	cmd, words, err := newRoot(io.Discard, io.Discard).Find(shellWord.FindAllString(line, -1)[1:])
	if err == nil {
		err = cmd.ParseFlags(words)
	}
	if err == nil {
		err = cmd.ValidateArgs(cmd.Flags().Args())
	}
	if err == nil {
		err = checkUsage(cmd, cmd.Flags().Args())
	}
	return err
}

func TestExamplesAreAcceptedAsTheyAreWritten(t *testing.T) {
	eachCommand(commands(), nil, func(cmd *cobra.Command, _ []string) {
		for line := range strings.Lines(cmd.Example) {
			if err := parseCommandLine(line); err != nil {
				t.Errorf("%s: %v", line, err)
			}
		}
	})
}

func TestWrongUsageIsExplained(t *testing.T) {
	tuningHome(t)
	for args, message := range map[string]string{
		"run|--device|":        "--device has an empty value",
		"run|--op|dot,":        "--op has an empty value",
		"run|--workload|":      "--workload has an empty value",
		"run|--shard=":         "--shard has an empty value",
		"merge|--out||a.jsonl": "--out has an empty value",
		"verify|":              "an argument is empty",
		"bench|:":              "names no routine",
		"replay":               `arguments \(0\): write tune replay FILE`,
		"devices|0":            `arguments \(1\): write tune devices`,
		"help|nothing":         `unknown command "nothing"`,
		"help|profile|nothing": `unknown command "nothing"`,
		"completion|cobol":     `unknown command "cobol"`,
		"run|--\x1b[2J":        `unknown flag: -- \[2J`,
		"profile|explain":      `name the call`,
		"warm|dot:5x5":         `does not suit dot`,
	} {
		tune(t, strings.Split(args, "|")...).want(t, exitUsage, message)
	}
	tune(t, "help", "profile", "show").want(t, exitDone, "tune profile show")
	tune(t, "completion", "bash").want(t, exitDone, "bash completion")
}

func TestOnlyPathsCompleteAsFiles(t *testing.T) {
	const files, noFiles = `(?m)^:0$`, `(?m)^:4$`
	for args, offer := range map[string]string{
		"run --seed ": noFiles, "replay --evals ": noFiles, "doctor ": noFiles, "run --workload ": files, "merge ": files,
		"run gemm": `^gemm\n:`, "bench head": `^headline\n:`, "replay --strategy ge": `(?m)^genetic$`,
	} {
		tune(t, strings.Split("__complete "+args, " ")...).want(t, exitDone, offer)
	}
}

func TestAnInterruptedCommandSaysSo(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	var said strings.Builder
	status := execute(ctx, []string{"replay", "../../results/testdata/v1.jsonl"}, &said, &said)
	reply{status, "", said.String()}.want(t, exitFailed, `^tune: interrupted\n$`)
}

func TestExplainTakesAProblemAsRunDoes(t *testing.T) {
	scratchHome(t)
	tune(t, "profile", "explain", "gemm:f64:50x60x70:NT").want(t, exitDone, `gemm f64 50x60x70 NT`)
}

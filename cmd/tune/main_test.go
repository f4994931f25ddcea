package main

import (
	"os"
	"strings"
	"testing"

	"github.com/blastune/blastune/tuner"
)

// asCommand makes the test binary act as the command, for tests that need a process.
const asCommand = "BLASTUNE_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	tuner.WorkerMain()
	if os.Getenv(asCommand) != "" {
		main()
	}
	os.Exit(m.Run())
}

type reply struct {
	status         int
	stdout, stderr string
}

// tune runs a command line in process.
func tune(t *testing.T, args ...string) reply {
	t.Helper()
	var stdout, stderr strings.Builder
	status := execute(t.Context(), args, &stdout, &stderr)
	return reply{status, stdout.String(), stderr.String()}
}

// scratchHome gives the test an empty BLASTUNE_HOME, and returns it.
func scratchHome(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("BLASTUNE_HOME", dir)
	t.Setenv("BLASTUNE_PROFILE", "")
	return dir
}

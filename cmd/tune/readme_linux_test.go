package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/blastune/blastune/internal/cltest"
)

// readmeBlock gives the README's first block of code in a language.
func readmeBlock(t *testing.T, language string) string {
	t.Helper()
	page, err := os.ReadFile(filepath.Join(repository, "README.md"))
	cltest.Check(t, err)
	block := regexp.MustCompile("(?s)```" + language + "\n(.*?)```").FindSubmatch(page)
	if block == nil {
		t.Fatalf("the README has no block of %s", language)
	}
	return string(block[1])
}

func TestTheReadmesCommandsRun(t *testing.T) {
	commands := readmeBlock(t, "sh")
	tuningHome(t)
	// Arguments shorten the tuning, and keep the report out of the checkout.
	steps := map[string]struct{ arguments, want string }{
		"scripts/quickstart.sh":  {"axpy:4096 --budget 3s", "profile: "},
		"go run ./examples/gemm": {"-n 100", "is right"},
		"build/tune report":      {"--out " + t.TempDir(), "index.html"},
	}
	for line := range strings.Lines(commands) {
		command, _, _ := strings.Cut(line, "#")
		command = strings.TrimSpace(command)
		if command == "scripts/test.sh" {
			continue // It is what runs this test.
		}
		step, known := steps[command]
		if !known {
			t.Fatalf("add the README's command %q to this test", command)
		}
		if got := typeCommand(t, repository, command+" "+step.arguments); !strings.Contains(got, step.want) {
			t.Errorf("%s printed no %q:\n%s", command, step.want, got)
		}
		delete(steps, command)
	}
	if len(steps) > 0 {
		t.Errorf("the README lacks %v", steps)
	}
}

func TestTheReadmesProgramRuns(t *testing.T) {
	var program strings.Builder
	program.WriteString(`package main
import ("fmt"; "github.com/blastune/blastune/blas"; "github.com/blastune/blastune/blas/gonumblas"; "gonum.org/v1/gonum/blas/blas64")
func main() {
`)
	snippet := readmeBlock(t, "go")
	for line := range strings.Lines(snippet) {
		program.WriteString(line)
		if strings.Contains(line, "err ") {
			program.WriteString("if err != nil { panic(err) }\n")
		}
	}
	page, err := os.ReadFile(filepath.Join(repository, "README.md"))
	cltest.Check(t, err)
	// Without the line for gonum, its imports would be unused and the program would not compile.
	program.WriteString(regexp.MustCompile("blas64\\.Use[^`]*").FindString(string(page)) + "\n")
	path := filepath.Join(tuningHome(t), "main.go")
	cltest.Check(t, os.WriteFile(path, []byte(program.String()+"fmt.Print(product)\n}\n"), 0o600))
	got := strings.Trim(typeCommand(t, repository, "go run "+path), "[]")
	if !strings.HasSuffix(snippet, "// waits: "+got+"\n") {
		t.Errorf("the program gives %s, and the README shows:\n%s", got, snippet)
	}
}

package registry

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestGuide does what docs/families.md says, in an overlay of the checkout.
func TestGuide(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	root, err := filepath.Abs("../../..")
	must(err)
	guide, err := os.ReadFile(filepath.Join(root, "docs", "families.md"))
	must(err)
	list, err := os.ReadFile("list.go")
	must(err)

	const opening = "var list = []*family.Family{\n"
	added := regexp.MustCompile("Add `([\\w.]+)` to `list` in `(.+)`").FindStringSubmatch(string(guide))
	files := map[string]string{added[2]: strings.Replace(string(list), opening, opening+added[1]+",\n", 1)}
	for _, file := range regexp.MustCompile("(?s)Save this as `(.+?)`:\n\n```\\w+\n(.+?)```").FindAllStringSubmatch(string(guide), -1) {
		files[file[1]] = file[2]
	}
	dir, replace := t.TempDir(), map[string]string{}
	for name, text := range files {
		replace[filepath.Join(root, name)] = filepath.Join(dir, filepath.Base(name))
		must(os.WriteFile(filepath.Join(dir, filepath.Base(name)), []byte(text), 0o600))
	}
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": replace})
	must(err)
	must(os.WriteFile(filepath.Join(dir, "overlay.json"), overlay, 0o600))

	command := exec.CommandContext(t.Context(), "sh", "-c", regexp.MustCompile("```sh\n(.+)\n").FindStringSubmatch(string(guide))[1])
	command.Dir, command.Env = root, append(os.Environ(), "GOFLAGS=-vet=off -overlay="+filepath.Join(dir, "overlay.json"))
	output, err := command.CombinedOutput()
	if err != nil || !strings.Contains(string(output), "2 variants of 1 families passed") {
		t.Errorf("the guide's test: %v\n%s", err, output)
	}
}

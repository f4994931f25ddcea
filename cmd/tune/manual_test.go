package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/blastune/blastune/internal/cltest"
)

const repository = "../.."

// manual gives the text of the README and of each page in docs, by path.
func manual(t *testing.T) map[string]string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(repository, "docs", "*.md"))
	cltest.Check(t, err)
	pages := map[string]string{}
	for _, path := range append(paths, filepath.Join(repository, "README.md")) {
		text, err := os.ReadFile(path)
		cltest.Check(t, err)
		pages[path] = string(text)
	}
	return pages
}

func TestTheManualsCommandsAreAccepted(t *testing.T) {
	// A line with brackets is a synopsis, not an example.
	command := regexp.MustCompile(`(?m)^(?: {4}|\$ )?(?:[A-Z_]+=\S+ )*(?:build/)?(tune [^#|\[\n]+)(?:[#|].*)?$`)
	found := 0
	for path, text := range manual(t) {
		for _, match := range command.FindAllStringSubmatch(text, -1) {
			found++
			if err := parseCommandLine(match[1]); err != nil {
				t.Errorf("%s: %s: %v", path, match[1], err)
			}
		}
	}
	if found == 0 || parseCommandLine("tune run --no-such-flag") == nil {
		t.Error("the test checks nothing")
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages, link := manual(t), regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`)
	code := regexp.MustCompile("(?s)```.*?```|`[^`]*`")
	for path, text := range pages {
		for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(text, ""), -1) {
			target := path
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(path), match[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", path, err)
			} else if match[2] != "" && !slices.Contains(anchors(pages[target]), match[2]) {
				t.Errorf("%s: %s has no heading #%s", path, target, match[2])
			}
		}
	}
}

// anchors gives a page's headings as links spell them.
func anchors(text string) (names []string) {
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, match := range regexp.MustCompile(`(?m)^#+ (.*)$`).FindAllStringSubmatch(text, -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return names
}

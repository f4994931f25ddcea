package doctor

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// absolutePath matches a path that starts a word, on any system.
var absolutePath = regexp.MustCompile(`(^|[\s"'(<=])(?:/|[A-Za-z]:\\)[\w.][^\s:"')>]*`)

// withoutPaths replaces each path in a message by "<path>". Compilers name their temporary
// files, which lie in the user's folders.
func withoutPaths(text string) string {
	// The pattern ends at a space, so the folders that may have one in their names go first.
	working, _ := os.Getwd()
	folders := []string{working, os.TempDir()}
	for _, variable := range os.Environ() {
		_, value, _ := strings.Cut(variable, "=")
		folders = append(folders, value)
	}
	slices.SortFunc(folders, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, folder := range folders {
		if filepath.IsAbs(folder) && strings.ContainsAny(folder, ` "'():>`) {
			text = strings.ReplaceAll(text, folder, "/folder")
		}
	}
	return absolutePath.ReplaceAllString(text, "$1<path>")
}

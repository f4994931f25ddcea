package gemm

import (
	"io/fs"
	"regexp"
	"testing"
)

// All files share one set of names, in which a later definition silently replaces an earlier one. For
// NVIDIA's families only a GPU would notice.
func TestNoTwoFilesDefineTheSameTemplate(t *testing.T) {
	definition, definedIn := regexp.MustCompile(`define "([^"]+)"`), map[string]string{}
	names, err := fs.Glob(files, "*.cl")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range names {
		text, err := files.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range definition.FindAllStringSubmatch(string(text), -1) {
			if other, ok := definedIn[match[1]]; ok {
				t.Errorf("%s and %s both define %q", other, name, match[1])
			}
			definedIn[match[1]] = name
		}
	}
	if len(definedIn) == 0 {
		t.Error("no definition was found")
	}
}

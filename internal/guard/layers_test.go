package guard

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
)

const (
	module = "github.com/blastune/blastune/"
	root   = "../.."
)

// layers lists folders from the top layer down. A package belongs to the longest folder
// that contains it, and may import only its own layer and those below.
var layers = [][]string{
	{"cmd", "examples", "capi", "internal/generate", "internal/guard"},
	{"report", "internal/analysis"},
	{"internal/formats"},
	{"tuner", "spec", "measure", "search", "results", "internal/tuning"},
	{"blas", "backend", "profiles", "internal/runtime"},
	{"internal/kernel"},
	{"internal/kernel/plan"},
	{"kernels", "params", "cl", "internal/cltest", "internal/text"},
	{"internal/dtype", "internal/kernel/binding", "internal/fsutil", "internal/version"},
}

// layerOf gives an index of layers, or -1.
func layerOf(path string) int {
	layer, longest := -1, 0
	for i, folders := range layers {
		for _, folder := range folders {
			if len(folder) > longest && strings.HasPrefix(path+"/", module+folder+"/") {
				layer, longest = i, len(folder)
			}
		}
	}
	return layer
}

type goPackage struct {
	path string
	// imports are the direct dependencies, and links all of them.
	imports, links []string
}

var listPackages = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("go", "list", "-C", root, "-f", `{{.ImportPath}};{{join .Imports " "}};{{join .Deps " "}}`, "./...").Output()
})

func packages(t *testing.T) (all []goPackage) {
	t.Helper()
	listed, err := listPackages()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listed)) {
		fields := strings.Split(line, ";")
		all = append(all, goPackage{fields[0], strings.Fields(fields[1]), strings.Fields(fields[2])})
	}
	return all
}

func TestImportsPointDownTheLayers(t *testing.T) {
	for _, p := range packages(t) {
		if layerOf(p.path) < 0 {
			t.Errorf("%s is in no layer", p.path)
		}
		for _, imported := range p.imports {
			if strings.HasPrefix(imported, module) && layerOf(imported) < layerOf(p.path) {
				t.Errorf("%s imports %s, which is in a higher layer", p.path, imported)
			}
		}
	}
}

func TestLibrariesLinkOnlyWhatTheyNeed(t *testing.T) {
	const (
		openCL   = "github.com/ebitengine/purego"
		starlark = "go.starlark.net/starlark"
		flags    = "github.com/spf13/pflag"
		plots    = "gonum.org/v1/plot"
	)
	all := packages(t)
	links := func(name, dependency string) bool {
		i := slices.IndexFunc(all, func(p goPackage) bool { return p.path == module+name })
		if i < 0 {
			t.Fatalf("there is no package %s", name)
		}
		return slices.Contains(all[i].links, dependency)
	}
	for name, unwanted := range map[string][]string{
		"blas":   {starlark, flags, plots},
		"report": {openCL, starlark, flags},
		"tuner":  {flags, plots},
	} {
		for _, dependency := range unwanted {
			if !links("cmd/tune", dependency) {
				t.Errorf("%s is no dependency of the project any more: update this test", dependency)
			}
			if links(name, dependency) {
				t.Errorf("%s links %s", name, dependency)
			}
		}
	}
}

func TestInternalHasFewFolders(t *testing.T) {
	const most = 12
	if folders, err := os.ReadDir(root + "/internal"); err != nil || len(folders) > most {
		t.Errorf("internal has %d folders, want at most %d (error: %v)", len(folders), most, err)
	}
}

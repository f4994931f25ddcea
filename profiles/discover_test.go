package profiles_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/profiles"
)

func scratchHome(t *testing.T) string {
	dir := t.TempDir()
	t.Setenv("BLASTUNE_HOME", dir)
	t.Setenv("BLASTUNE_PROFILE", "")
	return dir
}

func saveAsUser(p *profiles.Profile) string {
	path := must(profiles.UserPath(p.Device))
	check(profiles.Update(path, p))
	return path
}

func fileOf(t *testing.T, contents string) string {
	path := filepath.Join(t.TempDir(), "profile.json")
	check(os.WriteFile(path, []byte(contents), 0o600))
	return path
}

func TestSourcesInOrder(t *testing.T) {
	scratchHome(t)
	labelled := func(label float64) string { return text(profileOf(axpyEntry(1000, label))) }
	saveAsUser(profileOf(axpyEntry(1000, 6)))
	t.Setenv("BLASTUNE_PROFILE", fileOf(t, labelled(5)))
	sources := []profiles.Source{
		profiles.Path(fileOf(t, labelled(1))), profiles.Reader(strings.NewReader(labelled(2))), {},
		profiles.FS(fstest.MapFS{"a/b.JSON": {Data: []byte(labelled(3))}, "README": {}, "._b.json": {}}),
		profiles.Path(filepath.Dir(fileOf(t, labelled(4)))),
	}
	all, only := must(profiles.Discover(gpu.Identity, sources...)), must(profiles.Only(gpu.Identity, sources...))
	if got := labels(all, axpyKey(1000).Problem) + labels(only, axpyKey(1000).Problem); got != "[1 2 3 4 5 6][1 2 3 4]" || all.Warnings != nil {
		t.Errorf("got %s with warnings %v", got, all.Warnings)
	}
}

func TestEachIdentityHasItsOwnProfile(t *testing.T) {
	scratchHome(t)
	paths := map[string]bool{}
	for i, change := range []func(*kernels.Identity){
		func(*kernels.Identity) {},
		func(d *kernels.Identity) { d.Driver = "2.0" },
		func(d *kernels.Identity) { d.ComputeUnits = 50 },
		func(d *kernels.Identity) { d.Platform = "Another Platform" },
		func(d *kernels.Identity) { d.Name = "example gpu" },
	} {
		p := profileOf(axpyEntry(1000, float64(i)))
		change(&p.Device)
		paths[saveAsUser(p)] = true
		if first := must(profiles.Discover(p.Device)).Profiles[0]; first.Device != p.Device {
			t.Errorf("%+v is first served by %+v", p.Device, first.Device)
		}
	}
	if got := labels(must(profiles.Discover(gpu.Identity)), axpyKey(1000).Problem); got != "[0 1 2]" || len(paths) != 5 {
		t.Errorf("served by %s, from %d files", got, len(paths))
	}
}

func TestNamesCannotSteerAPath(t *testing.T) {
	dir := filepath.Join(scratchHome(t), "profiles")
	for _, name := range []string{"../../x", `..\..\x`, "/etc/x", "..", "\x00", "显卡", strings.Repeat("long ", 999)} {
		p := profileOf(axpyEntry(1, 1))
		p.Device = kernels.Identity{Platform: name, Name: name, Driver: name}
		if path := saveAsUser(p); filepath.Dir(path) != dir || len(must(profiles.Discover(p.Device)).Profiles) != 1 {
			t.Errorf("%.20q went to %s", name, path)
		}
	}
}

func TestUnreadableProfiles(t *testing.T) {
	for contents, want := range map[string]error{"{": profiles.ErrCorrupt, `{"version": 2}`: profiles.ErrNewerFormat} {
		scratchHome(t)
		path := saveAsUser(profileOf(axpyEntry(1000, 1)))
		check(os.WriteFile(path, []byte(contents), 0o600))
		older := profileOf(axpyEntry(1000, 2))
		older.Device.Driver = "0.9"
		saveAsUser(older)

		s := must(profiles.Discover(gpu.Identity))
		if got := labels(s, axpyKey(1000).Problem); got != "[2]" {
			t.Errorf("served by %s", got)
		}
		_, named := profiles.Discover(gpu.Identity, profiles.Path(path))
		for _, err := range []error{errors.Join(s.Warnings...), named, profiles.Update(path, profileOf(axpyEntry(1, 1)))} {
			if !errors.Is(err, want) || !strings.Contains(err.Error(), path) {
				t.Errorf("got %v, want %v with the file's name", err, want)
			}
		}
		if string(must(os.ReadFile(path))) != contents {
			t.Error("the file was overwritten")
		}
	}
}

func TestMissingAndForeignSources(t *testing.T) {
	missing := filepath.Join(scratchHome(t), "missing.json")
	for _, source := range []profiles.Source{profiles.Path(missing), profiles.FS(nil), profiles.Reader(nil)} {
		if _, err := profiles.Discover(gpu.Identity, source); err == nil {
			t.Error("a source that cannot be read was accepted")
		}
	}
	t.Setenv("BLASTUNE_PROFILE", missing)
	s := must(profiles.Discover(kernels.Identity{Name: "Another GPU"}, profiles.Path("testdata/v1.json")))
	if len(s.Profiles) != 0 || len(s.Warnings) != 2 || !strings.Contains(fmt.Sprint(s.Warnings), `not for "Another GPU"`) ||
		!errors.Is(s.Warnings[1], fs.ErrNotExist) {
		t.Errorf("got %+v", s)
	}
}

// A family that changes must have its shipped entries tuned again, or removed.
func TestShippedProfilesAreCurrent(t *testing.T) {
	const leastSpeed = 0.99
	scratchHome(t)
	s := must(profiles.All())
	if files := must(filepath.Glob("shipped/*.json")); len(s.Profiles) != len(files) || s.Warnings != nil {
		t.Errorf("%d of %d files are found, with warnings %v", len(s.Profiles), len(files), s.Warnings)
	}
	for _, f := range s.Profiles {
		for _, e := range f.Entries {
			if family, ok := registry.Lookup(e.Variant.Family); !ok || family.Version != e.Variant.Version || e.Validate() != nil {
				t.Errorf("%s: %v has version %d of %v", f.Path, e.Problem, e.Variant.Version, e.Variant)
			}
			if e.DefaultSeconds < leastSpeed*e.Seconds {
				t.Errorf("%s: %v is slower than the default", f.Path, e.Problem)
			}
		}
		for _, s := range f.Selectors {
			if s.Gain < leastSpeed {
				t.Errorf("%s: the selector for %v is slower than the defaults", f.Path, s.Problem)
			}
			for _, v := range s.Variants {
				if family, ok := registry.Lookup(v.Family); !ok || family.Version != v.Version {
					t.Errorf("%s: the selector for %v has version %d of %v", f.Path, s.Problem, v.Version, v)
				}
			}
		}
	}
}

// BenchmarkDiscover times the search for the device of each shipped profile.
func BenchmarkDiscover(b *testing.B) {
	b.Setenv("BLASTUNE_HOME", b.TempDir())
	for _, f := range must(profiles.All()).Profiles {
		b.Run(filepath.Base(f.Path), func(b *testing.B) {
			for b.Loop() {
				must(profiles.Discover(f.Device))
			}
		})
	}
}

func TestUnreadableEntriesAreReported(t *testing.T) {
	s := must(profiles.Only(gpu.Identity, profiles.Path("testdata/v1.json")))
	if got := fmt.Sprint(s.Warnings); len(s.Profiles) != 1 || !strings.Contains(got, "v1.json: this version cannot read 1 of") {
		t.Errorf("got warnings %s", got)
	}
}

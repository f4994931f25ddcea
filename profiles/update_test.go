package profiles_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/blastune/blastune/profiles"
)

func TestUpdateMergesAndKeepsTheUnknown(t *testing.T) {
	path := fileOf(t, fixture())
	link := filepath.Join(t.TempDir(), "link.json")
	check(os.Symlink(path, link))
	check(profiles.Update(link, profileOf(axpyEntry(5, 1))))
	check(profiles.Update(path, profileOf(axpyEntry(5, 2))))
	check(profiles.Update(path, must(profiles.Load("testdata/v1.json"))))
	p := must(profiles.Load(path))
	if e, _ := p.Find(axpyKey(5)); e.Seconds != 2 || len(p.Entries) != 4 || p.Unreadable() != 1 {
		t.Errorf("got %s", text(p))
	}
	for line := range strings.Lines(fixture()) {
		if !strings.Contains(text(p), line) {
			t.Errorf("lost %s", line)
		}
	}
}

func TestUpdateRefusesAnotherDeviceAndAnUnwritableFolder(t *testing.T) {
	path, other := fileOf(t, fixture()), profileOf(axpyEntry(5, 1))
	other.Device.Driver = "2.0"
	for target, want := range map[string]string{path: "choose another file", filepath.Join(path, "inside.json"): "BLASTUNE_HOME"} {
		if err := profiles.Update(target, other); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if string(must(os.ReadFile(path))) != fixture() {
		t.Error("the file has changed")
	}
}

func TestWritersInSeveralProcessesLoseNothing(t *testing.T) {
	const processes, goroutines, each = 3, 2, 15
	if path := os.Getenv("PROFILE_UNDER_TEST"); path != "" {
		first := must(strconv.Atoi(os.Getenv("WRITER"))) * goroutines
		var group sync.WaitGroup
		for writer := first; writer < first+goroutines; writer++ {
			group.Go(func() {
				for i := range each {
					check(profiles.Update(path, profileOf(axpyEntry(writer*each+i, 1))))
					must(profiles.Load(path)) // a reader takes no lock, and must see a whole file
				}
			})
		}
		group.Wait()
		return
	}
	path := filepath.Join(t.TempDir(), "profile.json")
	var group sync.WaitGroup
	for i := range processes {
		cmd := exec.CommandContext(t.Context(), must(os.Executable()), "-test.run=^"+t.Name()+"$")
		cmd.Env = append(os.Environ(), "PROFILE_UNDER_TEST="+path, "WRITER="+strconv.Itoa(i))
		group.Go(func() {
			if output, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, output)
			}
		})
	}
	group.Wait()
	if got := len(must(profiles.Load(path)).Entries); got != processes*goroutines*each {
		t.Errorf("%d entries are left", got)
	}
}

package foreign

import (
	"encoding/json"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/params"
	"github.com/blastune/blastune/results"
)

func TestWrittenFilesReadBack(t *testing.T) {
	run := mustRead(t, fixture(t, "cache.json"))
	for name, write := range map[string]func(io.Writer, Space) error{
		"cache": WriteKernelTuner, "T4": WriteT4,
		"journal": func(w io.Writer, s Space) error { return results.Write(w, s.Run) },
	} {
		var file strings.Builder
		if err := write(&file, split(run)[0]); err != nil {
			t.Fatal(err)
		}
		again := mustRead(t, zipped(file.String()))
		if !reflect.DeepEqual(describe(again.Trials), cacheTrials) || !reflect.DeepEqual(again.Spaces, run.Spaces) ||
			!reflect.DeepEqual(again.Trials[0].Time, run.Trials[0].Time) || again.Device != run.Device || again.End == nil {
			t.Errorf("%s reads back as %+v", name, again)
		}
		if name == "cache" && (!json.Valid([]byte(file.String())) || !strings.Contains(file.String(), `"4,half": {`)) {
			t.Errorf("the cache is not keyed by its values:\n%s", &file)
		}
	}
}

// exported writes a space of which the given configurations were timed as a cache.
func exported(t *testing.T, device kernels.Device, space results.Space, timed ...params.Config) string {
	t.Helper()
	run := &results.Run{Header: results.Header{Device: device}, Spaces: []results.Space{space}}
	for _, config := range timed {
		variant := kernels.Variant{Family: space.Family, Version: space.Version, Config: config}
		run.Trials = append(run.Trials, results.Trial{Problem: space.Problem, Variant: variant, Status: results.OK, Time: results.Timing{Median: 1}})
	}
	var file strings.Builder
	if err := WriteKernelTuner(&file, split(run)[0]); err != nil || !json.Valid([]byte(file.String())) {
		t.Fatalf("%v: %s", err, &file)
	}
	return file.String()
}

func TestACacheSuitsKernelTunersSimulation(t *testing.T) {
	space := results.Space{
		Family: "blur", Params: []params.Param{{Name: "z", Values: []int{1, 2}}, {Name: "a", Values: []int{3, 4}}},
		Examined: 4, Rejections: []results.Rejection{{Constraint: "z * a < 8", Count: 1}},
	}
	valid := []params.Config{{"z": 1, "a": 3}, {"z": 1, "a": 4}, {"z": 2, "a": 3}}
	file := exported(t, kernels.Device{}, space, valid...)
	if want := `"problem_size": [1], "tune_params_keys": ["z","a"], "tune_params": {"z": [1,2], "a": [3,4]}`; !strings.Contains(file, want) {
		t.Errorf("no %s in\n%s", want, file)
	}
	if !strings.Contains(file, `"times":[1000]`) {
		t.Errorf("a trial without samples has no times:\n%s", file)
	}
	if got := describe(mustRead(t, file).Trials); len(got) != 4 || got[3] != "a=4 z=2 constraint 0" {
		t.Errorf("an exhaustive run gave %q", got)
	}
	if partial := exported(t, kernels.Device{}, space, valid[:2]...); strings.Contains(partial, "InvalidConfig") {
		t.Errorf("an untried point of a partial run is called invalid:\n%s", partial)
	}
}

func TestAFamilysOwnConstraintsMarkAPartialRun(t *testing.T) {
	device := kernels.Device{Identity: kernels.Identity{ComputeUnits: 8}, MaxWorkGroup: 64, LocalMemory: 1 << 15}
	problem := kernels.Problem{Op: kernels.Axpy, Precision: kernels.F32, Shape: kernels.N(1 << 20)}
	first := registry.Defaults(device, problem)[0]
	family, _ := registry.Lookup(first.Family)
	space := family.Space(device, problem)
	invalid := int(space.Size()) - len(slices.Collect(space.All()))
	file := exported(t, device, results.Space{Problem: problem, Family: first.Family, Version: first.Version, Params: space.Params}, first.Config)
	if got := strings.Count(file, "InvalidConfig"); got != invalid || invalid == 0 {
		t.Errorf("%d points are marked, of %d that break a constraint", got, invalid)
	}
}

func TestCacheRefusesAParameterThatItWouldLose(t *testing.T) {
	run := mustRead(t, strings.ReplaceAll(fixture(t, "t4.json"), "tile", "time"))
	if err := WriteKernelTuner(io.Discard, split(run)[0]); err == nil {
		t.Error("a parameter named time was written")
	}
}

func TestSpacesKeepTheOverrulingTrial(t *testing.T) {
	run := mustRead(t, fixture(t, "cache.json"))
	wrong := run.Trials[3]
	wrong.Status = results.Wrong
	run.Trials = append(run.Trials, wrong, run.Trials[3])
	spaces, err := Spaces([]*results.Run{run}, "64X32 blur")
	if err != nil || len(spaces[0].Trials) != 4 || Seconds(spaces[0].Trials[3]) != 0 {
		t.Errorf("got %+v, %v", spaces, err)
	}
	if _, err := Spaces([]*results.Run{run}, "64"); err == nil || !strings.Contains(err.Error(), `"blur 64x32"`) {
		t.Errorf("half a word gave %v", err)
	}
}

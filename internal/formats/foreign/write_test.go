package foreign

import (
	"encoding/json"
	"io"
	"reflect"
	"strings"
	"testing"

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

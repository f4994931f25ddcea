package foreign

import (
	"fmt"
	"slices"

	"github.com/blastune/blastune/results"
)

// Imported says where a file's run went.
type Imported struct {
	File    string `json:"file"`
	Tool    string `json:"tool"`
	Device  string `json:"device"`
	Trials  int    `json:"trials"`
	Journal string `json:"journal"`
}

// Import saves other tuners' files as journals in dir. It saves none unless it
// can read them all.
func Import(dir string, paths []string) ([]Imported, error) {
	var runs []*results.Run
	for _, path := range paths {
		loaded, err := Load(path)
		if err != nil {
			return nil, err
		}
		// Saving a journal could replace a longer copy of its run.
		if !slices.Contains([]format{kernelTuner, t4, clblast}, format(loaded[0].Tool)) {
			return nil, fmt.Errorf(`%s: it is a Blastune journal already: use "tune merge"`, path)
		}
		runs = append(runs, loaded[0])
	}
	var imported []Imported
	for i, run := range runs {
		journal, err := results.Save(dir, run)
		if err != nil {
			return nil, err
		}
		imported = append(imported, Imported{paths[i], run.Tool, run.Device.Name, len(run.Trials), journal})
	}
	return imported, nil
}

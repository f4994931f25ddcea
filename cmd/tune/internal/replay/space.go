package replay

import (
	"fmt"
	"maps"
	"slices"

	"github.com/blastune/blastune/internal/formats/foreign"
	"github.com/blastune/blastune/params"
)

// Space is a recorded space in which at least one configuration has a time.
type Space struct {
	file, name string
	params     []params.Param
	// configs is sorted, because the order of a recording tells of its times.
	configs []params.Config
	// seconds holds each configuration's time by its string, or 0 for a failure.
	seconds map[string]float64
	best    float64
	failed  int
}

// Load reads the files' spaces whose names hold every word of filter.
func Load(paths []string, filter string) ([]*Space, error) {
	var all []*Space
	for _, path := range paths {
		spaces, err := loadFile(path, filter)
		if err != nil {
			return nil, err
		}
		all = append(all, spaces...)
	}
	return all, nil
}

func loadFile(path, filter string) ([]*Space, error) {
	runs, err := foreign.Load(path)
	if err != nil {
		return nil, err
	}
	recorded, err := foreign.Spaces(runs, filter)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var spaces []*Space
	for _, r := range recorded {
		if s := newSpace(path, r); s.best > 0 {
			spaces = append(spaces, s)
		}
	}
	if len(spaces) == 0 {
		return nil, fmt.Errorf("%s: every trial failed, so there is no optimum to find", path)
	}
	return spaces, nil
}

func newSpace(path string, r foreign.Space) *Space {
	s := &Space{file: path, name: r.String(), params: r.Params, seconds: map[string]float64{}}
	configs := map[string]params.Config{}
	for _, t := range r.Trials {
		key, seconds := t.Variant.Config.String(), foreign.Seconds(t)
		configs[key], s.seconds[key] = t.Variant.Config, seconds
		if seconds == 0 {
			s.failed++
		} else if s.best == 0 || seconds < s.best {
			s.best = seconds
		}

	}
	for _, key := range slices.Sorted(maps.Keys(configs)) {
		s.configs = append(s.configs, configs[key])
	}
	return s
}

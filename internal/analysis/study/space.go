package study

import (
	"errors"
	"fmt"
	"slices"

	"github.com/blastune/blastune/internal/formats/foreign"
	"github.com/blastune/blastune/results"
)

// Space picks the one space that filter names, as other tools keep one in a file. Of
// several runs of it on one device, it takes the latest.
func (in *Inputs) Space(filter string) (foreign.Space, error) {
	if len(in.Runs) == 0 {
		return foreign.Space{}, errors.New("profiles and benchmarks hold no trials: name a journal")
	}
	runs := slices.SortedStableFunc(slices.Values(in.Runs), func(a, b *results.Run) int { return b.Started.Compare(a.Started) })
	spaces, err := foreign.Spaces(runs, filter)
	if err != nil {
		return foreign.Space{}, err
	}
	seen := map[string]bool{}
	spaces = slices.DeleteFunc(spaces, func(s foreign.Space) bool {
		key := fmt.Sprint(s.Run.Device.Identity, s)
		defer func() { seen[key] = true }()
		return seen[key]
	})
	if len(spaces) > 1 {
		return foreign.Space{}, fmt.Errorf("this format holds one space of one device, and there are %d: name one journal, and give --only words from one of %s",
			len(spaces), foreign.Names(spaces))
	}
	return spaces[0], nil
}

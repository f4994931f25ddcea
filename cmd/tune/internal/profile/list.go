package profile

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/blastune/blastune/internal/text/table"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/profiles"
)

// Summary describes one profile.
type Summary struct {
	Origin  profiles.Origin  `json:"origin"`
	Path    string           `json:"path"`
	Device  kernels.Identity `json:"device"`
	Entries int              `json:"entries"`
	// Serves lists the numbers of the installed devices that would use it.
	Serves []int `json:"serves"`
}

// List describes every profile in lookup order. The warnings name files that were passed over.
func List() (_ []Summary, warnings []error, _ error) {
	set, err := profiles.All()
	if err != nil {
		return nil, nil, err
	}
	summaries, devices := []Summary{}, installed()
	for _, f := range set.Profiles {
		summaries = append(summaries, Summary{f.Origin, f.Path, f.Device, len(f.Entries), served(f.Profile, devices)})
	}
	return summaries, set.Warnings, nil
}

// WriteList prints summaries as a table.
func WriteList(w io.Writer, summaries []Summary) error {
	if len(summaries) == 0 {
		_, err := fmt.Fprintln(w, `No profiles yet. "tune run" makes one.`)
		return err
	}
	rows := [][]string{{"origin", "serves", "name", "driver", "units", "entries", "path"}}
	for _, s := range summaries {
		rows = append(rows, []string{
			string(s.Origin), numbers(s.Serves), s.Device.Name, s.Device.Driver,
			strconv.Itoa(s.Device.ComputeUnits), strconv.Itoa(s.Entries), s.Path,
		})
	}
	return table.Write(w, rows)
}

func numbers(devices []int) string {
	if len(devices) == 0 {
		return "-"
	}
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(devices), "[]"), " ", ",")
}

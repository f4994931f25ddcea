package profile

import (
	"fmt"
	"io"
	"strconv"

	"github.com/blastune/blastune/internal/text/table"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/profiles"
)

// Contents is a profile with the state of each entry.
type Contents struct {
	Origin  profiles.Origin  `json:"origin"`
	Path    string           `json:"path"`
	Device  kernels.Identity `json:"device"`
	Entries []Entry          `json:"entries"`
	// Selectors leaves out their models.
	Selectors []profiles.Selector `json:"selectors,omitempty"`
	// Checked says whether an installed device could judge the entries.
	Checked bool `json:"checked"`
	// Unreadable counts the entries that this version cannot read.
	Unreadable int `json:"unreadable"`
}

// Entry is an entry with the remarks of [profiles.Match].
type Entry struct {
	profiles.Entry
	Stale   string `json:"stale,omitempty"`
	Skipped string `json:"skipped,omitempty"`
}

// Show gives the profiles that serve the device, in lookup order.
func (d *Device) Show() []Contents {
	var all []Contents
	for _, f := range d.Set.Profiles {
		all = append(all, contentsOf(f, d))
	}
	return all
}

// ShowFile gives the profile at path, as the first device that it serves sees it.
func ShowFile(path string) (c Contents, _ error) {
	p, err := profiles.Load(path)
	if err != nil {
		return c, err
	}
	f := profiles.Found{Profile: p, Origin: profiles.FromProgram, Path: path}
	devices := served(p, installed())
	if len(devices) == 0 {
		return contentsOf(f, nil), nil
	}
	err = With(devices[0], nil, func(d *Device) error {
		c = contentsOf(f, d)
		return nil
	})
	return c, err
}

func contentsOf(f profiles.Found, d *Device) Contents {
	c := Contents{Origin: f.Origin, Path: f.Path, Device: f.Device, Entries: []Entry{}, Checked: d != nil, Unreadable: f.Unreadable()}
	for _, e := range f.Entries {
		var m profiles.Match
		if d != nil {
			m = f.Check(d.Device(), e)
		}
		c.Entries = append(c.Entries, Entry{e, m.Stale, m.Skipped})
	}
	for _, s := range f.Selectors {
		s.Model = nil
		c.Selectors = append(c.Selectors, s)
	}
	return c
}

// Write prints the profile for people.
func (c Contents) Write(w io.Writer) error {
	fmt.Fprintf(w, "%s (%s)\n%s\n", table.Plain(c.Path), c.Origin, describe(c.Device))
	if !c.Checked {
		fmt.Fprintln(w, "It serves no installed device, so its entries are not checked.")
	}
	if c.Unreadable > 0 {
		fmt.Fprintf(w, "Entries that this version cannot read, and keeps: %d\n", c.Unreadable)
	}
	rows := [][]string{{"problem", "time", "speed", "gain", "variant"}}
	for _, e := range c.Entries {
		gain := "-"
		if e.Seconds > 0 && e.DefaultSeconds > 0 {
			gain = fmt.Sprintf("%.2f×", e.DefaultSeconds/e.Seconds)
		}
		rows = append(rows, []string{
			e.String(), table.Seconds(e.Seconds), speed(e.Entry), gain, e.Variant.String() + remarks(e.Stale, e.Skipped),
		})
	}
	fmt.Fprintln(w)
	if err := table.Write(w, rows); err != nil || len(c.Selectors) == 0 {
		return err
	}
	rows = [][]string{{"other shapes of", "gain", "programs", "variants", "sampled shapes"}}
	for _, s := range c.Selectors {
		rows = append(rows, []string{
			s.Problem.String(), fmt.Sprintf("%.2f×", s.Gain), strconv.Itoa(s.Programs), strconv.Itoa(len(s.Variants)), strconv.Itoa(s.Shapes),
		})
	}
	fmt.Fprintln(w)
	return table.Write(w, rows)
}

func speed(e profiles.Entry) string {
	if e.SourceHash != "" || e.Validate() != nil {
		return "-"
	}
	return table.Speed(e.Problem, e.Seconds)
}

func remarks(stale, skipped string) string {
	switch {
	case skipped != "":
		return " (skipped: " + skipped + ")"
	case stale != "":
		return " (stale: " + stale + ")"
	}
	return ""
}

func describe(d kernels.Identity) string {
	return table.Plain(fmt.Sprintf("%s; %s; driver %s; %d compute units", d.Name, d.Platform, d.Driver, d.ComputeUnits))
}

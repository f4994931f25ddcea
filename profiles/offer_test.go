package profiles_test

import (
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/params"
	"github.com/blastune/blastune/profiles"
)

func TestWhichOfTwoEntriesStays(t *testing.T) {
	timed := func(seconds float64, cache profiles.CacheMode) profiles.Entry {
		e := axpyEntry(64, seconds)
		e.Cache = cache
		return e
	}
	ofVersion := func(seconds float64, change int) profiles.Entry {
		e := axpyEntry(64, seconds)
		e.Variant.Version += change
		return e
	}
	own := func(seconds float64, family string, hash int) profiles.Entry {
		return profiles.Entry{
			Key:     profiles.Key{Problem: kernels.Problem{Op: "blur", Shape: kernels.N(64)}, SourceHash: "c0ffee"},
			Variant: kernels.Variant{Family: family, Version: hash, Config: params.Config{"TILE": 4}}, Seconds: seconds,
		}
	}
	const unverified = "blur" + profiles.UnverifiedSuffix
	for name, c := range map[string]struct {
		held, offered profiles.Entry
		superseded    []profiles.Entry
		want          profiles.Verdict
	}{
		"faster":                    {held: axpyEntry(64, 2), offered: axpyEntry(64, 1), want: profiles.Replaced},
		"slower":                    {held: axpyEntry(64, 1), offered: axpyEntry(64, 2), want: profiles.KeptFaster},
		"without a time":            {held: axpyEntry(64, 1), offered: axpyEntry(64, 0), want: profiles.KeptFaster},
		"over one without a time":   {held: axpyEntry(64, 0), offered: axpyEntry(64, 1), want: profiles.Replaced},
		"warm over cold":            {held: timed(9, profiles.Cold), offered: timed(1, profiles.Warm), want: profiles.KeptOtherCache},
		"cold over warm":            {held: timed(9, profiles.Warm), offered: timed(1, profiles.Cold), want: profiles.KeptOtherCache},
		"cold over cold":            {held: timed(9, profiles.Cold), offered: timed(1, profiles.Cold), want: profiles.Replaced},
		"warm over no mode":         {held: timed(9, ""), offered: timed(1, profiles.Warm), want: profiles.Replaced},
		"present source, slower":    {held: ofVersion(1, -1), offered: ofVersion(2, 0), want: profiles.Replaced},
		"later source, faster":      {held: ofVersion(2, 0), offered: ofVersion(1, 1), want: profiles.KeptCurrent},
		"a greater hash is not age": {held: own(1, "blur", 5), offered: own(2, "blur", 900), want: profiles.KeptFaster},
		"nor is a smaller one":      {held: own(2, "blur", 900), offered: own(1, "blur", 5), want: profiles.Replaced},
		"unverified, faster":        {held: own(2, "blur", 5), offered: own(1, unverified, 9), want: profiles.KeptVerified},
		"verified, slower":          {held: own(1, unverified, 9), offered: own(2, "blur", 5), want: profiles.Replaced},
		"timed again, and beaten": {
			held: timed(1, profiles.Warm), offered: timed(2, profiles.Cold), superseded: []profiles.Entry{axpyEntry(64, 1)}, want: profiles.Replaced,
		},
		"stored while the tuner ran": {
			held: axpyEntry(64, 1), offered: axpyEntry(64, 2), superseded: []profiles.Entry{ofVersion(3, -1)}, want: profiles.KeptFaster,
		},
		"beaten without a reference": {
			held: own(2, "blur", 5), offered: own(1, unverified, 9), superseded: []profiles.Entry{own(2, "blur", 5)}, want: profiles.KeptVerified,
		},
	} {
		p := profileOf(c.held)
		got := p.Offer(profileOf(c.offered), c.superseded...)
		stays := c.held
		if c.want == profiles.Replaced {
			stays = c.offered
		}
		if !slices.Equal(got, []profiles.Verdict{c.want}) || text(p) != text(profileOf(stays)) {
			t.Errorf("%s: got %q, want %q, and the profile is\n%s", name, got, c.want, text(p))
		}
	}
}

func TestTheFastestOfSimultaneousOffersStays(t *testing.T) {
	const writers, keys = 6, 12
	path := filepath.Join(t.TempDir(), "profile.json")
	var group sync.WaitGroup
	for writer := range writers {
		offer := profileOf()
		for key := range keys {
			offer.Put(axpyEntry(key, float64(1+(writer+key)%writers)))
		}
		group.Go(func() { check(profiles.Edit(path, gpu.Identity, func(p *profiles.Profile) { p.Offer(offer) })) })
	}
	group.Wait()
	entries := must(profiles.Load(path)).Entries
	if len(entries) != keys || slices.ContainsFunc(entries, func(e profiles.Entry) bool { return e.Seconds != 1 }) {
		t.Errorf("got %+v", entries)
	}
}

package profiles

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/blastune/blastune/internal/kernel/registry"
)

// Verdict says what became of an entry that was offered to a profile.
type Verdict int

// The verdicts of [Profile.Offer].
const (
	// Added: the profile had no entry with that key.
	Added Verdict = iota
	// Replaced: the offered entry took the place of the held one.
	Replaced
	// KeptVerified: the held entry stays, because only it passed a reference.
	KeptVerified
	// KeptCurrent: the held entry stays, because only it was timed with the present
	// source of its kernel family.
	KeptCurrent
	// KeptOtherCache: the held entry stays, because one was timed with warm caches
	// and the other with cold ones, so their times cannot be compared.
	KeptOtherCache
	// KeptFaster: the held entry stays, because it is at least as fast.
	KeptFaster
)

// Taken reports whether the profile now holds the offered entry.
func (v Verdict) Taken() bool { return v == Added || v == Replaced }

// String gives the verdict for people.
func (v Verdict) String() string {
	switch v {
	case Added:
		return "added"
	case Replaced:
		return "replaced the stored entry"
	case KeptVerified:
		return "the stored entry stays, as it is verified and the new one is not"
	case KeptCurrent:
		return "the stored entry stays, as the new one was tuned with another version of its kernel"
	case KeptOtherCache:
		return "the stored entry stays, as one was timed with warm caches and the other with cold ones"
	}
	return "the stored entry stays, as it is at least as fast"
}

// Offer adds other's entries to p, and gives a verdict for each. Where p holds an
// entry with the same key, the first of these rules that applies says which stays:
//
//  1. A verified entry beats an unverified one.
//  2. The offered entry beats a held one whose variant is among the superseded.
//  3. An entry timed with the present source of its kernel family beats one that was not.
//  4. If the two were timed in different cache modes, the held entry stays.
//  5. The faster entry stays, or the held one in a tie.
//
// A tuner passes as superseded the entries that it has just timed beside its own
// winners: their stored times are out of date. An entry that another process has
// stored meanwhile is still judged by the other rules.
//
// Of two selectors for one problem, that with the present kernel sources stays, or else
// the one with the larger gain. They get no verdict.
//
// To change a file, call Offer within [Edit].
func (p *Profile) Offer(other *Profile, superseded ...Entry) []Verdict {
	index := p.index()
	verdicts := make([]Verdict, len(other.Entries))
	for n, offered := range other.Entries {
		i, held := index[offered.Key]
		if !held {
			index[offered.Key] = len(p.Entries)
			p.Entries = append(p.Entries, offered)
			verdicts[n] = Added
			continue
		}
		verdicts[n] = judge(offered, p.Entries[i], superseded)
		if verdicts[n] == Replaced {
			p.Entries[i] = offered
		}
	}
	p.offerSelectors(other.Selectors, betterSelector)
	p.keepUnknown(other)
	return verdicts
}

// judge is the rule that [Profile.Offer] describes.
func judge(offered, held Entry, superseded []Entry) Verdict {
	replaceIf := func(better bool, otherwise Verdict) Verdict {
		if better {
			return Replaced
		}
		return otherwise
	}
	switch {
	case offered.Verified() != held.Verified():
		return replaceIf(offered.Verified(), KeptVerified)
	case slices.ContainsFunc(superseded, held.sameChoice):
		return Replaced
	case offered.current() != held.current():
		return replaceIf(offered.current(), KeptCurrent)
	case cmp.Or(offered.Cache, Warm) != cmp.Or(held.Cache, Warm):
		return KeptOtherCache
	}
	timed := offered.Seconds > 0
	return replaceIf(timed && (offered.Seconds < held.Seconds || held.Seconds <= 0), KeptFaster)
}

// UnverifiedSuffix ends the family name of a user's kernel that was tuned without
// a reference.
const UnverifiedSuffix = "-unverified"

// Verified reports whether the winner's results were checked against a reference.
func (e Entry) Verified() bool { return !strings.HasSuffix(e.Variant.Family, UnverifiedSuffix) }

// current reports whether the entry was timed with the source that would run today.
// A user's kernel has its source's hash in the key, so two entries with one key agree
// on it. Its Variant.Version is a hash too, and says nothing about age.
func (e Entry) current() bool {
	if e.SourceHash != "" {
		return true
	}
	family, known := registry.Lookup(e.Variant.Family)
	return known && family.Version == e.Variant.Version
}

// sameChoice reports whether two entries name the same variant for the same key.
func (e Entry) sameChoice(other Entry) bool {
	return e.Key == other.Key && e.Variant.Family == other.Variant.Family &&
		e.Variant.Version == other.Variant.Version && maps.Equal(e.Variant.Config, other.Variant.Config)
}

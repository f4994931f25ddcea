package profiles

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/blastune/blastune/kernels"
)

// Key says what an entry was tuned for. Keys compare with ==.
type Key struct {
	// Problem's Op is the kernel's name if SourceHash is set.
	kernels.Problem
	// SourceHash identifies the source of a user's kernel. It is empty for routines.
	SourceHash string `json:"source_hash,omitempty"`
}

// CacheMode is the state of the device's caches in which an entry was timed.
type CacheMode string

// The cache modes.
const (
	// Warm caches hold what the previous launch left in them.
	Warm CacheMode = "warm"
	// Cold caches hold none of the operands.
	Cold CacheMode = "cold"
)

// CacheModeOf gives [Cold] or [Warm].
func CacheModeOf(cold bool) CacheMode {
	if cold {
		return Cold
	}
	return Warm
}

// Entry is the winner for one key.
type Entry struct {
	Key
	Variant kernels.Variant `json:"variant"`
	// Seconds is the median time of a call, and Low and High bound its confidence interval.
	Seconds float64 `json:"seconds"`
	Low     float64 `json:"low,omitempty"`
	High    float64 `json:"high,omitempty"`
	// DefaultSeconds is the time of the default variant, measured beside the winner.
	DefaultSeconds float64 `json:"default_seconds,omitempty"`
	// Cache says how the times were taken. An entry without it counts as [Warm].
	Cache CacheMode `json:"cache,omitempty"`

	// stored is the entry as it was read, with any fields of later versions.
	stored json.RawMessage
}

// defaultWon reports whether no variant beat the default at the entry's shape. The tuner then stores
// the one time in both fields.
func (e Entry) defaultWon() bool { return e.Seconds > 0 && e.Seconds == e.DefaultSeconds }

// Profile holds the winners of one device, with at most one entry for each key.
type Profile struct {
	Device  kernels.Identity
	Entries []Entry
	// Selectors has at most one for each routine, precision and form.
	Selectors []Selector

	// What this version cannot read is kept, to be written back.
	fields                          map[string]json.RawMessage
	unreadable, unreadableSelectors []json.RawMessage
}

// Serves reports whether the profile is for a device of the same platform and name.
// If the rest of the identity differs, its entries count as stale.
func (p *Profile) Serves(device kernels.Identity) bool {
	return p.Device.Name == device.Name && p.Device.Platform == device.Platform
}

// Find returns the entry with exactly this key.
func (p *Profile) Find(key Key) (Entry, bool) {
	i := slices.IndexFunc(p.Entries, func(e Entry) bool { return e.Key == key })
	if i < 0 {
		return Entry{}, false
	}
	return p.Entries[i], true
}

// index gives each key's position in Entries.
func (p *Profile) index() map[Key]int {
	index := make(map[Key]int, len(p.Entries))
	for i, e := range p.Entries {
		index[e.Key] = i
	}
	return index
}

// Put adds entries. Each replaces the one with its key, however good that is; see
// [Profile.Offer] to keep the better.
func (p *Profile) Put(entries ...Entry) {
	index := p.index()
	for _, e := range entries {
		if i, ok := index[e.Key]; ok {
			p.Entries[i] = e
			continue
		}
		index[e.Key] = len(p.Entries)
		p.Entries = append(p.Entries, e)
	}
}

// Merge puts all of other's entries into p, also those that this version cannot read.
func (p *Profile) Merge(other *Profile) {
	p.Put(other.Entries...)
	p.PutSelectors(other.Selectors...)
	p.keepUnknown(other)
}

// keepUnknown adds the fields and entries of other that this version cannot read
// and that p lacks.
func (p *Profile) keepUnknown(other *Profile) {
	fields := map[string]json.RawMessage{}
	maps.Copy(fields, other.fields)
	maps.Copy(fields, p.fields)
	p.fields = fields

	p.unreadable = appendNew(p.unreadable, other.unreadable)
	p.unreadableSelectors = appendNew(p.unreadableSelectors, other.unreadableSelectors)
}

func appendNew(held, offered []json.RawMessage) []json.RawMessage {
	seen := map[string]bool{}
	for _, raw := range held {
		seen[compact(raw)] = true
	}
	for _, raw := range offered {
		if text := compact(raw); !seen[text] {
			seen[text], held = true, append(held, raw)
		}
	}
	return held
}

// Unreadable counts the stored entries that this version cannot read. They are
// never used, and they survive every update.
func (p *Profile) Unreadable() int { return len(p.unreadable) }

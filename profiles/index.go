package profiles

import (
	"cmp"
	"iter"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/blastune/blastune/internal/runtime/nearness"
)

// index sorts a set's entries and selectors by class, so that a lookup reads only a
// compact array of the sizes that matter.
type index struct {
	// indexed has an element for each profile, by which a set that was changed is known.
	indexed []indexedProfile
	classes map[classKey]*class
}

// An indexedProfile holds what the index depends on, since a program may edit a profile's fields.
type indexedProfile struct {
	profile   *Profile
	keys      []Key
	selectors []Selector
}

func (x indexedProfile) matches(f Found) bool {
	if x.profile != f.Profile || len(x.keys) != len(f.Entries) {
		return false
	}
	for i := range x.keys {
		// Comparing bytes is several times as fast as ==. Equal strings at two addresses only cost a new index.
		if bytesOf(&x.keys[i]) != bytesOf(&f.Entries[i].Key) {
			return false
		}
	}
	return slices.EqualFunc(x.selectors, f.Selectors, func(a, b Selector) bool { return a.Problem == b.Problem && a.Gain == b.Gain })
}

func bytesOf(k *Key) string { return unsafe.String((*byte)(unsafe.Pointer(k)), unsafe.Sizeof(*k)) }

// classKey is an entry's key without its sizes.
type classKey struct {
	Key
	rank int
}

func classKeyOf(k Key) classKey {
	rank := k.Shape.Rank()
	k.Problem = nearness.Class(k.Problem)
	return classKey{k, rank}
}

type class struct {
	// entries and points run in parallel, in lookup order.
	entries []entryAt
	points  []nearness.Point
	// selector is the first profile's that has one, and found the index of that profile.
	selector *Selector
	found    int
	// bound is the selector's model for the device that last asked.
	bound atomic.Pointer[boundModel]
}

type entryAt struct{ found, entry int }

// lazyIndex lets all copies of a gathered set share their index.
type lazyIndex struct {
	mu    sync.Mutex
	index *index
	// frozen is set by [Set.Freeze].
	frozen bool
}

// Freeze promises that neither the set nor its profiles will be edited any more. Without it, every
// lookup reads all the entries' keys to notice an edit, which is most of its time in a large profile.
func (s *Set) Freeze() { s.lazy = &lazyIndex{frozen: true} }

func (s *Set) classOf(key Key) *class {
	lazy := cmp.Or(s.lazy, &lazyIndex{})
	lazy.mu.Lock()
	defer lazy.mu.Unlock()
	if lazy.index == nil || !lazy.frozen && !slices.EqualFunc(lazy.index.indexed, s.Profiles, indexedProfile.matches) {
		lazy.index = s.buildIndex()
	}
	return lazy.index.classes[classKeyOf(key)]
}

func (s *Set) buildIndex() *index {
	x := &index{classes: map[classKey]*class{}}
	at := func(key classKey) *class {
		if x.classes[key] == nil {
			x.classes[key] = &class{}
		}
		return x.classes[key]
	}
	for n, f := range s.Profiles {
		keys := make([]Key, len(f.Entries))
		x.indexed = append(x.indexed, indexedProfile{f.Profile, keys, slices.Clone(f.Selectors)})
		for i := range f.Entries {
			keys[i] = f.Entries[i].Key
			c := at(classKeyOf(f.Entries[i].Key))
			c.entries, c.points = append(c.entries, entryAt{n, i}), append(c.points, nearness.PointOf(f.Entries[i].Problem))
		}
		for i := range f.Selectors {
			held := &f.Selectors[i]
			if c := at(classKey{Key{Problem: held.Problem}, held.Problem.Op.Rank()}); c.selector == nil {
				c.selector, c.found = held, n
			}
		}
	}
	return x
}

// afterSelector is added to the score of an entry that the selector precedes. It exceeds
// every squared distance.
const afterSelector = 1e6

// A scoredEntry is the index of one of a class's entries, with a score that is lower the earlier it is looked up.
type scoredEntry struct {
	index int
	score float64
}

// ranked yields the class's entries in lookup order, each with whether the selector
// precedes it. Most callers want only the first few, so it sorts the others only if asked for them.
func (c *class) ranked(s *Set, key Key) iter.Seq2[entryAt, bool] {
	const few = 16
	at := nearness.PointOf(key.Problem)
	scoreOf := func(i int) float64 {
		switch score := at.SquaredDistance(c.points[i]); {
		case score == 0 && s.Profiles[c.entries[i].found].Entries[c.entries[i].entry].Key == key:
			return -1
		case c.selector != nil && score > nearness.Close*nearness.Close && (c.entries[i].found >= c.found || score > Radius*Radius):
			return score + afterSelector
		default:
			return score
		}
	}
	inOrder := func(a, b scoredEntry) int {
		return cmp.Or(cmp.Compare(a.score, b.score), cmp.Compare(a.index, b.index))
	}
	return func(yield func(entryAt, bool) bool) {
		yieldAll := func(entries []scoredEntry) (more bool) {
			for _, e := range entries {
				if !yield(c.entries[e.index], e.score >= afterSelector) {
					return false
				}
			}
			return true
		}
		first := make([]scoredEntry, 0, few+1)
		for i := range c.points {
			if e := (scoredEntry{i, scoreOf(i)}); len(first) < few || e.score < first[few-1].score {
				place, _ := slices.BinarySearchFunc(first, e, inOrder)
				first = slices.Insert(first, place, e)[:min(len(first)+1, few)]
			}
		}
		if !yieldAll(first) {
			return
		}
		all := make([]scoredEntry, len(c.points))
		for i := range all {
			all[i] = scoredEntry{i, scoreOf(i)}
		}
		slices.SortFunc(all, inOrder)
		yieldAll(all[len(first):])
	}
}

package profiles

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/kernels"
)

// Selector picks one of a few variants for any shape of a routine, precision and form.
// It serves the shapes that have no entry.
type Selector struct {
	// Problem has no shape.
	Problem kernels.Problem `json:"problem"`
	// Variants is the portfolio. Many differ only in launch arguments, so together they
	// need no more than Programs compiles.
	Variants []kernels.Variant `json:"variants"`
	Programs int               `json:"programs"`
	// Gain is the geometric mean of the speed over the default's, at Shapes sampled shapes
	// that were left out of the fit in turn.
	Gain   float64   `json:"gain"`
	Shapes int       `json:"shapes"`
	Cache  CacheMode `json:"cache,omitempty"`
	// Generation counts the selectors that it has succeeded. Each draws other samples.
	Generation int `json:"generation,omitempty"`
	// Model predicts the variants' times. Its format is internal.
	Model json.RawMessage `json:"model,omitempty"`

	// stored is the selector as it was read, with any fields of later versions.
	stored json.RawMessage
}

// selectorsField holds the selectors in a file. It is a field beside the entries, because
// the first release keeps unknown fields of a profile as they are and never uses them.
const selectorsField = "selectors"

// PutSelectors adds selectors. Each replaces the one for its problem.
func (p *Profile) PutSelectors(selectors ...Selector) {
	p.offerSelectors(selectors, func(Selector, Selector) bool { return true })
}

func (p *Profile) offerSelectors(selectors []Selector, replaces func(offered, held Selector) bool) {
	for _, s := range selectors {
		if i := slices.IndexFunc(p.Selectors, func(held Selector) bool { return held.Problem == s.Problem }); i < 0 {
			p.Selectors = append(p.Selectors, s)
		} else if replaces(s, p.Selectors[i]) {
			p.Selectors[i] = s
		}
	}
}

// betterSelector is the rule of [Profile.Offer] for selectors.
func betterSelector(offered, held Selector) bool {
	if offered.current() != held.current() {
		return offered.current()
	}
	return offered.Cache == held.Cache && offered.Gain > held.Gain
}

func (s Selector) current() bool {
	return !slices.ContainsFunc(s.Variants, func(v kernels.Variant) bool { return !Entry{Variant: v}.current() })
}

// readSelectors moves those that this version can read from the fields to Selectors.
func (p *Profile) readSelectors() {
	var all []json.RawMessage
	if json.Unmarshal(p.fields[selectorsField], &all) != nil {
		return
	}
	delete(p.fields, selectorsField)
	for _, raw := range all {
		if s, ok := decodeSelector(raw); ok {
			s.stored = raw
			p.PutSelectors(s)
		} else {
			p.unreadableSelectors = append(p.unreadableSelectors, raw)
		}
	}
}

func decodeSelector(raw json.RawMessage) (s Selector, ok bool) {
	if json.Unmarshal(raw, &s) != nil || s.Problem.Op == "" {
		return Selector{}, false
	}
	for i, v := range s.Variants {
		s.Variants[i] = registry.Upgrade(v)
	}
	return s, true
}

// encodeSelectors writes the field, if there are any, with one selector on each line.
func (p *Profile) encodeSelectors(b *bytes.Buffer) error {
	var lines []string
	for _, s := range p.Selectors {
		stored := s.stored
		s.stored = nil
		line, err := restate(s, stored, decodeSelector)
		if err != nil {
			return err
		}
		lines = append(lines, line)
	}
	for _, raw := range p.unreadableSelectors {
		lines = append(lines, compact(raw))
	}
	if len(lines) > 0 {
		b.WriteString(`"` + selectorsField + "\": [\n" + strings.Join(lines, ",\n") + "\n],\n")
	}
	return nil
}

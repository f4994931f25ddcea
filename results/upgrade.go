package results

import "github.com/blastune/blastune/internal/kernel/registry"

// upgrade gives a record that was read the names that its kernel family has today, so
// that runs of different releases can be set side by side.
func (l line) upgrade() {
	switch {
	case l.Space != nil:
		l.Space.upgrade()
	case l.Trial != nil:
		l.Trial.Variant = registry.Upgrade(l.Trial.Variant)
	case l.Outcome != nil:
		for _, m := range []*Measured{&l.Outcome.Default, &l.Outcome.Previous, &l.Outcome.Tuned} {
			m.Variant = registry.Upgrade(m.Variant)
		}
	}
}

func (s *Space) upgrade() {
	f, ok := registry.Lookup(s.Family)
	if !ok {
		return
	}
	s.Family = f.Name
	for i := range s.Params {
		s.Params[i].Name = f.ParamName(s.Params[i].Name)
	}
	for i := range s.Rejections {
		s.Rejections[i].Example = f.Upgrade(s.Rejections[i].Example)
	}
}

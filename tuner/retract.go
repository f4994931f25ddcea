package tuner

import (
	"errors"
	"fmt"
	"slices"

	"github.com/blastune/blastune/internal/runtime/nearness"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/profiles"
	"github.com/blastune/blastune/results"
)

// isWrong reports whether a variant has given a wrong result at any of the group's shapes.
// One that was stored by an older version may lack parameters, which then match any value.
func (g *group) isWrong(v kernels.Variant) bool {
	for _, wrong := range g.wrong {
		same := wrong.Family == v.Family
		for name, value := range v.Config {
			if other, known := wrong.Config[name]; known && other != value {
				same = false
			}
		}
		if same {
			return true
		}
	}
	return false
}

// retract takes a group's wrong variants out of the profile, whichever run stored them and
// however little time is left. What this run had settled with them is open again.
func (r *run) retract(g *group) error {
	if len(g.wrong) == 0 {
		return nil
	}
	hadSelector := false
	err := profiles.Edit(r.profile, r.device.Identity, func(p *profiles.Profile) {
		hadSelector = g.removeWrong(p, func(p kernels.Problem, kind string, v kernels.Variant) {
			r.warn("%s: the stored %s was removed, since %s gave a wrong result", p, kind, v)
		})
	})
	if err != nil {
		return fmt.Errorf("a variant that gave a wrong result may still be in the profile: %w", err)
	}
	if hadSelector {
		r.original.Selectors = slices.DeleteFunc(r.original.Selectors, func(s profiles.Selector) bool { return s.Problem == g.class.Problem })
	}
	for _, o := range slices.Clone(r.journal.Run().Outcomes) {
		if s := r.byProblem[o.Problem]; s != nil && s.group == g && g.isWrong(o.Tuned.Variant) {
			s.settled, s.verdict = false, nil
			err = errors.Join(err, r.record(results.Retraction{Problem: o.Problem}))
		}
	}
	state := g.selector
	if state == nil || !hadSelector && (state.previous == nil || state.retracted || !slices.ContainsFunc(state.previous.Variants, g.isWrong)) {
		return err
	}
	if state.settled {
		err = errors.Join(err, r.record(results.Retraction{Problem: g.class.Problem}))
	}
	state.retracted, state.settled, state.fitted = true, false, nil
	return err
}

// warnOfOtherProfiles tells of wrong variants in the profiles that a run does not write.
func (r *run) warnOfOtherProfiles() {
	for _, f := range r.known.Profiles {
		for _, g := range r.groups {
			if f.Path == r.profile || len(g.wrong) == 0 {
				continue
			}
			copied := &profiles.Profile{Entries: slices.Clone(f.Entries), Selectors: slices.Clone(f.Selectors)}
			g.removeWrong(copied, func(p kernels.Problem, kind string, v kernels.Variant) {
				r.warn("%s: %s gave a wrong result, and is still in the %s of %s, which a run does not edit", p, v, kind, f.Path)
			})
		}
	}
}

// removeWrong deletes the group's entries that hold a wrong variant, and its selector if that
// does: the rest of its variants were chosen to complement the wrong one.
func (g *group) removeWrong(p *profiles.Profile, removed func(p kernels.Problem, kind string, v kernels.Variant)) (selector bool) {
	p.Entries = slices.DeleteFunc(p.Entries, func(e profiles.Entry) bool {
		wrong := e.SourceHash == g.class.SourceHash && nearness.Class(e.Problem) == g.class.Problem && g.isWrong(e.Variant)
		if wrong {
			removed(e.Problem, "entry", e.Variant)
		}
		return wrong
	})
	p.Selectors = slices.DeleteFunc(p.Selectors, func(s profiles.Selector) bool {
		i := slices.IndexFunc(s.Variants, g.isWrong)
		if i < 0 || s.Problem != g.class.Problem {
			return false
		}
		selector = true
		removed(s.Problem, "selector", s.Variants[i])
		return true
	})
	return selector
}

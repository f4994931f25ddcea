package tuner

import (
	"fmt"
	"hash/maphash"
	"slices"

	"github.com/blastune/blastune/internal/tuning/custom"
	"github.com/blastune/blastune/internal/tuning/worker"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/params"
	"github.com/blastune/blastune/profiles"
	"github.com/blastune/blastune/results"
)

// admitKernels readies the target's own kernels for the device, each once.
func (r *run) admitKernels() error {
	for _, k := range r.target.Kernels {
		s, err := custom.Ready(k, r.device.Device)
		if err != nil {
			return err
		}
		i := slices.IndexFunc(r.kernels, func(other *custom.Subject) bool { return other.Problem == s.Problem })
		if i < 0 {
			r.kernels = append(r.kernels, s)
		} else if r.kernels[i].Default.Version != s.Default.Version {
			return fmt.Errorf("two different kernels are both %s: rename one, or tune them in separate runs", s.Problem)
		}
	}
	return nil
}

// userKernels makes subjects of the target's own kernels.
func (r *run) userKernels() []subject {
	subjects := make([]subject, len(r.kernels))
	for i, k := range r.kernels {
		subjects[i] = r.userKernel(k)
		if !k.Verified {
			r.warn("%s is unverified: with no reference, a wrong variant can win", k.Problem)
		}
	}
	return subjects
}

func (r *run) userKernel(k *custom.Subject) subject {
	all := space{Space: k.Space, family: k.Default.Family, version: k.Default.Version}
	all.starts = func() []params.Config { return []params.Config{k.Default.Config} }
	s := subject{
		key: profiles.Key{Problem: k.Problem, SourceHash: k.SourceHash}, spaces: []space{all}, defaults: []kernels.Variant{k.Default},
		job: func(v kernels.Variant) worker.Job {
			return worker.Job{Problem: k.Problem, Variant: v, Custom: k.Job(v.Config)}
		},
		footprint: func(v kernels.Variant) (footprint, error) {
			if err := k.Space.Check(v.Config); err != nil {
				return footprint{}, err
			}
			l := k.Job(v.Config).Timed.Launch
			program := r.programs.numberOfText(l.Options, l.Source)
			return footprint{programs: []int{program}, signature: maphash.String(r.programs.seed, fmt.Sprint(program, l.Range, l.Args))}, nil
		},
	}
	if m, found := k.Lookup(r.known); found {
		s.previousVariant = all.variant(m.Entry.Variant.Config)
		s.stored = m.Entry.Key == s.key && m.Path == r.profile && m.Stale == "" && m.Entry.Variant.Version == all.version
	} else if m, found := r.known.LookupKernel(r.device.Identity, s.key, k.Space); found {
		// A nearby winner that may not serve this shape is still a good place to start.
		s.hints = []kernels.Variant{all.variant(m.Entry.Variant.Config)}
	}
	return s
}

// sameKernels reports whether no kernel of the user's was edited since a run began.
func (r *run) sameKernels(past *results.Run) bool {
	return !slices.ContainsFunc(past.Spaces, func(s results.Space) bool {
		return slices.ContainsFunc(r.kernels, func(k *custom.Subject) bool { return k.Problem == s.Problem && k.Default.Version != s.Version })
	})
}

// warnOfMostlyWrongKernels points at the specification where few variants are right. The default may
// well be one of those, since the reference is launched with its parameters and shares its mistakes.
func (r *run) warnOfMostlyWrongKernels() {
	for _, s := range r.named {
		wrong := slices.DeleteFunc(slices.Clone(s.trials), func(t *trial) bool { return t.status != results.Wrong })
		if s.key.SourceHash != "" && 2*len(wrong) > len(s.trials) {
			r.warn("%s: %d of %d variants were wrong, so check the reference and that the arguments' types are the kernel's; the first was %s: %s",
				s.key.Problem, len(wrong), len(s.trials), wrong[0].variant, wrong[0].message)
		}
	}
}

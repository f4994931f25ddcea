package spec

import (
	"math"

	"github.com/blastune/blastune/internal/runtime/nearness"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/profiles"
)

// lookup finds the entry that serves the kernel on a device. Applications, the tuner
// and the commands all ask here.
//
// An entry for the kernel's own shape comes first. Without one, the nearest winner
// serves, however far away, but only if it passed the Spec's present Checks: they are
// the only evidence that it is right at other shapes. Either must meet the
// constraints at this shape.
func (k *Kernel) lookup(d kernels.Device, set *profiles.Set) (best profiles.Match, found bool) {
	key := profiles.Key{Problem: k.Problem(), SourceHash: k.sourceHash()}
	space, version := k.space(d, k.shape, func(error) {}), k.version()
	nearest := math.Inf(1)
	for _, profile := range set.Profiles {
		for _, e := range profile.Entries {
			if e.SourceHash != key.SourceHash || e.Op != key.Op || e.Shape.Rank() != key.Shape.Rank() {
				continue
			}
			exact := e.Key == key
			checked := len(k.spec.Checks) > 0 && e.Variant.Version == version
			distance := nearness.Distance(e.Problem, key.Problem)
			usable := (exact || checked) && distance < nearest && space.Check(e.Variant.Config) == nil
			if usable {
				best, found, nearest = profile.Check(d, e), true, distance
				best.Distance = distance
			}
		}
	}
	return best, found
}

package tuner

import (
	"crypto/sha256"
	"fmt"
	"hash/maphash"

	"github.com/blastune/blastune/internal/kernel/plan"
)

// A footprint is what a variant does at one shape. It comes from the generated source
// and the launches, so the tuner need not know what any parameter means.
type footprint struct {
	// programs numbers the programs that it launches itself.
	programs []int
	// subCalls names the problems that it leaves to other routines.
	subCalls string
	// signature is equal for variants that make the very same launches.
	signature uint64
}

// buildKey is equal for footprints that need the same compiles.
func (f footprint) buildKey() string { return fmt.Sprint(f.programs, f.subCalls) }

// programTable numbers programs by their text, from 1.
type programTable struct {
	bySource map[plan.Source]int
	byText   map[[sha256.Size]byte]int
	seed     maphash.Seed
}

func newProgramTable() *programTable {
	return &programTable{bySource: map[plan.Source]int{}, byText: map[[sha256.Size]byte]int{}, seed: maphash.MakeSeed()}
}

func (t *programTable) numberOfText(options, text string) int {
	sum := sha256.Sum256([]byte(options + "\x00" + text))
	if t.byText[sum] == 0 {
		t.byText[sum] = len(t.byText) + 1
	}
	return t.byText[sum]
}

func (t *programTable) number(source plan.Source) int {
	if t.bySource[source] == 0 {
		text, err := source.Text()
		if err != nil {
			text = err.Error() // its compile will fail with the same words
		}
		var options string
		if o, ok := source.(plan.Optioner); ok {
			options = o.Options()
		}
		t.bySource[source] = t.numberOfText(options, text)
	}
	return t.bySource[source]
}

func (t *programTable) footprintOf(p plan.Plan) (f footprint) {
	for _, source := range p.Sources() {
		f.programs = append(f.programs, t.number(source))
	}
	var h maphash.Hash
	h.SetSeed(t.seed)
	for _, step := range p.Steps {
		switch step := step.(type) {
		case plan.Launch:
			maphash.WriteComparable(&h, t.number(step.Source))
			maphash.WriteComparable(&h, step.Kernel)
			maphash.WriteComparable(&h, [2][3]int{step.Groups, step.Local})
			for _, arg := range step.Args {
				maphash.WriteComparable(&h, arg)
			}
		case plan.SubCall:
			f.subCalls += step.Problem.String() + ";"
			maphash.WriteComparable(&h, step.Problem)
		}
	}
	f.signature = h.Sum64()
	return f
}

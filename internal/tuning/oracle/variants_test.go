package oracle_test

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/internal/tuning/oracle"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/params"
)

func newEngine(t *testing.T, q *cl.Queue) *engine.Engine {
	t.Helper()
	e, err := engine.New(q, engine.Options{Scratch: plan.DefaultScratch})
	cltest.Check(t, err)
	t.Cleanup(func() { cltest.Check(t, e.Close()) })
	return e
}

func setting(t *testing.T, name string, otherwise int) int {
	t.Helper()
	n, err := strconv.Atoi(cmp.Or(os.Getenv(name), strconv.Itoa(otherwise)))
	if err != nil {
		t.Fatalf("%s must be a number: %v", name, err)
	}
	return n
}

// drawn is a random variant, with a problem whose space holds it.
type drawn struct {
	kernels.Problem
	variant kernels.Variant
	device  kernels.Device
	random  *rand.Rand
}

// eachVariant checks random variants, taking the families that run on the device in
// turn. Each variant follows from its number and the seed alone.
//
//	BLASTUNE_TEST_VARIANTS  how many; by default one of each family, up to usual
//	BLASTUNE_TEST_SEED      the seed
//	BLASTUNE_TEST_SHARD     i/n: only every n-th, from the i-th
//	BLASTUNE_TEST_FAMILY    only families with this in their name
func eachVariant(t *testing.T, e *engine.Engine, usual int, usable func(drawn) bool, check func(drawn) error) {
	d, seed := e.Device(), uint64(setting(t, "BLASTUNE_TEST_SEED", 1))
	able := slices.DeleteFunc(registry.All(), func(f *family.Family) bool {
		_, ok := draw(d, f, rand.New(rand.NewPCG(0, 0)), usable)
		return !ok || !strings.Contains(f.Name, os.Getenv("BLASTUNE_TEST_FAMILY"))
	})
	shard, shards := 1, 1
	if _, err := fmt.Sscanf(cmp.Or(os.Getenv("BLASTUNE_TEST_SHARD"), "1/1"), "%d/%d", &shard, &shards); err != nil || shard < 1 || shard > shards {
		t.Fatalf("BLASTUNE_TEST_SHARD must be i/n, with i from 1 to n")
	}
	if len(able) == 0 {
		t.Fatal("no family runs on the device")
	}
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(able), func(i, j int) { able[i], able[j] = able[j], able[i] })
	passed, refused := 0, 0
	for i := shard - 1; i < setting(t, "BLASTUNE_TEST_VARIANTS", min(usual, len(able))); i += shards {
		// Each lap starts one family further on, so that every shard meets them all.
		v, ok := draw(d, able[(i+i/len(able))%len(able)], rand.New(rand.NewPCG(seed, uint64(i)+1)), usable)
		if !ok {
			continue
		}
		t.Logf("variant %d: %s: %s", i+1, v.Problem, v.variant)
		switch err := check(v); {
		case err == nil:
			passed++
		case errors.Is(err, oracle.ErrWrong) || errors.As(err, new(*cl.BuildError)):
			t.Errorf("variant %d, %s: %v", i+1, v.variant, err)
		case tooLarge(err) && e.Queue().Finish() == nil:
			t.Log(err)
			refused++
		default:
			t.Fatalf("variant %d, %s: %v", i+1, v.variant, err)
		}
	}
	t.Logf("%d variants of %d families passed on %s, and the driver refused %d as too large", passed, len(able), d.Name, refused)
	if passed <= refused {
		t.Error("too few variants ran")
	}
}

func anyVariant(drawn) bool { return true }

func tooLarge(err error) bool {
	return errors.Is(err, cl.ErrOutOfResources) || errors.Is(err, cl.ErrInvalidWorkGroupSize)
}

func pick[T any](random *rand.Rand, list []T) T { return list[random.IntN(len(list))] }

func draw(d kernels.Device, f *family.Family, random *rand.Rand, usable func(drawn) bool) (drawn, bool) {
	for range 500 {
		p := drawProblem(pick(random, append([]kernels.Op{f.Op}, f.Also...)), random)
		if p.Validate() != nil || d.Supports(p) != nil || f.Fit(d, p) == family.Unable {
			continue
		}
		space, config := f.Space(d, p), params.Config{}
		for range 2000 {
			for _, param := range space.Params {
				config[param.Name] = pick(random, param.Values)
			}
			if !space.Allows(config) {
				continue
			}
			if v := (drawn{p, f.Variant(config), d, random}); usable(v) {
				return v, true
			}
			break
		}
	}
	return drawn{}, false
}

// drawProblem may give one that is not valid. Its shape only opens a space.
func drawProblem(op kernels.Op, random *rand.Rand) kernels.Problem {
	sizes := make([]int, op.Rank())
	for i := range sizes {
		if sizes[i] = pick(random, []int{48, 256, 1000, 2048, 4096}); op.Level() == 1 {
			sizes[i] *= sizes[i]
		}
	}
	p := kernels.Problem{Op: op, Precision: pick(random, op.Precisions()), Shape: kernels.ShapeOf(sizes...)}
	p.Form = kernels.Form(random.Uint32()) & op.Forms(p.Precision)
	// Each of these is taken one time in three, where the routine has it.
	for _, change := range []func(*kernels.Problem){
		func(p *kernels.Problem) { p.Batch = 2 },
		func(p *kernels.Problem) { p.Precision = pick(random, kernels.MixedPrecisions()) },
		func(p *kernels.Problem) { p.Math = pick(random, []kernels.Math{kernels.SplitTF32, kernels.SplitF16}) },
		func(p *kernels.Problem) {
			p.Form &^= kernels.Upper | kernels.Lower
			p.Form |= pick(random, []kernels.Form{0, kernels.BiasPerRow, kernels.BiasPerCol})
			p.Form |= pick(random, []kernels.Form{0, kernels.ReLU, kernels.GELU, kernels.SiLU})
		},
	} {
		changed := p
		change(&changed)
		if random.IntN(3) == 0 && changed.Validate() == nil {
			p = changed
		}
	}
	return p
}

func TestRandomVariantsAreRight(t *testing.T) {
	e := newEngine(t, cltest.Queue(t, 0))
	eachVariant(t, e, 5, anyVariant, func(v drawn) error {
		cases := slices.Concat(oracle.Screening(v.Problem), oracle.Awkward(v.Problem))
		cases = append(cases, oracle.Random(v.Problem, []int{1: 100000, 2: 700, 3: 400}[v.Op.Level()], v.random))
		report, err := oracle.Check(oracle.OnEngine(e, v.variant), cases...)
		if err == nil && report.Cases < 3 {
			t.Errorf("%s declined all but %d cases", v.variant, report.Cases)
		}
		return err
	})
}

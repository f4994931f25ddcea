package engine

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/blastune/blastune/internal/dtype"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/kernels"
)

// No compiler vouches for a patched binary, so before one serves an application it
// must get a small product right. The outcome is kept in the disk cache.

// errPatchFailed marks a program whose patch does not apply, or that fails its self-test.
var errPatchFailed = errors.New("its patched binary is unusable with this driver")

// errWrongProduct marks a self-test that ran and got a wrong result.
var errWrongProduct = errors.New("the self-test's product is wrong")

const (
	// trialTime bounds the wait for a self-test or a probe, each of which takes milliseconds.
	trialTime = 20 * time.Second
	// retryAfter is how long a failure counts that may have had another cause, such as a busy device.
	retryAfter = time.Hour
)

// verdict is what is known of a patched program.
type verdict struct {
	// Passed is set if it may serve. Otherwise Failure says why not.
	Passed  bool   `json:"passed"`
	Failure string `json:"failure,omitempty"`
	// Until, if set, is when a new process tests the program again.
	Until time.Time `json:"until,omitzero"`
}

func (v *verdict) err() error {
	if v.Passed {
		return nil
	}
	return fmt.Errorf("%w: %s", errPatchFailed, v.Failure)
}

// recallVerdict takes over an earlier process's verdict, and returns its failure.
func (l *library) recallVerdict(p *program) error {
	v := new(verdict)
	if !l.cache.loadFinding(p.cacheKey, v) || !v.Passed && v.Failure == "" || !v.Until.IsZero() && time.Now().After(v.Until) {
		return nil
	}
	p.verdict.Store(v)
	return v.err()
}

// recordVerdict keeps a verdict, and returns its failure.
func (l *library) recordVerdict(p *program, v verdict) error {
	p.verdict.Store(&v)
	l.noteCacheError(l.cache.storeFinding(p.cacheKey, v))
	return v.err()
}

// testPatched makes sure that each patched program of a plan has passed its self-test.
// Those of its sub-calls have, when they were chosen.
func (b builder) testPatched(r plan.Request, p *builtPlan) error {
	for _, l := range p.launches {
		if _, patched := l.program.source.(plan.Patcher); !patched {
			continue
		}
		if err := b.testOnce(l.program, r, p.variant); err != nil {
			return err
		}
	}
	return nil
}

func (b builder) testOnce(p *program, r plan.Request, v kernels.Variant) error {
	if b.mode == compileMissing {
		p.selfTest.Lock()
		defer p.selfTest.Unlock()
	}
	if known := p.verdict.Load(); known != nil {
		return known.err()
	}
	if b.mode != compileMissing {
		return errNotBuilt
	}
	err := b.selfTest(testRequest(b.device, p.source, r, v), v)
	if err == nil {
		return b.recordVerdict(p, verdict{Passed: true})
	}
	failed := verdict{Failure: err.Error()}
	if !errors.Is(err, errWrongProduct) {
		failed.Until = time.Now().Add(retryAfter)
	}
	return b.recordVerdict(p, failed)
}

// testRequest gives a small request at which the variant launches the source. If its
// source follows the shape too closely for that, the smallest request stands for it.
func testRequest(d kernels.Device, source plan.Source, r plan.Request, v kernels.Variant) plan.Request {
	for _, period := range shrinkPeriods {
		small := shrink(r, period)
		steps, err := registry.Plan(d, small, v)
		if err == nil && slices.ContainsFunc(steps.Steps, func(s plan.Step) bool {
			l, ok := s.(plan.Launch)
			return ok && l.Source == source
		}) {
			return small
		}
	}
	return shrink(r, shrinkPeriods[0])
}

// selfTest has a variant compute C += A·B on small integers, which is exact in every precision.
func (b builder) selfTest(r plan.Request, v kernels.Variant) error {
	if r.Op != kernels.Gemm {
		return fmt.Errorf("only gemm has a self-test, and this is %s", r.Op)
	}
	p, err := b.buildVariant(b.device, r, v)
	if err != nil {
		return err
	}
	random, at := rand.New(rand.NewPCG(1, 1)), placementsOf(r)
	// Results lie around this value, where a fused activation leaves them as they are.
	const middle = 128
	left, right, before := randomMatrix(random, at[0], 0), randomMatrix(random, at[1], 0), randomMatrix(random, at[2], middle)
	after := hostMatrix{at[2], slices.Clone(before.bytes)}
	call := hostCall{scalars: [plan.MaxScalars]complex128{1, 1}, contents: [plan.MaxOperands][]byte{left.bytes, right.bytes, after.bytes}}
	b.retain() // the run may outlast this wait, and the engine
	_, err = bounded(b.trialTime, func() (struct{}, error) {
		return struct{}{}, errors.Join(b.runPrivately(r, p, call), b.release())
	})
	if err != nil {
		return fmt.Errorf("its self-test failed: %w", err)
	}
	for item := range max(r.Batch, 1) {
		for _, probe := range probesOf(r.Problem, random) {
			want := right.times(item, probe.x, r.Form.Has(kernels.TransB), r.Form.Has(kernels.ConjB))
			want = left.times(item, want, r.Form.Has(kernels.TransA), r.Form.Has(kernels.ConjA))
			got, old := after.times(item, probe.x, false, false), before.times(item, probe.x, false, false)
			for row := range got {
				if row < probe.firstRow || row > probe.lastRow {
					want[row] = 0
				}
				if got[row] != want[row]+old[row] {
					return fmt.Errorf("%w in row %d of %s", errWrongProduct, row, r.Problem)
				}
			}
		}
	}
	return nil
}

// A productProbe is a vector by which both sides of C = A·B are multiplied. Only
// the rows from firstRow to lastRow take part in the product.
type productProbe struct {
	x                 []complex128
	firstRow, lastRow int
}

// probesOf gives one random vector, as in Freivalds' check. That would mix the two sides
// of a triangle's diagonal, so there each probe picks out one column.
func probesOf(p kernels.Problem, random *rand.Rand) (probes []productProbe) {
	m, n := p.Shape.M(), p.Shape.N()
	if !p.Form.Has(kernels.Upper | kernels.Lower) {
		x := make([]complex128, n)
		for i := range x {
			x[i] = complex(float64(1+random.IntN(1<<10)), 0)
		}
		return []productProbe{{x: x, lastRow: m - 1}}
	}
	for _, col := range []int{0, n / 3, n / 2, n - 1} {
		probe := productProbe{x: make([]complex128, n), lastRow: col}
		if p.Form.Has(kernels.Lower) {
			probe.firstRow, probe.lastRow = col, m-1
		}
		probe.x[col] = 1
		probes = append(probes, probe)
	}
	return probes
}

// hostMatrix is the host's copy of an operand's buffer.
type hostMatrix struct {
	placement
	bytes []byte
}

// randomMatrix fills a buffer with middle, a third of the time one more or less. That keeps
// results below 256, up to where the narrowest type holds every integer.
func randomMatrix(random *rand.Rand, at placement, middle float64) hostMatrix {
	part := dtype.Of(at.Precision).Real()
	var values [6][8]byte
	for i, step := range [len(values)]float64{-1, 1} {
		binary.LittleEndian.PutUint64(values[i][:], part.Encode(middle+step))
	}
	bytes := make([]byte, at.length*at.Size)
	for i := 0; i < len(bytes); i += part.Size {
		copy(bytes[i:], values[random.IntN(len(values))][:part.Size])
	}
	return hostMatrix{at, bytes}
}

// times multiplies a matrix of the batch, perhaps transposed or conjugated, by a vector.
func (m hostMatrix) times(item int, x []complex128, trans, conj bool) []complex128 {
	element := dtype.Of(m.Precision)
	part := element.Real()
	decode := func(at int) float64 {
		var bits [8]byte
		copy(bits[:], m.bytes[at:at+part.Size])
		return math.Round(part.Decode(binary.LittleEndian.Uint64(bits[:]))) // an activation may be approximate
	}
	y := make([]complex128, m.Rows)
	if trans {
		y = make([]complex128, m.Cols)
	}
	for row := range m.Rows {
		for col := range m.Cols {
			at := (m.offset + item*m.BatchStride + row*m.Stride + col) * m.Size
			value := complex(decode(at), 0)
			if element.Complex() {
				value += complex(0, decode(at+part.Size))
			}
			if conj {
				value = cmplx.Conj(value)
			}
			if trans {
				y[col] += value * x[row]
			} else {
				y[row] += value * x[col]
			}
		}
	}
	return y
}

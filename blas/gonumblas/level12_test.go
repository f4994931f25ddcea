package gonumblas_test

import (
	"cmp"
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"testing"

	reference "gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/blas/testblas"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/blas/gonumblas"
	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/params"
	"github.com/blastune/blastune/profiles"
)

// onDevice gives an implementation on the test device, with only the given profiles.
func onDevice(t *testing.T, options ...blas.Option) *gonumblas.Implementation {
	t.Helper()
	h, err := blas.Open(cltest.Index(t), append(options, blas.WithoutProfiles(), blas.WithCacheDir(""))...)
	cltest.Check(t, err)
	t.Cleanup(func() { cltest.Check(t, h.Close()) })
	return cltest.Own(gonumblas.New(h, gonumblas.DeviceOnly()), nil)(t)
}

func gonumTest[I any](t *testing.T, im *gonumblas.Implementation, test func(*testing.T, I)) {
	t.Run(reflect.TypeFor[I]().Name(), func(t *testing.T) {
		methods, ok := reflect.TypeAssert[I](reflect.ValueOf(im))
		if !ok {
			t.Fatal("a method is missing")
		}
		test(t, methods)
	})
}

func TestGonumSuiteOfLevel1(t *testing.T) {
	im := onDevice(t)
	gonumTest(t, im, testblas.DasumTest)
	gonumTest(t, im, testblas.DaxpyTest)
	gonumTest(t, im, testblas.DcopyTest)
	gonumTest(t, im, testblas.DdotTest)
	gonumTest(t, im, testblas.Dnrm2Test)
	gonumTest(t, im, testblas.DrotTest)
	gonumTest(t, im, testblas.DrotmTest)
	gonumTest(t, im, testblas.DrotmgTest)
	gonumTest(t, im, testblas.DscalTest)
	gonumTest(t, im, testblas.DswapTest)
	gonumTest(t, im, testblas.IdamaxTest)
	gonumTest(t, im, testblas.DzasumTest)
	gonumTest(t, im, testblas.Dznrm2Test)
	gonumTest(t, im, testblas.IzamaxTest)
	gonumTest(t, im, testblas.ZaxpyTest)
	gonumTest(t, im, testblas.ZcopyTest)
	gonumTest(t, im, testblas.ZdotcTest)
	gonumTest(t, im, testblas.ZdotuTest)
	gonumTest(t, im, testblas.ZdscalTest)
	gonumTest(t, im, testblas.ZscalTest)
	gonumTest(t, im, testblas.ZswapTest)
	testblas.DrotgTest(t, im, false)
}

func TestGonumSuiteOfLevel2(t *testing.T) {
	im := onDevice(t)
	gonumTest(t, im, testblas.DgbmvTest)
	gonumTest(t, im, testblas.DgemvTest)
	gonumTest(t, im, testblas.DgerTest)
	gonumTest(t, im, testblas.DsbmvTest)
	gonumTest(t, im, testblas.DspmvTest)
	gonumTest(t, im, testblas.DsprTest)
	gonumTest(t, im, testblas.Dspr2Test)
	gonumTest(t, im, testblas.DsymvTest)
	gonumTest(t, im, testblas.DsyrTest)
	gonumTest(t, im, testblas.Dsyr2Test)
	gonumTest(t, im, testblas.DtbmvTest)
	gonumTest(t, im, testblas.DtbsvTest)
	gonumTest(t, im, testblas.DtpmvTest)
	gonumTest(t, im, testblas.DtpsvTest)
	gonumTest(t, im, testblas.DtrmvTest)
	gonumTest(t, im, testblas.DtrsvTest)
	gonumTest(t, im, testblas.DtxmvTest)
	gonumTest(t, im, testblas.ZgbmvTest)
	gonumTest(t, im, testblas.ZgemvTest)
	gonumTest(t, im, testblas.ZgercTest)
	gonumTest(t, im, testblas.ZgeruTest)
	gonumTest(t, im, testblas.ZhbmvTest)
	gonumTest(t, im, testblas.ZhemvTest)
	gonumTest(t, im, testblas.ZherTest)
	gonumTest(t, im, testblas.Zher2Test)
	gonumTest(t, im, testblas.ZhpmvTest)
	gonumTest(t, im, testblas.ZhprTest)
	gonumTest(t, im, testblas.Zhpr2Test)
	gonumTest(t, im, testblas.ZtbmvTest)
	gonumTest(t, im, testblas.ZtbsvTest)
	gonumTest(t, im, testblas.ZtpmvTest)
	gonumTest(t, im, testblas.ZtpsvTest)
	gonumTest(t, im, testblas.ZtrmvTest)
	gonumTest(t, im, testblas.ZtrsvTest)
}

// eachMethod visits the methods of levels 1 and 2, beside gonum's.
func eachMethod(t *testing.T, im *gonumblas.Implementation, visit func(name string, ours, theirs reflect.Value)) {
	count := 0
	for method := range reflect.TypeFor[gonumblas.Host]().Methods() {
		if signatureOf(method.Name) != nil {
			count++
			visit(method.Name, reflect.ValueOf(im).MethodByName(method.Name), reflect.ValueOf(reference.Implementation{}).MethodByName(method.Name))
		}
	}
	if count != 108 {
		t.Errorf("visited %d methods, want 108", count)
	}
}

// randomProfile gives every form of every routine a random variant at the test's sizes.
// The routines of a family share one, and so share their programs.
func randomProfile(t *testing.T, random *rand.Rand, precisions ...kernels.Precision) profiles.Source {
	d := engine.Describe(cltest.Device(t))
	profile, drawn := profiles.Profile{Device: d.Identity}, map[string]params.Config{}
	for _, op := range slices.DeleteFunc(kernels.Ops(), func(op kernels.Op) bool { return op.Level() == 3 }) {
		for _, precision := range precisions {
			p := problemOf(op, precision)
			for p.Form = range op.Forms(precision) + 1 {
				if p.Validate() != nil {
					continue
				}
				f := registry.For(d, p, family.Good)[0]
				key := f.Name + string(precision)
				if drawn[key] == nil {
					all := slices.Collect(f.Space(d, p).All())
					drawn[key] = all[random.IntN(len(all))]
					t.Log(precision, f.Variant(drawn[key]))
				}
				profile.Put(profiles.Entry{Key: profiles.Key{Problem: p}, Variant: f.Variant(drawn[key]), Seconds: 1})
			}
		}
	}
	path := filepath.Join(t.TempDir(), "random.json")
	cltest.Check(t, profiles.Update(path, &profile))
	return profiles.Path(path)
}

func problemOf(op kernels.Op, precision kernels.Precision) kernels.Problem {
	p := kernels.Problem{Op: op, Precision: precision, Shape: kernels.N(sizes["n"])}
	switch {
	case op.Level() == 1:
		p.Shape = kernels.N(sizes["l"])
	case op == kernels.Gbmv:
		p.Shape, p.Skew = kernels.MNK(sizes["m"], sizes["n"], sizes["ku"]), sizes["ku"]-sizes["kl"]
	case op.Storage() == kernels.Banded:
		p.Shape = kernels.MN(sizes["n"], sizes["k"])
	case op.Rank() == 2:
		p.Shape = kernels.MN(sizes["m"], sizes["n"])
	}
	return p
}

// Gonum's suite compiles the default variants in double precision, so an odd
// BLASTUNE_TEST_SEED draws variants only in single precision. An even one draws all.
func TestLevels1And2AgreeWithGonum(t *testing.T) {
	seed, err := strconv.ParseUint(cmp.Or(os.Getenv("BLASTUNE_TEST_SEED"), "1"), 10, 32)
	cltest.Check(t, err)
	precisions := []kernels.Precision{kernels.F32, kernels.C64, kernels.F64, kernels.C128}[:4-seed%2*2]
	im := onDevice(t, blas.WithProfile(randomProfile(t, rand.New(rand.NewPCG(seed, 0)), precisions...)))
	eachMethod(t, im, func(name string, ours, theirs reflect.Value) {
		for range 4 {
			seed++
			got, want := drawArguments(ours.Type(), signatureOf(name), seed), drawArguments(ours.Type(), signatureOf(name), seed)
			got, want = append(got, ours.Call(got)...), append(want, theirs.Call(want)...)
			for i := range got {
				if fault := differs(got[i], want[i]); fault != "" {
					t.Errorf("%s, case %d, value %d: %s", name, seed, i, fault)
				}
			}
		}
	})
}

// differs compares results that should agree but for the order of their sums.
func differs(got, want reflect.Value) string {
	var g, w complex128
	switch {
	case got.Kind() == reflect.Slice:
		for i := range got.Len() {
			if fault := differs(got.Index(i), want.Index(i)); fault != "" {
				return fmt.Sprintf("element %d %s", i, fault)
			}
		}
		return ""
	case got.CanFloat():
		g, w = complex(got.Float(), 0), complex(want.Float(), 0)
	case got.CanComplex():
		g, w = got.Complex(), want.Complex()
	case !got.Equal(want):
		return fmt.Sprintf("is %v, want %v", got, want)
	}
	tolerance := 1e-12
	if got.Kind() == reflect.Float32 || got.Kind() == reflect.Complex64 {
		tolerance = 1e-5
	}
	if !got.CanAddr() {
		tolerance *= math.Sqrt(float64(sizes["l"])) / 4 // a reduction's partial sums may be far larger than it is
	}
	if cmplx.Abs(g-w) <= tolerance*(1+cmplx.Abs(w)) || cmplx.IsNaN(g) && cmplx.IsNaN(w) {
		return ""
	}
	return fmt.Sprintf("is %v, want %v", g, w)
}

func panicOf(method reflect.Value, arguments []reflect.Value) (message string) {
	defer func() {
		if value := recover(); value != nil {
			message = fmt.Sprint(value)
		}
	}()
	method.Call(arguments)
	return ""
}

func TestLevels1And2PanicAsGonumDoes(t *testing.T) {
	compared := 0
	eachMethod(t, onDevice(t), func(name string, ours, theirs reflect.Value) {
		good := drawArguments(ours.Type(), signatureOf(name), 2)
		for i, v := range good {
			spoilt := []reflect.Value{reflect.Zero(v.Type())}
			switch kind := v.Kind(); {
			case kind == reflect.Slice:
				spoilt = append(spoilt, v.Slice(0, v.Len()-1))
			case kind == reflect.Int:
				spoilt = append(spoilt, reflect.ValueOf(-1))
			case kind != reflect.Uint8:
				continue
			}
			for _, bad := range spoilt {
				arguments := slices.Clone(good)
				arguments[i] = bad
				if want := panicOf(theirs, arguments); want != "" {
					compared++
					if got := panicOf(ours, arguments); got != want {
						t.Errorf("%s, argument %d: panics with %q, want %q", name, i, got, want)
					}
				}
			}
		}
	})
	if compared < 700 {
		t.Errorf("only %d bad calls were compared", compared)
	}
}

func TestScalingByZeroClearsNaN(t *testing.T) {
	x := []float64{math.NaN(), 5, math.Inf(1)}
	if onDevice(t).Dscal(2, 0, x, 2); !slices.Equal(x, []float64{0, 5, 0}) {
		t.Errorf("got %v, want [0 5 0]", x)
	}
}

func TestScalarRoutinesAgreeWithGonum(t *testing.T) {
	im, random := gonumblas.New(nil), rand.New(rand.NewPCG(1, 0))
	for _, name := range []string{"Srotg", "Drotg", "Srotmg", "Drotmg"} {
		ours, theirs := reflect.ValueOf(im).MethodByName(name), reflect.ValueOf(reference.Implementation{}).MethodByName(name)
		for range 2000 {
			arguments := make([]reflect.Value, ours.Type().NumIn())
			for i := range arguments {
				value := math.Ldexp(float64(random.IntN(9)-2)/3, random.IntN(61)-30)
				arguments[i] = reflect.ValueOf(value).Convert(ours.Type().In(i))
			}
			if got, want := numbersOf(ours.Call(arguments)), numbersOf(theirs.Call(arguments)); !slices.EqualFunc(got, want, func(g, w float64) bool {
				return math.Abs(g-w) <= 1e-6*math.Abs(w)
			}) {
				t.Fatalf("%s%v is %v, want %v", name, numbersOf(arguments), got, want)
			}
		}
	}
}

// numbersOf flattens numbers and the parameters of a modified rotation.
func numbersOf(values []reflect.Value) (numbers []float64) {
	for _, v := range values {
		if v.CanFloat() {
			numbers = append(numbers, v.Float())
			continue
		}
		numbers = append(numbers, float64(v.Field(0).Int()))
		for i := range 4 {
			numbers = append(numbers, v.Field(1).Index(i).Float())
		}
	}
	return numbers
}

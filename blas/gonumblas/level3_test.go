package gonumblas_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	gonum "gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	reference "gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/blas/testblas"
	"gonum.org/v1/gonum/mat"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/blas/gonumblas"
	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/profiles"
)

// oneGemmEach serves all small products of one form with one variant. The defaults
// change with the shape, and would take a minute longer to compile.
func oneGemmEach(t *testing.T) profiles.Source {
	d := engine.Describe(cltest.Device(t))
	profile := profiles.Profile{Device: d.Identity}
	for _, precision := range []kernels.Precision{kernels.F64, kernels.C128} {
		for form := range kernels.Upper {
			p := kernels.Problem{Op: kernels.Gemm, Precision: precision, Shape: kernels.MNK(16, 16, 16), Form: form & kernels.Gemm.Forms(precision)}
			variant := registry.Defaults(d, p)[0]
			for corner := range 8 {
				p.Shape = kernels.MNK(2+6*(corner%2), 2+6*(corner/2%2), 2+6*(corner/4))
				profile.Put(profiles.Entry{Key: profiles.Key{Problem: p}, Variant: variant, Seconds: 1})
			}
		}
	}
	path := filepath.Join(t.TempDir(), "small.json")
	cltest.Check(t, profiles.Update(path, &profile))
	return profiles.Path(path)
}

func TestGonumSuiteOfLevel3(t *testing.T) {
	im := onDevice(t, blas.WithProfile(oneGemmEach(t)))
	gonumTest(t, im, testblas.TestDgemm)
	gonumTest(t, im, testblas.DsymmTest)
	gonumTest(t, im, testblas.DsyrkTest)
	gonumTest(t, im, testblas.Dsyr2kTest)
	gonumTest(t, im, testblas.DtrmmTest)
	gonumTest(t, im, testblas.DtrsmTest)
	gonumTest(t, im, testblas.ZgemmTest)
	gonumTest(t, im, testblas.ZsymmTest)
	gonumTest(t, im, testblas.ZhemmTest)
	gonumTest(t, im, testblas.ZsyrkTest)
	gonumTest(t, im, testblas.ZherkTest)
	gonumTest(t, im, testblas.Zsyr2kTest)
	gonumTest(t, im, testblas.Zher2kTest)
	gonumTest(t, im, testblas.ZtrmmTest)
	gonumTest(t, im, testblas.ZtrsmTest)
}

// outcome calls a method on copies of the slices, and prints them or the panic.
func outcome(method reflect.Value, args []reflect.Value) (text string) {
	defer func() {
		if r := recover(); r != nil {
			text = fmt.Sprintf("panic %#v", r)
		}
	}()
	args = slices.Clone(args)
	for i, arg := range args {
		if arg.Kind() == reflect.Slice {
			args[i] = reflect.AppendSlice(reflect.Zero(arg.Type()), arg)
		}
	}
	method.Call(args)
	return fmt.Sprint(args)
}

// The host takes the calls that pass the checks, so this also tests what it is handed.
func TestLevel3PanicsAsGonumDoes(t *testing.T) {
	ours, theirs := reflect.ValueOf(gonumblas.New(nil, gonumblas.WithHost(reference.Implementation{}))), reflect.ValueOf(reference.Implementation{})
	options := map[reflect.Type]string{
		reflect.TypeFor[gonum.Side](): "LR", reflect.TypeFor[gonum.Uplo](): "UL", reflect.TypeFor[gonum.Diag](): "NU", reflect.TypeFor[gonum.Transpose](): "NTC",
	}
	random, seen := rand.New(rand.NewPCG(1, 1)), map[string]bool{}
	draw := func(kind reflect.Type) reflect.Value {
		if letters, ok := options[kind]; ok {
			return reflect.ValueOf((strings.Repeat(letters, 4) + "?")[random.IntN(4*len(letters)+1)]).Convert(kind)
		}
		return reflect.ValueOf([]int{-1, 0, 1, 2, 2, 3, 3, 3, 3}[random.IntN(9)])
	}
	number := func(kind reflect.Type) reflect.Value {
		if v := float64(1 + random.IntN(3)); kind.Kind() < reflect.Complex64 {
			return reflect.ValueOf(v).Convert(kind)
		}
		return reflect.ValueOf(complex(float64(1+random.IntN(3)), 1)).Convert(kind)
	}
	for _, level3 := range []reflect.Type{
		reflect.TypeFor[gonum.Float32Level3](), reflect.TypeFor[gonum.Float64Level3](),
		reflect.TypeFor[gonum.Complex64Level3](), reflect.TypeFor[gonum.Complex128Level3](),
	} {
		for method := range level3.Methods() {
			for range 1500 {
				var args []reflect.Value
				for kind := range method.Type.Ins() {
					switch kind.Kind() {
					case reflect.Int, reflect.Uint8:
						args = append(args, draw(kind))
					case reflect.Slice:
						values := reflect.Zero(kind)
						for range 2 + random.IntN(12) {
							values = reflect.Append(values, number(kind.Elem()))
						}
						args = append(args, values)
					default:
						args = append(args, number(kind))
					}
				}
				got, want := outcome(ours.MethodByName(method.Name), args), outcome(theirs.MethodByName(method.Name), args)
				if got != want {
					t.Fatalf("%s%v: got %s, want %s", method.Name, args, got, want)
				}
				if strings.HasPrefix(got, "panic") {
					seen[got] = true
				}
			}
		}
	}
	if len(seen) != 13 {
		t.Errorf("the calls met %d kinds of panic, want 13: %v", len(seen), seen)
	}
}

func TestGemmByZeroFollowsGonum(t *testing.T) {
	im, nan := onDevice(t, blas.WithProfile(oneGemmEach(t))), math.NaN()
	a, b := []float64{1, math.Inf(1), 2, 3}, []float64{4, 5, nan, 6}
	for _, c := range []struct {
		tA, tB gonum.Transpose
		beta   float64
		want   []float64
	}{
		{gonum.NoTrans, gonum.NoTrans, 2, []float64{nan, nan, 6, 8}},
		{gonum.Trans, gonum.NoTrans, 0, []float64{0, 0, nan, nan}},
		{gonum.NoTrans, gonum.Trans, 2, []float64{nan, nan, 6, nan}},
		{gonum.Trans, gonum.Trans, 2, []float64{2, 4, nan, nan}},
		{gonum.NoTrans, gonum.Trans, 1, []float64{1, 2, 3, 4}},
	} {
		for _, impl := range []gonum.Float64{im, reference.Implementation{}} {
			got := []float64{1, 2, 3, 4}
			if impl.Dgemm(c.tA, c.tB, 2, 2, 2, 0, a, 2, b, 2, c.beta, got, 2); fmt.Sprint(got) != fmt.Sprint(c.want) {
				t.Errorf("%T, %c%c, beta %g: got %v, want %v", impl, c.tA, c.tB, c.beta, got, c.want)
			}
		}
	}
}

func randomDense(random *rand.Rand, rows, cols int) *mat.Dense {
	m := mat.NewDense(rows, cols, nil)
	m.Apply(func(int, int, float64) float64 { return random.NormFloat64() }, m)
	return m
}

// use makes impl serve gonum/mat until the test ends.
func use(tb testing.TB, impl gonum.Float64) {
	old := blas64.Implementation()
	tb.Cleanup(func() { blas64.Use(old) })
	blas64.Use(impl)
}

// Operands of these sizes travel on their own: in one piece, by rows, and through the host.
func TestLargeViewsKeepTheirSurroundings(t *testing.T) {
	im, random := onDevice(t, blas.WithQueueProperties(cl.OutOfOrder)), rand.New(rand.NewPCG(1, 1))
	a, b, c := randomDense(random, 300, 300).RawMatrix().Data, randomDense(random, 300, 300).RawMatrix().Data, randomDense(random, 300, 300)
	got, want := mat.DenseCopyOf(c), mat.DenseCopyOf(c)
	for impl, c := range map[gonum.Float64]*mat.Dense{im: got, reference.Implementation{}: want} {
		out := c.RawMatrix().Data
		impl.Dgemm(gonum.NoTrans, gonum.NoTrans, 200, 300, 300, 1, a, 300, b, 300, 0, out, 300)
		impl.Dgemm(gonum.NoTrans, gonum.NoTrans, 290, 150, 100, 2, a, 300, b, 300, 3, out[301:], 300)
		impl.Dgemm(gonum.NoTrans, gonum.NoTrans, 290, 100, 150, 2, a, 300, b, 300, 0, out[150:], 300)
		impl.Dsyrk(gonum.Upper, gonum.NoTrans, 200, 100, 1, a, 300, 0, out[90:], 300)
	}
	if !mat.EqualApprox(got, want, 1e-10) {
		t.Error("the results differ from gonum's")
	}
}

// spy counts the products that reach the host.
type spy struct {
	reference.Implementation
	products int
}

func (s *spy) Dgemm(gonum.Transpose, gonum.Transpose, int, int, int, float64, []float64, int, []float64, int, float64, []float64, int) {
	s.products++
}

func TestOnlySmallCallsGoToTheHost(t *testing.T) {
	h, err := blas.Open(cltest.Index(t), blas.WithoutProfiles(), blas.WithCacheDir(""))
	cltest.Check(t, err)
	defer h.Close()
	host := &spy{}
	use(t, cltest.Own(gonumblas.New(h, gonumblas.WithHost(host)), nil)(t))
	for _, c := range []struct{ n, onHost int }{{300, 0}, {60, 1}} {
		var product mat.Dense
		ones := mat.NewDense(c.n, c.n, slices.Repeat([]float64{1}, c.n*c.n))
		if product.Mul(ones, ones); host.products != c.onHost || product.At(1, 2) != float64(c.n*(1-c.onHost)) {
			t.Errorf("at %d the host has had %d products, and an element is %g", c.n, host.products, product.At(1, 2))
		}
	}
}

func TestGoroutinesShareAnImplementation(t *testing.T) {
	im := onDevice(t)
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			for n := 1; n < 400; n += 57 {
				b := slices.Repeat([]float64{float64(i)}, n*100)
				im.Dtrmm(gonum.Right, gonum.Upper, gonum.NoTrans, gonum.NonUnit, n*100, 1, 2, []float64{3}, 1, b, 1)
				if slices.Min(b) != float64(6*i) || slices.Max(b) != float64(6*i) {
					t.Errorf("goroutine %d got %g to %g", i, slices.Min(b), slices.Max(b))
				}
				if err := im.Release(); err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
}

func TestAFailureOfTheDevicePanicsWithItsError(t *testing.T) {
	closed, err := blas.Open(cltest.Index(t), blas.WithoutProfiles())
	cltest.Check(t, errors.Join(err, closed.Close()))
	for h, want := range map[*blas.Handle]error{closed: blas.ErrReleased, nil: blas.ErrArgument} {
		func() {
			defer func() {
				if err, _ := recover().(error); !errors.Is(err, want) {
					t.Errorf("got the panic %v, want %v", err, want)
				}
			}()
			one := []float64{1}
			gonumblas.New(h, gonumblas.DeviceOnly()).Dgemm(gonum.NoTrans, gonum.NoTrans, 1, 1, 1, 1, one, 1, one, 1, 0, []float64{0}, 1)
		}()
	}
}

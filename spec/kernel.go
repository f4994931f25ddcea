package spec

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/blastune/blastune/internal/tuning/custom"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/profiles"
)

// Kernel is a checked [Spec] at one shape. It is safe from many goroutines.
type Kernel struct {
	subjects
	spec        Spec
	shape       kernels.Shape
	scope       *scope
	constraints []formula
	// defines follows the order of defineNames.
	defines         []formula
	defineNames     []string
	grid, reference grid
	arguments       []argument
	verified        bool
}

// Compile checks the Spec. If it was loaded, errors name the file and the line.
func (s *Spec) Compile() (*Kernel, error) {
	k, err := s.compileSpace()
	if err != nil {
		return nil, err
	}
	var errGrid error
	k.grid, errGrid = k.scope.compileGrid("", s.Global, s.Local)
	if err := errors.Join(s.origin.kernelErr, k.compileDefines(), errGrid, k.compileArguments(), k.checkSource()); err != nil {
		return nil, err
	}
	if err := k.compileReference(); err != nil {
		return nil, err
	}
	return k.At(k.shape)
}

func (s *Spec) compileSpace() (k *Kernel, err error) {
	k = &Kernel{spec: *s}
	if k.scope, err = s.scope(); err != nil {
		return nil, err
	}
	var sizes []int
	for _, size := range s.Sizes {
		sizes = append(sizes, size.Value)
	}
	k.shape = kernels.ShapeOf(sizes...)
	if err := atMost(maxConstraints, len(s.Constraints)); err != nil {
		return nil, k.scope.errorAt("constraints", err)
	}
	for i, text := range s.Constraints {
		f, err := k.scope.compile(constraintPart(i), text)
		if err != nil {
			return nil, err
		}
		k.constraints = append(k.constraints, f)
	}
	return k, nil
}

func (k *Kernel) compileDefines() error {
	if err := atMost(maxParameters, len(k.spec.Defines)); err != nil {
		return k.scope.errorAt("defines", err)
	}
	k.defineNames = slices.Sorted(maps.Keys(k.spec.Defines))
	for _, name := range k.defineNames {
		f, err := k.scope.compile("defines", k.spec.Defines[name])
		if err = errors.Join(err, k.scope.errorAt("defines", checkName(name, k.scope.names[1+k.scope.rank:]))); err != nil {
			return err
		}
		k.defines = append(k.defines, f)
	}
	return nil
}

func (k *Kernel) checkSource() error {
	if k.scope.kernelErr == nil && strings.TrimSpace(k.spec.Source) == "" {
		return k.scope.errorAt("kernel", errors.New("it has no source"))
	}
	return k.scope.errorAt("kernel", checkName(k.spec.Kernel, nil))
}

func (k *Kernel) compileReference() (err error) {
	r := &k.spec.Reference
	if r.Kernel != "" && r.Host != nil {
		return k.scope.errorAt("reference", errors.New("it has both a kernel and a host function: keep one"))
	}
	if k.reference = k.grid; len(r.Global)+len(r.Local) > 0 {
		if k.reference, err = k.scope.compileGrid("reference ", r.Global, r.Local); err != nil {
			return err
		}
	}
	var unchecked []string
	for _, a := range k.arguments {
		switch {
		case a.Access != Write && a.Access != Update:
		case r.Kernel != "" || r.Host != nil || !a.Expect.isZero():
			k.verified = true
		default:
			unchecked = append(unchecked, a.Name)
		}
	}
	remedy := `give a "reference", or an "expect" for the output`
	if k.scope.t1 {
		remedy = `add "ReferenceArguments"`
	}
	switch {
	case k.spec.Unverified:
		k.verified = k.verified && len(unchecked) == 0
	case len(unchecked) > 0:
		return k.scope.errorAt(argumentPart(unchecked[0]), fmt.Errorf("%w: %s; or accept unverified results with --unverified", ErrNoReference, remedy))
	case !k.verified:
		return k.scope.errorAt("arguments", fmt.Errorf(`%w: give an output the access "write" or "update"`, ErrNoReference))
	}
	return nil
}

// At gives the kernel at another shape, with as many sizes as its Spec.
func (k *Kernel) At(shape kernels.Shape) (*Kernel, error) {
	other := *k
	other.shape, other.subjects = shape, custom.SourceOf(other.subject)
	if err := errors.Join(k.checkShape("sizes", shape), k.scope.errorAt("checks", atMost(maxChecks, len(k.spec.Checks)))); err != nil {
		return nil, err
	}
	for _, check := range k.spec.Checks {
		if err := k.checkShape("checks", check); err != nil {
			return nil, err
		}
	}
	if _, err := other.defaultConfig(kernels.Device{}); err != nil {
		return nil, err
	}
	return &other, nil
}

func (k *Kernel) checkShape(part string, shape kernels.Shape) error {
	switch names := k.scope.names[1 : 1+k.scope.rank]; {
	case shape.Rank() != len(names):
		return k.scope.errorAt(part, fmt.Errorf("the shape %q does not match the declared sizes (%s)", shape, cmp.Or(strings.Join(names, "x"), "none")))
	case shape.Rank() > 0 && slices.Min(shape.Sizes()) < 1:
		return k.scope.errorAt(part, fmt.Errorf("the shape %s has a size below 1", shape))
	}
	_, err := k.buffers(shape)
	return err
}

// Problem is how journals and profiles name the kernel and its shape.
func (k *Kernel) Problem() kernels.Problem {
	return kernels.Problem{Op: kernels.UserOp(k.spec.Kernel), Shape: k.shape}
}

// Verified reports whether every output has a reference.
func (k *Kernel) Verified() bool { return k.verified }

func (k *Kernel) family() string {
	if k.verified {
		return k.spec.Kernel
	}
	return k.spec.Kernel + profiles.UnverifiedSuffix
}

// sourceHash hashes only what decides the code that a configuration runs. A winner
// therefore stays valid when a list of values grows or the reference changes.
func (k *Kernel) sourceHash() string {
	s, hash := &k.spec, sha256.New()
	fmt.Fprintf(hash, "%q %q %q %q %q", s.Source, s.Options, s.Defines, s.Global, s.Local)
	for _, p := range k.scope.parameters {
		fmt.Fprintf(hash, "%q %q", p.Name, p.Labels)
	}
	for _, a := range k.arguments {
		fmt.Fprintf(hash, "{%s %d %t %t} %d", a.scalar.Name, a.scalar.Size, a.scalar.Float, a.scalar.Signed, a.lanes)
		if a.Access == Local {
			fmt.Fprintf(hash, "%q", a.Count)
		}
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

// version hashes everything but the shape that affects a trial's result or time.
func (k *Kernel) version() int {
	s, hash := &k.spec, sha256.New()
	r := s.Reference
	fmt.Fprintf(hash, "%s %v %q %v %q %q %q %q %t", k.sourceHash(), k.verified, s.Constraints, s.Checks, r.Kernel, r.Source, r.Global, r.Local, r.Host != nil)
	for _, p := range k.scope.parameters {
		fmt.Fprint(hash, p.Values, p.defaultValue)
	}
	for _, a := range k.arguments {
		fmt.Fprintf(hash, "%q %q %q %v", a.Access, a.Value, a.Count, a.Tolerance)
		if a.Compare == Sum {
			fmt.Fprint(hash, Sum) // only then, so that stored versions keep matching
		}
		a.Fill.describe(hash)
		a.Expect.describe(hash)
	}
	return int(binary.BigEndian.Uint32(hash.Sum(nil)) >> 1)
}

package spec

import (
	"strings"
	"testing"

	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/params"
	"github.com/blastune/blastune/profiles"
)

// fillSpec needs no device to compile.
func fillSpec(parameters []Parameter, constraints ...Expr) *Spec {
	return &Spec{
		Kernel: "fill", Source: "__kernel void fill(__global int* x) {}", Sizes: []Size{{Name: "N", Value: 64}},
		Parameters: parameters, Constraints: constraints, Global: []Expr{"N"},
		Arguments: []Argument{{Name: "x", Type: "int", Count: "N", Access: Write, Expect: Data{Each: "i"}}},
	}
}

func TestWhichEntryServesAKernel(t *testing.T) {
	s := fillSpec([]Parameter{{Name: "WIDTH", Values: "[1, 2, 3, 4]"}}, "N % WIDTH == 0")
	at := func(n int) *Kernel {
		t.Helper()
		s.Sizes[0].Value = n
		k, err := s.Compile()
		if err != nil {
			t.Fatal(err)
		}
		return k
	}
	profile := &profiles.Profile{}
	win := func(n, width int) {
		k := at(n)
		profile.Put(profiles.Entry{
			Key:     profiles.Key{Problem: k.Problem(), SourceHash: k.sourceHash()},
			Variant: kernels.Variant{Version: k.version(), Config: params.Config{"WIDTH": width}},
		})
	}
	expect := func(widths map[int]int) {
		t.Helper()
		for n, want := range widths {
			m, _ := at(n).lookup(kernels.Device{}, &profiles.Set{Profiles: []profiles.Found{{Profile: profile}}})
			if got := m.Entry.Variant.Config["WIDTH"]; got != want {
				t.Errorf("with the checks %v, size %d gets width %d, want %d", s.Checks, n, got, want)
			}
		}
	}
	const none = 0
	win(96, 3)
	expect(map[int]int{96: 3, 99: none})

	// The first winner never ran these checks.
	s.Checks = []kernels.Shape{kernels.N(12)}
	win(8, 2)
	win(4096, 4)
	expect(map[int]int{96: 3, 102: 2, 1 << 24: 4, 4098: 2, 99: none})
}

func TestASparseSpaceGetsADefaultOrAnHonestError(t *testing.T) {
	var parameters []Parameter
	for _, name := range []string{"A", "B", "C", "D", "E"} {
		parameters = append(parameters, Parameter{Name: name, Values: "range(1, 101)"})
	}
	k, err := fillSpec(parameters, "A + B + C + D - E >= 397").Compile()
	if err != nil {
		t.Fatal(err)
	}
	if v, err := k.Variant(nil); err != nil || v.Config.String() != "A=100 B=100 C=100 D=100 E=1" {
		t.Errorf("the default is %v, %v", v.Config, err)
	}
	if _, err := fillSpec(parameters, "A * B == 97 * 101").Compile(); err == nil || !strings.Contains(err.Error(), "was found") {
		t.Errorf("a space that was not listed gives: %v", err)
	}
	if _, err := fillSpec(parameters[:2], "A * B == 97 * 101").Compile(); err == nil || !strings.Contains(err.Error(), "no configuration meets") {
		t.Errorf("a space that was listed gives: %v", err)
	}
}

// Stored entries name a kernel by these two hashes, so they must never change.
func TestHashesAreThoseOfStoredProfiles(t *testing.T) {
	s, err := Load("testdata/v1.json")
	if err != nil {
		t.Fatal(err)
	}
	k, err := s.Compile()
	if err != nil {
		t.Fatal(err)
	}
	if k.sourceHash() != "d2dabf37a026cfd2" || k.version() != 1915609556 {
		t.Errorf("the source's hash is %s, and the version %d", k.sourceHash(), k.version())
	}
}

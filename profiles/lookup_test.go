package profiles_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/blastune/blastune/internal/kernel/familytest"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/params"
	"github.com/blastune/blastune/profiles"
)

var gpu = kernels.Device{
	Identity:     kernels.Identity{Platform: "Example Platform", Name: "Example GPU", Driver: "1.0", ComputeUnits: 100},
	MaxWorkGroup: 256, LocalMemory: 48 << 10, GlobalMemory: 8 << 30, MaxBuffer: 2 << 30, VectorSize: 4,
}

func axpyKey(n int) profiles.Key {
	return profiles.Key{Problem: kernels.Problem{Op: kernels.Axpy, Precision: kernels.F32, Shape: kernels.N(n)}}
}

// axpyEntry is valid. Its time serves as its label.
func axpyEntry(n int, label float64) profiles.Entry {
	return profiles.Entry{Key: axpyKey(n), Variant: registry.Defaults(gpu, axpyKey(n).Problem)[0], Seconds: label}
}

func profileOf(entries ...profiles.Entry) *profiles.Profile {
	return &profiles.Profile{Device: gpu.Identity, Entries: entries}
}

func setOf(all ...*profiles.Profile) *profiles.Set {
	s := &profiles.Set{}
	for _, p := range all {
		s.Profiles = append(s.Profiles, profiles.Found{Profile: p})
	}
	return s
}

func labels(s *profiles.Set, p kernels.Problem) string {
	var times []float64
	for _, m := range s.Usable(gpu, p) {
		times = append(times, m.Entry.Seconds)
	}
	return fmt.Sprint(times)
}

func TestExactShapesWinThenNearOnes(t *testing.T) {
	s := setOf(profileOf(axpyEntry(1000, 1), axpyEntry(64, 2)), profileOf(axpyEntry(1000, 3), axpyEntry(1500, 4), axpyEntry(0, 5), axpyEntry(1, 6)))
	for n, want := range map[int]string{
		1000: "[1 3 4]", 1500: "[4 1 3]", 1100: "[1 3 4]", 6000: "[4]", 6001: "[]", 100: "[2]", 1: "[6 5]", 0: "[5 6]",
	} {
		if got := labels(s, axpyKey(n).Problem); got != want {
			t.Errorf("n = %d is served by %s, want %s", n, got, want)
		}
	}
}

func TestAnEntryAtWhichTheDefaultWonLeavesNeighboursTheirOwnDefault(t *testing.T) {
	d := familytest.AVX512
	gemm := func(k int) kernels.Problem {
		return kernels.Problem{Op: kernels.Gemm, Precision: kernels.F32, Shape: kernels.MNK(400, 400, k)}
	}
	defaultAt := func(k int) kernels.Variant { return registry.Defaults(d, gemm(k))[0] }
	d.LocalMemory = 1 << 20
	if defaultAt(62).String() == defaultAt(79).String() {
		t.Fatal("the two shapes have the same default")
	}
	for _, c := range []struct {
		gain         float64
		k, variantOf int
		takesDefault bool
	}{{1, 62, 62, false}, {1, 79, 79, true}, {1.2, 79, 62, false}} {
		entry := profiles.Entry{Key: profiles.Key{Problem: gemm(62)}, Variant: defaultAt(62), Seconds: 1, DefaultSeconds: c.gain}
		m := setOf(profileOf(entry)).Preferred(d, gemm(c.k))[0]
		if m.Entry.Variant.String() != defaultAt(c.variantOf).String() || m.TakesDefault != c.takesDefault || m.Entry.Problem != gemm(62) {
			t.Errorf("an entry that gains %g serves k = %d with %+v", c.gain, c.k, m)
		}
	}
}

func TestTheDefaultServesOnceAndBeforeFartherEntries(t *testing.T) {
	byDefault := func(n int, label float64) profiles.Entry {
		e := axpyEntry(n, label)
		e.DefaultSeconds = label
		return e
	}
	s := setOf(profileOf(axpyEntry(1000, 1), byDefault(1500, 2), byDefault(2000, 3), axpyEntry(3000, 4)))
	for n, want := range map[int]string{1100: "[1 2]", 1600: "[2]", 2000: "[3 2]", 2900: "[4 3]"} {
		if got := labels(s, axpyKey(n).Problem); got != want {
			t.Errorf("n = %d is served by %s, want %s", n, got, want)
		}
	}
}

func TestOnlyShapeAndBatchMatchByNearness(t *testing.T) {
	tuned := kernels.Problem{Op: kernels.Gemm, Precision: kernels.F32, Shape: kernels.MNK(512, 512, 512), Batch: 8}
	s := setOf(profileOf(profiles.Entry{Key: profiles.Key{Problem: tuned}, Variant: registry.Defaults(gpu, tuned)[0], Seconds: 1}))
	for want, changes := range map[string][]func(*kernels.Problem){
		"[1]": {func(p *kernels.Problem) { p.Batch = 20 }, func(p *kernels.Problem) { p.Shape = kernels.MNK(1000, 1000, 1000) }},
		"[]": {
			func(p *kernels.Problem) { p.Batch = 0 }, func(p *kernels.Problem) { p.Shape = kernels.MNK(4096, 4096, 4096) },
			func(p *kernels.Problem) { p.Form = kernels.TransA }, func(p *kernels.Problem) { p.Precision = kernels.C64 },
			func(p *kernels.Problem) { p.Math = kernels.SplitTF32 },
		},
	} {
		for _, change := range changes {
			p := tuned
			if change(&p); labels(s, p) != want {
				t.Errorf("%v is served by %s, want %s", p, labels(s, p), want)
			}
		}
	}
}

func TestUntrustedEntriesAreSkipped(t *testing.T) {
	for want, change := range map[string]func(*kernels.Variant){
		"Unroll":        func(v *kernels.Variant) { v.Config["Unroll"] = -1 },
		"VectorWidth":   func(v *kernels.Variant) { delete(v.Config, "VectorWidth") },
		"#include":      func(v *kernels.Variant) { v.Config["\n#include </etc/passwd>"] = 1 },
		"work-group":    func(v *kernels.Variant) { v.Config["WorkGroup"] = 1024 },
		"unknown":       func(v *kernels.Variant) { v.Family = "../map" },
		"cannot run":    func(v *kernels.Variant) { v.Family = "gemm-cpu" },
		"GroupsPerUnit": func(v *kernels.Variant) { v.Version, v.Config["GroupsPerUnit"] = 99, 3 },
	} {
		bad := axpyEntry(1000, 1)
		change(&bad.Variant)
		s := setOf(profileOf(bad, axpyEntry(2000, 2)))
		if m := s.Lookup(gpu, bad.Problem)[0]; !strings.Contains(m.Skipped, want) || labels(s, bad.Problem) != "[2]" {
			t.Errorf("%v: skipped for %q, want %q", bad.Variant, m.Skipped, want)
		}
	}
}

func TestStaleEntriesServeWithDefaultsForNewParameters(t *testing.T) {
	old := axpyEntry(1000, 1)
	old.Variant.Version, old.Variant.Config = 0, params.Config{"Unroll": 8}
	p := profileOf(old)
	p.Device.Driver = "0.9"
	m := setOf(p).Lookup(gpu, old.Problem)[0]
	want := axpyEntry(1000, 1).Variant
	want.Config["Unroll"] = 8
	if m.Skipped != "" || m.Entry.Variant.String() != want.String() || !strings.Contains(m.Stale, `"0.9"`) || !strings.Contains(m.Stale, "version 0") {
		t.Errorf("got %+v", m)
	}
	if len(old.Variant.Config) != 1 {
		t.Error("the lookup changed the profile")
	}
}

func TestUsersKernelsAreFoundByTheirSource(t *testing.T) {
	p := must(profiles.Read(strings.NewReader(fixture())))
	s, key := setOf(p), p.Entries[2].Key
	space := func(values ...int) params.Space {
		return params.Space{Params: []params.Param{{Name: "Block", Values: values}}}
	}
	if m, ok := s.LookupKernel(gpu.Identity, key, space(8, 16)); !ok || m.Entry.Variant.Config["Block"] != 16 {
		t.Errorf("got %+v", m)
	}
	_, outside := s.LookupKernel(gpu.Identity, key, space(8))
	key.SourceHash = "another"
	if _, edited := s.LookupKernel(gpu.Identity, key, space(16)); outside || edited {
		t.Errorf("found outside the space: %v; for another source: %v", outside, edited)
	}
}

func TestLookupFollowsEditsOfAProfile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "profile.json")
	var text bytes.Buffer
	if err := errors.Join(profileOf(axpyEntry(64, 1), axpyEntry(64000, 2)).Write(&text), os.WriteFile(path, text.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	s := must(profiles.Only(gpu.Identity, profiles.Path(path)))
	before := labels(s, axpyKey(64).Problem)
	slices.Reverse(s.Profiles[0].Entries)
	if after := labels(s, axpyKey(64).Problem); before != "[1]" || after != before {
		t.Errorf("n = 64 is served by %s, and by %s once the entries are in another order", before, after)
	}
}

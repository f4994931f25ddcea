package profiles_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/profiles"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func text(p *profiles.Profile) string {
	var b strings.Builder
	check(p.Write(&b))
	return b.String()
}

func fixture() string { return string(must(os.ReadFile("testdata/v1.json"))) }

func TestFixture(t *testing.T) {
	for _, saved := range []string{fixture(), "\ufeff" + strings.ReplaceAll(fixture(), "\n", "\r\n")} {
		p := must(profiles.Read(strings.NewReader(saved)))
		if p.Device != gpu.Identity || len(p.Entries) != 3 || p.Unreadable() != 1 {
			t.Fatalf("read %+v", p)
		}
		axpy, _ := p.Find(axpyKey(1 << 20))
		if got := fmt.Sprint(axpy.Variant, axpy.Seconds, axpy.Low, axpy.High, axpy.DefaultSeconds); got !=
			"map GroupsPerUnit=0 Unroll=2 VectorWidth=4 WorkGroup=128 1e-05 9e-06 1.1e-05 1.2e-05" {
			t.Error(got)
		}
		gemm := kernels.Problem{
			Op: kernels.Gemm, Precision: kernels.F32, Math: kernels.SplitTF32, Shape: kernels.MNK(64, 32, 16), Batch: 8, Form: kernels.TransB,
		}
		if _, ok := p.Find(profiles.Key{Problem: gemm}); !ok {
			t.Errorf("no entry for %v", gemm)
		}
		if got := text(p); got != fixture() {
			t.Errorf("what this version does not know was changed:\n%s", got)
		}
	}
}

func TestBadFilesAreRefusedInLittleMemory(t *testing.T) {
	const head = `{"version":1,"device":{"name":"d"},"entries":[`
	var keys strings.Builder
	for i := range 300_000 {
		fmt.Fprintf(&keys, `"%x":0,`, i)
	}
	for data, want := range map[string]string{
		"":                                    "no JSON object",
		"[]":                                  "no JSON object",
		"null":                                `no "version"`,
		fixture()[:300]:                       "line 6",
		`{"version":"1"}`:                     `no "version"`,
		`{"version":1,"device":{}}`:           `no "device"`,
		`{"version":1,"device":{"name":"d"}}`: `no list of "entries"`,
		head + strings.Repeat(" ", 4<<20):     "limit of 4 MiB",
		head + strings.Repeat("[", 1<<20):     "depth",
		"{" + keys.String() + `"":0}`:         `no "version"`,
		head + strings.Repeat("{},", 1<<20) + "{}]}": "more than 20000 entries",
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := profiles.Read(strings.NewReader(data))
		runtime.ReadMemStats(&after)
		if !errors.Is(err, profiles.ErrCorrupt) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.50q: got %v, want %q", data, err, want)
		}
		if used := (after.TotalAlloc - before.TotalAlloc) >> 20; used > 200 {
			t.Errorf("%.50q: took %d MiB", data, used)
		}
	}
}

func TestWhatCouldNotBeReadIsNotWritten(t *testing.T) {
	p := &profiles.Profile{Device: gpu.Identity, Entries: make([]profiles.Entry, 20_001)}
	if err := p.Write(new(bytes.Buffer)); err == nil || !strings.Contains(err.Error(), "at most 20000") {
		t.Errorf("got %v", err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(fixture()))
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := profiles.Read(bytes.NewReader(data))
		if err != nil {
			return
		}
		found := profiles.Found{Profile: p}
		for _, e := range p.Entries {
			found.Check(gpu, e)
			(&profiles.Set{Profiles: []profiles.Found{found}}).Lookup(gpu, e.Problem)
		}
		if again := text(must(profiles.Read(strings.NewReader(text(p))))); again != text(p) {
			t.Errorf("%s\ncame back as\n%s", text(p), again)
		}
	})
}

// BenchmarkRead shows that the cost grows linearly.
func BenchmarkRead(b *testing.B) {
	for _, count := range []int{1000, 10_000} {
		p := &profiles.Profile{Device: gpu.Identity}
		for n := range count {
			p.Entries = append(p.Entries, axpyEntry(n, 1))
		}
		data := text(p)
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				must(profiles.Read(strings.NewReader(data)))
			}
		})
	}
}

// The stored kernel has the name of a routine, as if that had been added since.
func TestAKernelsEntryOutlivesARoutineOfItsName(t *testing.T) {
	const entry = `{"op":"swap","shape":"64","source_hash":"5eed","variant":{"family":"swap","version":7,"config":{"TILE":2}},"seconds":1}`
	p := must(profiles.Read(strings.NewReader(`{"version":1,"device":{"name":"Test"},"entries":[` + entry + `]}`)))
	key := profiles.Key{Problem: kernels.Problem{Op: kernels.UserOp("swap"), Shape: kernels.N(64)}, SourceHash: "5eed"}
	if _, found := p.Find(key); !found || !strings.Contains(text(p), entry) {
		t.Errorf("found: %t; written back as\n%s", found, text(p))
	}
}

// The first release ignores fields that it does not know, and then takes entries with equal keys for one.
// So a key must never get a further field, and a selector must not look like an entry.
func TestTheFirstReleaseCanTellAllEntriesApart(t *testing.T) {
	var fields []string
	for _, field := range reflect.VisibleFields(reflect.TypeFor[profiles.Key]()) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); !field.Anonymous {
			fields = append(fields, name)
		}
	}
	if got, want := strings.Join(fields, " "), "op precision math shape batch form skew source_hash"; got != want {
		t.Errorf("a key has the fields %q, and the first release knows %q", got, want)
	}
	var seen struct{ Entries []json.RawMessage }
	check(json.Unmarshal([]byte(text(withSelector(axpySelector(1.1), axpyEntry(8, 1)))), &seen))
	if len(seen.Entries) != 1 {
		t.Errorf("an entry and a selector are stored as %d entries", len(seen.Entries))
	}
}

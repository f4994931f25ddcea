package engine

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/blastune/blastune/internal/cltest"
)

func TestTheCacheStaysUnderItsLimit(t *testing.T) {
	cache := diskCache{dir: t.TempDir(), limit: 2500}
	at := func(name string) string { return filepath.Join(cache.dir, name) }
	age := func(name string, by time.Duration) {
		if err := os.Chtimes(at(name), time.Time{}, time.Now().Add(-by)); err != nil {
			t.Fatal(err)
		}
	}
	binary := make([]byte, 1000)
	cltest.Check(t, cache.storeBinary("used", binary))
	cltest.Check(t, cache.storeBinary("unused", binary))
	age("used.clbin", 3*time.Hour)
	age("unused.clbin", 2*time.Hour)
	for name, by := range map[string]time.Duration{".tmp-blastune-dead": 2 * time.Hour, ".tmp-blastune-live": 0, "notes": 2 * time.Hour} {
		if err := os.WriteFile(at(name), binary, 0o644); err != nil {
			t.Fatal(err)
		}
		age(name, by)
	}
	if _, ok := cache.loadBinary("used"); !ok {
		t.Fatal("a stored binary does not load")
	}
	cltest.Check(t, cache.storeBinary("new", binary))

	entries, err := os.ReadDir(cache.dir)
	var left []string
	for _, entry := range entries {
		left = append(left, entry.Name())
	}
	if want := []string{".tmp-blastune-live", "new.clbin", "notes", "used.clbin"}; err != nil || !slices.Equal(left, want) {
		t.Errorf("the folder holds %q, want %q (error: %v)", left, want, err)
	}
}

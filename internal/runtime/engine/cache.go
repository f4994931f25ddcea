package engine

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/blastune/blastune/internal/fsutil/atomicfile"
	"github.com/blastune/blastune/kernels"
)

// cacheLimit is the size, in bytes, past which the least recently used binaries go.
const cacheLimit = 256 << 20

const cacheSuffix = ".clbin"

// findingsFolder holds the outcomes of probes and self-tests, a small JSON file each.
const findingsFolder = "probes"

// diskCache keeps program binaries and findings between processes. Each binary lies
// behind its checksum, because a damaged one can abort the process inside the driver.
// Without a folder, nothing is stored or found.
type diskCache struct {
	dir   string
	limit int64
}

// keyOf names a text's files.
func keyOf(device kernels.Identity, version, text string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q\n%s", device.Platform, device.Name, device.Driver, version, text))
	return fmt.Sprintf("%x", sum[:20])
}

func (c diskCache) loadBinary(key string) (binary []byte, ok bool) {
	if c.dir == "" {
		return nil, false
	}
	path := filepath.Join(c.dir, key+cacheSuffix)
	if binary, ok = readChecked(path); ok {
		_ = os.Chtimes(path, time.Time{}, time.Now()) // at worst it is evicted early
	}
	return binary, ok
}

func readChecked(path string) (binary []byte, ok bool) {
	data, err := os.ReadFile(path)
	if err != nil || len(data) <= sha256.Size {
		return nil, false
	}
	sum := sha256.Sum256(data[sha256.Size:])
	if !bytes.Equal(sum[:], data[:sha256.Size]) {
		return nil, false
	}
	return data[sha256.Size:], true
}

func (c diskCache) storeBinary(key string, binary []byte) error {
	if c.dir == "" {
		return nil
	}
	sum := sha256.Sum256(binary)
	if err := atomicfile.Write(filepath.Join(c.dir, key+cacheSuffix), append(sum[:], binary...)); err != nil {
		return err
	}
	c.trim()
	return nil
}

// loadFinding decodes what storeFinding wrote. A damaged file counts as none.
func (c diskCache) loadFinding(key string, finding any) (ok bool) {
	if c.dir == "" {
		return false
	}
	text, err := os.ReadFile(filepath.Join(c.dir, findingsFolder, key+".json"))
	return err == nil && json.Unmarshal(text, finding) == nil
}

func (c diskCache) storeFinding(key string, finding any) error {
	if c.dir == "" {
		return nil
	}
	text, err := json.Marshal(finding)
	if err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(c.dir, findingsFolder, key+".json"), text)
}

func (c diskCache) files() (files []fs.FileInfo) {
	entries, _ := os.ReadDir(c.dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && filepath.Ext(info.Name()) == cacheSuffix {
			files = append(files, info)
		}
	}
	return files
}

// CacheUsage describes a folder of program binaries.
type CacheUsage struct {
	Programs, Damaged int
	Bytes, Limit      int64
}

// InspectCache counts and checks the binaries in dir, and leaves them as they are.
func InspectCache(dir string) CacheUsage {
	usage := CacheUsage{Limit: cacheLimit}
	for _, f := range (diskCache{dir: dir}).files() {
		usage.Programs++
		usage.Bytes += f.Size()
		if _, ok := readChecked(filepath.Join(dir, f.Name())); !ok {
			usage.Damaged++
		}
	}
	return usage
}

func (c diskCache) trim() {
	atomicfile.Sweep(c.dir) // a program may end while its binaries are being saved
	files := c.files()
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for _, f := range files {
		if total += f.Size(); total > c.limit {
			_ = os.Remove(filepath.Join(c.dir, f.Name()))
		}
	}
}

package engine

import (
	"bytes"
	"crypto/sha256"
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

// binaryCache keeps program binaries on disk, each behind its checksum, because a
// damaged binary can abort the process inside the driver. It only saves time, so
// its failures are not errors.
type binaryCache struct {
	dir   string
	limit int64
}

// pathFor names the file of a source, or "" if there is no cache.
func (c binaryCache) pathFor(device kernels.Identity, version, text string) string {
	if c.dir == "" {
		return ""
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q\n%s", device.Platform, device.Name, device.Driver, version, text))
	return filepath.Join(c.dir, fmt.Sprintf("%x%s", sum[:20], cacheSuffix))
}

func (c binaryCache) load(path string) (binary []byte, ok bool) {
	if binary, ok = readChecked(path); ok {
		_ = os.Chtimes(path, time.Time{}, time.Now())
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

func (c binaryCache) store(path string, binary []byte) {
	sum := sha256.Sum256(binary)
	if atomicfile.Write(path, append(sum[:], binary...)) == nil {
		c.trim()
	}
}

func (c binaryCache) files() (files []fs.FileInfo) {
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
	for _, f := range (binaryCache{dir: dir}).files() {
		usage.Programs++
		usage.Bytes += f.Size()
		if _, ok := readChecked(filepath.Join(dir, f.Name())); !ok {
			usage.Damaged++
		}
	}
	return usage
}

func (c binaryCache) trim() {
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

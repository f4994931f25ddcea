package doctor

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/blastune/blastune/internal/fsutil/home"
	"github.com/blastune/blastune/internal/runtime/engine"
)

const folderFix = "free space or correct the permissions there, or set BLASTUNE_HOME to a writable folder"

func checkFolders() []Finding {
	return []Finding{checkFolder("profiles", home.Profiles), checkFolder("results", home.Results), checkCache()}
}

func checkFolder(check string, find func() (string, error)) Finding {
	dir, err := writable(find)
	if err != nil {
		return failure(check, err, folderFix)
	}
	return ok(check, "%s can be written", dir)
}

func checkCache() Finding {
	dir, err := writable(home.Cache)
	if err != nil {
		return warning("cache", "every program will compile its kernels anew: "+err.Error(), folderFix)
	}
	usage := engine.InspectCache(dir)
	detail := fmt.Sprintf("%s, programs: %d, %.1f of %d MiB", dir, usage.Programs, float64(usage.Bytes)/(1<<20), usage.Limit>>20)
	if usage.Damaged > 0 {
		return warning("cache", fmt.Sprintf("%s, damaged: %d", detail, usage.Damaged),
			"they are rebuilt when needed; the folder can also be deleted")
	}
	return ok("cache", "%s", detail)
}

// writable tries a file in the folder or, if that is yet to be made, in the nearest one above.
func writable(find func() (string, error)) (dir string, err error) {
	if dir, err = find(); err != nil {
		return "", err
	}
	at := dir
	f, err := os.CreateTemp(at, ".tmp-*")
	for errors.Is(err, fs.ErrNotExist) && filepath.Dir(at) != at {
		at = filepath.Dir(at)
		f, err = os.CreateTemp(at, ".tmp-*")
	}
	if err == nil {
		_, err = f.Write(make([]byte, 64<<10))
		err = errors.Join(err, f.Close(), os.Remove(f.Name()))
	}
	if err != nil {
		return "", fmt.Errorf("%s cannot be written: %w", dir, err)
	}
	return dir, nil
}

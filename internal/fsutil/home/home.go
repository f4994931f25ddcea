// Package home says where Blastune keeps its state: in the user's config and
// cache folders, or all under $BLASTUNE_HOME if that is set.
package home

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
)

// Profiles is the folder of the user's profiles.
func Profiles() (string, error) { return At("").Profiles() }

// Results is the folder of the journals.
func Results() (string, error) { return At("").Results() }

// Cache is the folder of program binaries. It can be deleted at any time.
func Cache() (string, error) { return At("").Cache() }

// At is a folder that stands in for $BLASTUNE_HOME, unless it is empty.
type At string

// Profiles is like the function of that name.
func (a At) Profiles() (string, error) { return a.folder(os.UserConfigDir, "profiles") }

// Results is like the function of that name.
func (a At) Results() (string, error) { return a.folder(os.UserConfigDir, "results") }

// Cache is like the function of that name.
func (a At) Cache() (string, error) { return a.folder(os.UserCacheDir, "cache") }

func (a At) folder(userDir func() (string, error), name string) (string, error) {
	if root := cmp.Or(string(a), os.Getenv("BLASTUNE_HOME")); root != "" {
		return filepath.Abs(filepath.Join(root, name))
	}
	root, err := userDir()
	if err != nil {
		return "", fmt.Errorf("no folder for %s: %w; set BLASTUNE_HOME", name, err)
	}
	return filepath.Join(root, "blastune", name), nil
}

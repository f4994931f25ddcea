// Package home says where Blastune keeps its state: in the user's config and
// cache folders, or all under $BLASTUNE_HOME if that is set.
package home

import (
	"fmt"
	"os"
	"path/filepath"
)

// Profiles is the folder of the user's profiles.
func Profiles() (string, error) { return folder(os.UserConfigDir, "profiles") }

// Results is the folder of the journals.
func Results() (string, error) { return folder(os.UserConfigDir, "results") }

// Cache is the folder of program binaries. It can be deleted at any time.
func Cache() (string, error) { return folder(os.UserCacheDir, "cache") }

func folder(userDir func() (string, error), name string) (string, error) {
	if root := os.Getenv("BLASTUNE_HOME"); root != "" {
		return filepath.Abs(filepath.Join(root, name))
	}
	root, err := userDir()
	if err != nil {
		return "", fmt.Errorf("no folder for %s: %w; set BLASTUNE_HOME", name, err)
	}
	return filepath.Join(root, "blastune", name), nil
}

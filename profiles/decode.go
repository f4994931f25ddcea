package profiles

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/blastune/blastune/internal/kernel/registry"
)

const (
	formatVersion = 1
	// A whole tuning of every routine writes some hundred entries of 300 bytes.
	maxFileSize = 4 << 20
	maxEntries  = 20_000
)

var (
	// ErrCorrupt marks a file that is no profile, or one past the format's limits.
	ErrCorrupt = errors.New("not a valid profile")
	// ErrNewerFormat marks a profile that a later Blastune wrote.
	ErrNewerFormat = errors.New("written in a newer format")
)

// Read reads a profile of at most 4 MiB and 20,000 entries.
func Read(r io.Reader) (*Profile, error) {
	p, err := readHeader(r)
	if err != nil {
		return nil, err
	}
	if err := p.readEntries(); err != nil {
		return nil, err
	}
	return p, nil
}

// Load reads the profile at path. Its errors name the file.
func Load(path string) (*Profile, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, named(path, err)
	}
	defer f.Close()
	p, err := Read(f)
	return p, named(path, err)
}

func named(name string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("profile %s: %w", name, err)
}

func corrupt(format string, args ...any) error {
	return fmt.Errorf("%w: %s; restore the file, or move it away and tune again", ErrCorrupt, fmt.Sprintf(format, args...))
}

// readHeader leaves the entries undecoded, since most files are for other devices.
func readHeader(r io.Reader) (*Profile, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxFileSize+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxFileSize {
		return nil, corrupt("it is larger than %d MiB", maxFileSize>>20)
	}
	if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err != nil {
		return nil, corrupt("%v", err)
	}
	p := &Profile{}
	if err := json.Unmarshal(data, &p.fields); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			err = fmt.Errorf("line %d: %w", 1+bytes.Count(data[:max(syntax.Offset-1, 0)], []byte("\n")), err)
		}
		return nil, corrupt("it is no JSON object (%v)", err)
	}
	var version int
	if err := json.Unmarshal(p.fields["version"], &version); err != nil || version < 1 {
		return nil, corrupt(`it has no "version"`)
	}
	if version > formatVersion {
		return nil, fmt.Errorf("%w (version %d; this Blastune reads %d): upgrade Blastune", ErrNewerFormat, version, formatVersion)
	}
	if err := json.Unmarshal(p.fields["device"], &p.Device); err != nil || p.Device.Name == "" {
		return nil, corrupt(`it has no "device" with a name`)
	}
	return p, nil
}

func (p *Profile) readEntries() error {
	decoder := json.NewDecoder(bytes.NewReader(p.fields["entries"]))
	if token, err := decoder.Token(); err != nil || token != json.Delim('[') {
		return corrupt(`it has no list of "entries"`)
	}
	delete(p.fields, "entries")
	var entries []Entry
	for count := 1; decoder.More(); count++ {
		if count > maxEntries {
			return corrupt("it has more than %d entries", maxEntries)
		}
		var raw json.RawMessage
		if err := decoder.Decode(&raw); err != nil {
			return corrupt("%v", err)
		}
		if e, ok := decodeEntry(raw); ok {
			e.stored = raw
			entries = append(entries, e)
		} else {
			p.unreadable = append(p.unreadable, raw)
		}
	}
	p.Put(entries...)
	return nil
}

// decodeEntry reads an entry, and gives its variant the names that its family has today.
func decodeEntry(raw json.RawMessage) (e Entry, ok bool) {
	ok = json.Unmarshal(raw, &e) == nil && e.Op != ""
	e.Variant = registry.Upgrade(e.Variant)
	return e, ok
}

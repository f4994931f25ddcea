package profiles

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/blastune/blastune/internal/fsutil/textfile"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/kernels"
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

func readText(r io.Reader) ([]byte, error) {
	data, err := textfile.ReadAll(r, maxFileSize)
	if errors.As(err, new(*textfile.TooLargeError)) || errors.As(err, new(*textfile.NotTextError)) {
		return nil, corrupt("%v", err)
	}
	return data, err
}

// readHeader leaves the entries undecoded, since most files are for other devices.
func readHeader(r io.Reader) (*Profile, error) {
	data, err := readText(r)
	if err != nil {
		return nil, err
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
	var hasDevice bool
	if p.Device, hasDevice = decodeDevice(p.fields["device"]); !hasDevice {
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
	p.readSelectors()
	return nil
}

// decodeEntry gives an entry today's names. A kernel family may have been renamed,
// and the Op of a user's kernel changes when a routine of its name is added.
func decodeEntry(raw json.RawMessage) (e Entry, ok bool) {
	if json.Unmarshal(raw, &e) != nil || e.Op == "" {
		return Entry{}, false
	}
	if e.SourceHash != "" {
		e.Op = kernels.UserOp(string(e.Op))
	} else {
		e.Variant = registry.Upgrade(e.Variant)
	}
	return e, true
}

func decodeDevice(raw json.RawMessage) (device kernels.Identity, ok bool) {
	ok = json.Unmarshal(raw, &device) == nil && device.Name != ""
	return device, ok
}

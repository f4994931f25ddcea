package profiles

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// Write writes the profile with one entry on each line.
func (p *Profile) Write(w io.Writer) error {
	data, err := p.encode()
	if err != nil {
		return err
	}
	_, err = w.Write(data)
	return err
}

func (p *Profile) encode() ([]byte, error) {
	if p.Device.Name == "" {
		return nil, fmt.Errorf("%w: its device has no name", ErrCorrupt)
	}
	device, err := restate(p.Device, p.fields["device"], decodeDevice)
	if err != nil {
		return nil, err
	}
	var b bytes.Buffer
	fmt.Fprintf(&b, "{\n\"version\": %d,\n\"device\": %s,\n", formatVersion, device)
	for _, name := range slices.Sorted(maps.Keys(p.fields)) {
		if name != "version" && name != "device" {
			quoted, _ := json.Marshal(name) // a string always encodes
			fmt.Fprintf(&b, "%s: %s,\n", quoted, compact(p.fields[name]))
		}
	}
	if err := p.encodeSelectors(&b); err != nil {
		return nil, err
	}
	lines, err := p.entryLines()
	if err != nil {
		return nil, err
	}
	fmt.Fprintf(&b, "\"entries\": [\n%s\n]\n}\n", strings.Join(lines, ",\n"))
	if b.Len() > maxFileSize || len(lines) > maxEntries {
		return nil, fmt.Errorf("a profile holds at most %d entries and %d MiB: remove entries that are no longer needed", maxEntries, maxFileSize>>20)
	}
	return b.Bytes(), nil
}

func (p *Profile) entryLines() ([]string, error) {
	var lines []string
	for _, e := range p.Entries {
		stored := e.stored
		e.stored = nil
		line, err := restate(e, stored, decodeEntry)
		if err != nil {
			return nil, fmt.Errorf("entry %s: %w", e.Problem, err)
		}
		lines = append(lines, line)
	}
	for _, raw := range p.unreadable {
		lines = append(lines, compact(raw))
	}
	return lines, nil
}

// restate encodes value. While that is what stored says, it gives stored, which
// may hold fields of later versions.
func restate[T any](value T, stored json.RawMessage, decode func(json.RawMessage) (T, bool)) (string, error) {
	if was, ok := decode(stored); ok && reflect.DeepEqual(was, value) {
		return compact(stored), nil
	}
	data, err := json.Marshal(value)
	return string(data), err
}

func compact(raw json.RawMessage) string {
	var b bytes.Buffer
	_ = json.Compact(&b, raw) // it was parsed before
	return b.String()
}

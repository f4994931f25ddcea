package selection

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/kernels"
)

// Device is a device with its number, as its driver describes it.
type Device struct {
	Index int
	kernels.Device
}

// Devices gives the devices that --device names, each once. The error wraps
// [cl.ErrNoDriver] or [cl.ErrNoDevice].
func (f *Flags) Devices() ([]Device, error) {
	installed, err := cl.Devices()
	if err != nil {
		return nil, err
	}
	all := make([]Device, len(installed))
	for i, d := range installed {
		all[i] = Device{i, engine.Describe(d)}
	}
	if len(f.Device) == 0 {
		return all[:1], nil
	}
	return pick(all, f.Device)
}

// Usable leaves out of what [Flags.Devices] gave the devices on which no kernel can run. That
// is an error unless --device is "all" and some are left.
func (f *Flags) Usable(devices []Device) (usable []Device, _ error) {
	var refusal error
	for _, d := range devices {
		device, err := cl.DeviceByIndex(d.Index)
		if err == nil {
			err = engine.CheckUsable(device)
		}
		if refusal = cmp.Or(refusal, err); err == nil {
			usable = append(usable, d)
		}
	}
	if len(usable) > 0 && slices.ContainsFunc(f.Device, func(word string) bool { return normal(word) == everything }) {
		return usable, nil
	}
	return usable, refusal
}

func pick(all []Device, words []string) ([]Device, error) {
	var picked []Device
	for _, word := range words {
		matches := slices.DeleteFunc(slices.Clone(all), func(d Device) bool { return !d.matches(word) })
		if len(matches) == 0 {
			names := make([]string, len(all))
			for i, d := range all {
				names[i] = fmt.Sprintf("%d (%s)", d.Index, d.Name)
			}
			return nil, fmt.Errorf("%w: %q; choose from %s", cl.ErrNoDevice, word, strings.Join(names, ", "))
		}
		picked = appendNew(picked, matches...)
	}
	return picked, nil
}

// matches takes a number below 100 as an index, and a larger one as a model
// number such as 4090.
func (d Device) matches(word string) bool {
	word = normal(word)
	if index, err := strconv.Atoi(word); err == nil && index < 100 {
		return index == d.Index
	}
	return word == everything || word != "" && strings.Contains(strings.ToLower(d.Name+"\n"+d.Platform), word)
}

const everything = "all"

func normal(word string) string { return strings.ToLower(strings.TrimSpace(word)) }

func appendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

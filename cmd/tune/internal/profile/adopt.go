package profile

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/blastune/blastune/kernels"
)

// nameNoise matches what differs between two reports of one processor: the clock rate,
// trademark signs, the prefix of PoCL's driver, and punctuation.
var nameNoise = regexp.MustCompile(`@\s*[\d.]+\s*[gm]hz|\((r|tm)\)|^(pthread|cpu|basic)-|[^\pL\pN]`)

// similar gives the number of the first device whose name is the profile's but for
// such noise, or -1.
func similar(tuned kernels.Identity, devices []kernels.Identity) int {
	plain := func(d kernels.Identity) string { return nameNoise.ReplaceAllString(strings.ToLower(d.Name), "") }
	for i, d := range devices {
		if plain(d) == plain(tuned) {
			return i
		}
	}
	return -1
}

// adopted is the identity under which another device's profile serves this one. Its
// driver never equals the device's, so the entries count as stale, rank after the
// device's own, and stay in a file apart from them.
func adopted(tuned, device kernels.Identity) kernels.Identity {
	return kernels.Identity{
		Platform: device.Platform, Name: device.Name, ComputeUnits: tuned.ComputeUnits,
		Driver: fmt.Sprintf("%s on %s", tuned.Driver, tuned.Name),
	}
}

// servesNothing tells the user of an import that no application would see.
func servesNothing(file string, tuned kernels.Identity, devices []kernels.Identity) string {
	said := fmt.Sprintf("%s is for %q on %q, and serves no installed device", file, tuned.Name, tuned.Platform)
	if i := similar(tuned, devices); i >= 0 {
		return fmt.Sprintf("%s. Device %d is %q on %q: with --adopt, its entries serve there as stale ones", said, i, devices[i].Name, devices[i].Platform)
	}
	return said + ". With --adopt --device N, its entries serve that device as stale ones"
}

// Network runs a small neural network, whose products have skinny and odd shapes,
// and prints its time. It gets faster with no change to its code:
//
//	BLASTUNE_TRACE=trace.json go run ./examples/network
//	tune run --workload trace.json
//	go run ./examples/network
package main

import (
	"embed"
	"flag"
	"fmt"
	"log"
	"slices"
	"time"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/profiles"
)

//go:embed profiles
var shipped embed.FS

// The network takes a batch of samples through layers of these widths.
const batch = 24

var widths = []int{3072, 2049, 1531, 10}

func main() {
	device := flag.Int("device", 0, "the device's number in \"tune devices\"")
	duration := flag.Duration("time", time.Second, "how long to measure")
	flag.Parse()
	log.SetFlags(0)
	if err := run(*device, *duration); err != nil {
		log.Fatal(err)
	}
}

func run(device int, duration time.Duration) error {
	h, err := blas.Open(device, blas.WithProfile(profiles.FS(shipped)))
	if err != nil {
		return err
	}
	defer h.Close()
	for _, warning := range h.Warnings() {
		log.Print(warning)
	}
	n := &network{h: h}
	defer n.release()
	if err := n.build(); err != nil {
		return err
	}
	if err := n.check(); err != nil {
		return err
	}
	pass, err := n.measure(duration)
	if err != nil {
		return err
	}
	for _, l := range n.layers {
		fmt.Println(l.choice)
	}
	fmt.Printf("%s: %.1f µs for a batch of %d\n", h.Device().Name, pass.Seconds()*1e6, batch)
	return nil
}

// measure gives the median time of a pass, with several enqueued at once.
func (n *network) measure(duration time.Duration) (time.Duration, error) {
	const passes = 10
	var times []time.Duration
	for end := time.Now().Add(duration); len(times) == 0 || time.Now().Before(end); {
		start := time.Now()
		for range passes {
			if err := n.forward(); err != nil {
				return 0, err
			}
		}
		if err := n.h.Finish(); err != nil {
			return 0, err
		}
		times = append(times, time.Since(start)/passes)
	}
	slices.Sort(times)
	return times[len(times)/2], nil
}

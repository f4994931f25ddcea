// Network runs a small transformer over a growing sequence, and prints the time of a step.
// Its weights outgrow the caches, and its attention has a new shape at every step. It gets
// faster with no change to its code:
//
//	BLASTUNE_TRACE=trace.json go run ./examples/network
//	tune run --workload trace.json --budget 60s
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

func main() {
	device := flag.Int("device", 0, "the device's number in \"tune devices\"")
	duration := flag.Duration("time", 3*time.Second, "how long to measure")
	steps := flag.Int("steps", 64, "the number of steps in a sequence")
	flag.Parse()
	log.SetFlags(0)
	if err := run(*device, max(*steps, 1), *duration); err != nil {
		log.Fatal(err)
	}
}

func run(device, steps int, duration time.Duration) error {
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
	if err := n.build(steps); err != nil {
		return err
	}
	if err := n.check(); err != nil {
		return err
	}
	step, err := n.measure(steps, duration)
	if err != nil {
		return err
	}
	fmt.Println(n.layers[0].upServedBy)
	fmt.Printf("%s: %.1f µs for a step of %d tokens\n", h.Device().Name, step.Seconds()*1e6, tokensPerStep)
	return nil
}

// measure gives the time of a step, as the median over whole sequences. The first sequence
// does not count, since it compiles.
func (n *network) measure(steps int, duration time.Duration) (time.Duration, error) {
	var times []time.Duration
	for end := time.Now().Add(duration); len(times) < 2 || time.Now().Before(end); {
		start := time.Now()
		for i := range steps {
			if err := n.step(i * tokensPerStep); err != nil {
				return 0, err
			}
		}
		if err := n.h.Finish(); err != nil {
			return 0, err
		}
		times = append(times, time.Since(start)/time.Duration(steps))
	}
	times = slices.Sorted(slices.Values(times[1:]))
	return times[len(times)/2], nil
}

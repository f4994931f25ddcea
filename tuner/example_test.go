package tuner_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/tuner"
)

// An installer tunes the product that its application needs, with its own display.
func ExampleTune() {
	tuner.WorkerMain() // first in main

	layer := kernels.Problem{Op: kernels.Gemm, Precision: kernels.F32, Shape: kernels.MNK(64, 512, 784)}
	runs, err := tuner.Tune(context.Background(), tuner.Options{
		Budget:   30 * time.Second,
		Progress: func(p tuner.Progress) { fmt.Printf("\r%d trials, %s left ", p.Trials, p.Left.Round(time.Second)) },
	}, tuner.Target{Device: 0, Problems: []kernels.Problem{layer}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f times as fast, saved in %s\n", runs[0].Outcomes[0].Gain.Ratio, runs[0].End.Profile)
}

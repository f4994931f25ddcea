// Command stencil runs a kernel of its own with the variant that Blastune found.
//
//	go run ./examples/stencil
//	tune run --spec examples/stencil/stencil.json --budget 60s
//	go run ./examples/stencil
package main

import (
	"embed"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"time"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/spec"
)

//go:embed stencil.json stencil.cl
var files embed.FS

func main() {
	s, err := spec.LoadFS(files, "stencil.json")
	if err == nil {
		err = run(os.Stdout, s)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// run lets one hot point spread, and prints how warm it stays.
func run(out io.Writer, s *spec.Spec) error {
	kernel, err := s.Compile()
	if err != nil {
		return err
	}
	device, err := cl.DeviceByIndex(0)
	if err != nil {
		return err
	}
	variant, err := kernel.Best(device)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "%s (tuned: %t)\n", variant.Config, variant.Tuned)

	w, h := s.Sizes[0].Value, s.Sizes[1].Value
	grid, middle := make([]float32, w*h), h/2*w+w/2
	for i := range grid {
		grid[i] = 20
	}
	grid[middle] = 1000
	took, err := diffuse(device, variant, grid)
	if err == nil {
		fmt.Fprintf(out, "the middle cooled to %.1f° in %d steps of %v each\n", grid[middle], steps, took/(steps-1))
	}
	return err
}

const steps = 100

// diffuse times all steps but the first, in which a driver may compile.
func diffuse(device *cl.Device, v spec.Variant, grid []float32) (time.Duration, error) {
	context, err := cl.NewContext(device)
	if err != nil {
		return 0, err
	}
	defer context.Release()
	queue, err := context.NewQueue(device, 0)
	if err != nil {
		return 0, err
	}
	defer queue.Release()
	program, err := context.BuildProgram(v.Source, v.Options, device)
	if err != nil {
		return 0, err
	}
	defer program.Release()
	kernel, err := program.NewKernel(v.Kernel)
	if err != nil {
		return 0, err
	}
	defer kernel.Release()
	var buffers [2]*cl.Buffer
	for i := range buffers {
		if buffers[i], err = context.NewBufferFrom(cl.ReadWrite, cl.Bytes(grid)); err != nil {
			return 0, err
		}
		defer buffers[i].Release()
	}

	var start time.Time
	for step := 0; step < steps && err == nil; step++ {
		v.Args[0], v.Args[1] = cl.BufferArg(buffers[(step+1)%2]), cl.BufferArg(buffers[step%2])
		if err = queue.Launch(kernel, v.Range, v.Args, nil, nil); step == 0 {
			err, start = errors.Join(err, queue.Finish()), time.Now()
		}
	}
	err = errors.Join(err, queue.Finish())
	return time.Since(start), errors.Join(err, queue.Read(buffers[steps%2], 0, cl.Bytes(grid), nil))
}

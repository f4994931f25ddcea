// Gemm multiplies two matrices on a device, checks the product, and says which
// kernel served the call.
//
//	go run ./examples/gemm [-device 0] [-n 512]
package main

import (
	"flag"
	"fmt"
	"log"

	"github.com/blastune/blastune/blas"
)

func main() {
	device := flag.Int("device", 0, "the device's number in \"tune devices\"")
	n := flag.Int("n", 512, "the size of the matrices")
	flag.Parse()
	log.SetFlags(0)
	if *n < 1 || *n > 1<<15 {
		log.Fatalf("-n %d: choose a size from 1 to %d", *n, 1<<15)
	}
	if err := multiply(*device, *n); err != nil {
		log.Fatal(err)
	}
}

func multiply(device, n int) error {
	h, err := blas.Open(device)
	if err != nil {
		return err
	}
	defer h.Close()
	for _, warning := range h.Warnings() {
		log.Print(warning)
	}

	// Row i of a holds i%10 throughout, so element (i, j) of a·aᵀ is n·(i%10)·(j%10).
	data := make([]float32, n*n)
	for at := range data {
		data[at] = float32(at / n % 10)
	}
	a, err := blas.NewMatrix(h, n, n, data)
	if err != nil {
		return err
	}
	defer a.Release()
	c, err := blas.NewMatrix[float32](h, n, n, nil)
	if err != nil {
		return err
	}
	defer c.Release()

	var choice blas.Choice
	if err := blas.Gemm(h, 1, a, a.T(), 0, c, blas.ServedBy(&choice)); err != nil {
		return err
	}
	if err := c.Read(data); err != nil {
		return err
	}
	for at, got := range data {
		if i, j := at/n, at%n; got != float32(n*(i%10)*(j%10)) {
			return fmt.Errorf("element (%d, %d) is wrong: %v", i, j, got)
		}
	}
	fmt.Printf("The product on %s is right.\n%s\n", h.Device().Name, choice)
	return nil
}

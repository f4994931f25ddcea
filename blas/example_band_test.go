package blas_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/blastune/blastune/blas"
)

// A tridiagonal matrix takes three elements a row, of which two corners are unused.
func ExampleVector_Band() {
	h, err := blas.Open(0)
	if err != nil {
		log.Fatal(err)
	}
	defer h.Close()
	data, errData := blas.NewVector(h, []float32{
		0, 2, -1,
		-1, 2, -1,
		-1, 2, 0,
	})
	x, errX := blas.NewVector(h, []float32{1, 2, 3})
	y, errY := blas.MakeVector[float32](h, 3)
	defer func() { _ = errors.Join(data.Release(), x.Release(), y.Release()) }()

	a := data.Band(blas.RowMajor, 3, 3, 1, 1, 3)
	product := make([]float32, 3)
	err = errors.Join(errData, errX, errY, blas.Gbmv(h, 1, a, x, 0, y), y.Read(product))
	fmt.Println(product, err)
	// Output: [0 0 4] <nil>
}

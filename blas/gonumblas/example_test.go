package gonumblas_test

import (
	"fmt"
	"log"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/blas/gonumblas"
)

func Example() {
	h, err := blas.Open(0)
	if err != nil {
		log.Fatal(err)
	}
	defer h.Close()
	device := gonumblas.New(h)
	defer device.Release()
	defer blas64.Use(blas64.Implementation())
	blas64.Use(device)

	a := mat.NewDense(2, 2, []float64{1, 2, 3, 4})
	var square mat.Dense
	square.Mul(a, a)
	fmt.Println(mat.Formatted(&square))
	// Output:
	// ⎡ 7  10⎤
	// ⎣15  22⎦
}

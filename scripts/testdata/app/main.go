// This application, in a module of its own, must be served by the profile that
// the installed tune has just written.
package main

import (
	"errors"
	"fmt"
	"log"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/profiles"
)

func main() {
	const n = 4096
	h, err := blas.Open(0)
	if err != nil {
		log.Fatal(err)
	}
	values := make([]float32, n)
	values[n-1] = 2
	x, errX := blas.NewVector(h, values)
	y, errY := blas.NewVector(h, values)
	var choice blas.Choice
	if err := errors.Join(errX, errY, blas.Axpy(h, 3, x, y, blas.ServedBy(&choice)), y.Read(values), h.Close()); err != nil {
		log.Fatal(err)
	}
	if values[n-1] != 8 || choice.Match == nil || choice.Match.Origin != profiles.FromUser {
		log.Fatalf("3*2 + 2 = %v by %v", values[n-1], choice)
	}
	fmt.Println(choice)
}

package family

import "fmt"

// Loads is the data of loads.cl, which defines for one input, say with the Name "_a":
//
//	elem_a               the type of its elements in memory
//	load_num_a(p)        one element, as a num
//	load_vec_a(p)        VW adjacent elements, as a vec
//	gather_a(p, inc)     VW elements that lie inc apart
type Loads struct {
	Arith
	// Name ends the functions' names.
	Name string
}

// Loads describes the first (0) or second (1) input, whose type differs from the
// result's in a mixed precision.
func (a Arith) Loads(input int, name string) Loads {
	a.Precision = a.Precision.Input(input)
	return Loads{Arith: a, Name: name}
}

// ResultLoads describes operands of the result's type. Their functions' names have no ending.
func (a Arith) ResultLoads() Loads {
	a.Precision = a.Precision.Result()
	return Loads{Arith: a}
}

// Bytes is the size of a vector in memory.
func (a Arith) Bytes() int { return a.Width * a.Precision.Size() }

// Words is the type of 32-bit words that is as large as a vector in memory.
func (a Arith) Words() string {
	if a.Bytes() <= 4 {
		return "uint"
	}
	return fmt.Sprint("uint", a.Bytes()/4)
}

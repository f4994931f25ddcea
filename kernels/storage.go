package kernels

// Storage says how a level 2 routine's matrix lies in memory, row by row.
type Storage uint8

const (
	// Full storage has room for every element.
	Full Storage = iota
	// Banded storage keeps each row's diagonals: the element (i, j) is in row i at
	// the place below+j−i. Rows that lie wholly under the band are left out.
	Banded
	// Packed storage keeps the rows of a triangle one after another. As an operand
	// it is a matrix of one row.
	Packed
)

// Storage says how the routine's matrix is stored.
func (op Op) Storage() Storage {
	r, _ := routineOf(op)
	return r.storage
}

// Diagonals counts the diagonals under and over the main one, for a routine with
// [Banded] storage.
func (p Problem) Diagonals() (below, above int) {
	switch {
	case p.Form.Has(Upper):
		return 0, p.Shape.n
	case p.Form.Has(Lower):
		return p.Shape.n, 0
	}
	return p.Shape.k - max(p.Skew, 0), p.Shape.k + min(p.Skew, 0)
}

// order is the number of rows of a square matrix whose shape is N or NxK.
func (p Problem) order() int {
	if p.Shape.rank == 1 {
		return p.Shape.n
	}
	return p.Shape.m
}

func (p Problem) band(rows, cols int, access Access) Operand {
	below, above := p.Diagonals()
	if cols == 0 {
		rows = 0
	}
	return p.matrix("a", min(rows, cols+below), below+above+1, 0, access)
}

func (p Problem) triangle(storage Storage, access Access) Operand {
	n := p.order()
	switch storage {
	case Banded:
		return p.band(n, n, access)
	case Packed:
		return p.matrix("a", 1, n*(n+1)/2, 0, access)
	default:
		a := p.matrix("a", n, n, 0, access)
		a.Triangular = true
		return a
	}
}

package kernels

// Access says what a routine does with an operand.
type Access uint8

const (
	// Read operands are left as they are.
	Read Access = iota
	// Write operands are overwritten and never read.
	Write
	// Update operands are read and overwritten.
	Update
	// Accumulate operands are scaled by beta, and not read if beta is 0.
	Accumulate
)

// Operand describes one argument of a routine, as it is stored: Rows runs of
// Cols adjacent elements, one stride apart. A vector has one column, so its
// stride is its increment; a scalar result is a vector of one element.
type Operand struct {
	Name       string
	Rows, Cols int
	IsMatrix   bool
	// Triangular is set for a square matrix of which one triangle is used.
	Triangular bool
	// Size is the size of an element in bytes.
	Size   int
	Access Access
	// Precision is the type of the elements. It is empty for an index, which is an integer.
	Precision Precision
}

// used counts the elements that a routine reads or writes.
func (o Operand) used() float64 {
	if o.Triangular {
		return float64(o.Rows) * float64(o.Rows+1) / 2
	}
	return float64(o.Rows) * float64(o.Cols)
}

func (p Problem) vector(name string, n int, access Access) Operand {
	return Operand{Name: name, Rows: n, Cols: 1, Precision: p.Precision, Size: p.Precision.Size(), Access: access}
}

// matrix describes an operand that is rows×cols after any transposition.
func (p Problem) matrix(name string, rows, cols int, trans Form, access Access) Operand {
	if p.Form.Has(trans) {
		rows, cols = cols, rows
	}
	return Operand{Name: name, Rows: rows, Cols: cols, IsMatrix: true, Precision: p.Precision, Size: p.Precision.Size(), Access: access}
}

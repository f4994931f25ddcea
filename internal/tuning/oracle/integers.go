package oracle

// integers is the formula of a real matrix of [Integers], as plain data. The largest cases
// have billions of such elements, and the loops in this file are several times as fast as
// those that call matrix.at. They must give the same numbers.
type integers struct {
	// key is the seed of element (0, 0). Down and across lead to those of its neighbours.
	key, down, across uint64
	values            *[8]float64
}

func (n *integers) index(i, j int) uint64 {
	return mix64(n.key+uint64(i)*n.down+uint64(j)*n.across) & 7
}
func (n *integers) at(i, j int) float64 { return n.values[n.index(i, j)] }

// transposed takes nil too.
func (n *integers) transposed() *integers {
	if n == nil {
		return nil
	}
	return &integers{key: n.key, down: n.across, across: n.down, values: n.values}
}

// fillRows is [Operand.Set] for a range of rows.
func (n *integers) fillRows(o *Operand, batch, from, to int) {
	var encoded [8]uint64
	for i, v := range n.values {
		encoded[i] = o.format.encode(v, o.poison)
	}
	for row := from; row < to; row++ {
		at := o.address(batch, row, 0)
		for col := range o.Cols {
			o.format.store(o.Data, at+col*o.Size, encoded[n.index(row, col)])
		}
	}
}

// dot is element (i, j) of the product with another matrix, over a range of its depth.
func (n *integers) dot(right *integers, i, j, from, to int) sum {
	var value, squares float64
	for k := from; k < to; k++ {
		v := n.at(i, k) * right.at(k, j)
		value, squares = value+v, squares+v*v
	}
	return sum{value: complex(value, 0), squares: squares, terms: to - from}
}

// weightedRowSums is the method of that name of [output], for a product that fills its output.
func (n *integers) weightedRowSums(right *integers, count int, weights []float64, from, to int) []sum {
	values, squares := make([]float64, count), make([]float64, count)
	for k := from; k < to; k++ {
		var rowValue, rowSquares float64
		for j, w := range weights {
			v := right.at(k, j) * w
			rowValue, rowSquares = rowValue+v, rowSquares+v*v
		}
		for i := range values {
			v := n.at(i, k)
			values[i], squares[i] = values[i]+v*rowValue, squares[i]+v*v*rowSquares
		}
	}
	rows := make([]sum, count)
	for i := range rows {
		rows[i] = sum{value: complex(values[i], 0), squares: squares[i], terms: to - from}
	}
	return rows
}

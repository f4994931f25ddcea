package main

import (
	"math"
	"slices"
)

// firstStepOnHost is step(0) in plain Go.
func (n *network) firstStepOnHost() []float32 {
	x := slices.Clone(n.input.host)
	for _, l := range n.layers {
		values := timesTransposed(x, l.value.host, width)
		scores := timesTransposed(timesTransposed(x, l.query.host, width), timesTransposed(x, l.key.host, width), width)
		for token, row := range slices.Collect(slices.Chunk(scores, tokensPerStep)) {
			for other, weight := range softmax(row) {
				for i := range width {
					x[token*width+i] += weight * values[other*width+i]
				}
			}
		}
		hidden := timesTransposed(x, l.up.host, width)
		for i := range hidden {
			hidden[i] = max(hidden[i], 0)
		}
		for i, v := range timesTransposed(hidden, l.down.host, hiddenWidth) {
			x[i] += v
		}
	}
	return x
}

// timesTransposed is a·bᵀ, for matrices whose rows have the given length.
func timesTransposed(a, b []float32, length int) (product []float32) {
	for left := range slices.Chunk(a, length) {
		for right := range slices.Chunk(b, length) {
			var sum float32
			for i, v := range left {
				sum += v * right[i]
			}
			product = append(product, sum)
		}
	}
	return product
}

func softmax(row []float32) []float32 {
	largest, sum := slices.Max(row), float32(0)
	for i, v := range row {
		row[i] = float32(math.Exp(scoreScale * float64(v-largest)))
		sum += row[i]
	}
	for i := range row {
		row[i] /= sum
	}
	return row
}

package selection

import (
	"slices"

	"github.com/blastune/blastune/kernels"
)

// The edges of the default shapes by BLAS level, largest first: one size that
// fills the device, and smaller ones where launch costs and caches decide.
var (
	cpuEdges = map[int][]int{1: {1 << 22, 1 << 16}, 2: {2048, 512}, 3: {1024, 256}}
	gpuEdges = map[int][]int{1: {1 << 26, 1 << 20}, 2: {8192, 2048}, 3: {4096, 1024, 256}}
	// On a small GPU one call at the shapes above can outlast the whole budget.
	smallGPUEdges = map[int][]int{1: {1 << 20, 1 << 16}, 2: {1024, 256}, 3: {256, 128}}
)

// isSmallGPU tells a phone's GPU, or one that is emulated in software, from a card.
func isSmallGPU(d kernels.Device) bool {
	const mostUnits, mostMemory = 8, 2 << 30
	return !d.CPU && d.ComputeUnits <= mostUnits && d.GlobalMemory <= mostMemory
}

// TuningShapes gives the shapes at which a routine is tuned by default, largest first.
func TuningShapes(d kernels.Device, op kernels.Op) []kernels.Shape {
	edges := gpuEdges
	if d.CPU {
		edges = cpuEdges
	} else if isSmallGPU(d) {
		edges = smallGPUEdges
	}
	var shapes []kernels.Shape
	for _, edge := range edges[op.Level()] {
		shapes = append(shapes, Square(op, edge))
	}
	return shapes
}

// Square gives a shape whose sizes are all edge, but for a band's, which is an eighth.
func Square(op kernels.Op, edge int) kernels.Shape {
	sizes := slices.Repeat([]int{edge}, op.Rank())
	if op.Storage() == kernels.Banded {
		sizes[len(sizes)-1] /= 8
	}
	return kernels.ShapeOf(sizes...)
}

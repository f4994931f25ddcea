package gemm

import (
	"cmp"
	"math"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// The cost model estimates the time per call, in nanoseconds, of calls made back to back. It picks the
// number of splits in split-K, and orders the defaults. Its constants are fitted to the
// times of random shapes on an H100 or H200, where the ratio of two variants' times is typically off by 5 to 8%.
// They are rates of one compute unit, so that they carry over roughly to other GPUs, whose tuning corrects the rest.

// mainloopCost holds the constants of one kind of mainloop.
type mainloopCost struct {
	// An iteration occupies the compute unit for so long for each multiply-add, for each byte
	// that it reads from local memory, and for each byte that it copies there.
	perProduct, perReadByte, perCopiedByte float64
	// unaligned multiplies the two costs per byte, for an operand whose rows are not aligned.
	// unalignedKMajor, unless 0, takes its place for a K-major one.
	unaligned, unalignedKMajor float64
	// overfetchPerRow is the number of bytes that an unaligned row reads from the L2 cache beyond its own.
	overfetchPerRow float64
	// perZeroFilledRow is for each row of a TMA box that is partly out of bounds, as the operand is narrower than the box.
	perZeroFilledRow float64
	// A work-group that runs alone takes 1 + idleWarps/warps times as long, and perIteration more.
	idleWarps, perIteration float64
	// latency is the time until a copy arrives, which the other stages hide.
	latency float64
	// The fixed costs, whatever K is: perCall once, startup for each round of work-groups, and perGroup for each of them.
	perCall, startup, perGroup float64
	// imbalance is the share of a tile by which the busiest compute unit exceeds the others: see [estimator.imbalance].
	imbalance float64
	// perMemoryByte and perRealignedByte, unless 0, take the place of the common ones.
	perMemoryByte, perRealignedByte float64
	// The epilogue takes so long for each byte of the tile, and unalignedStore times that if C is not aligned.
	perStoredByte, unalignedStore float64
}

var (
	wgmmaCost = mainloopCost{
		perProduct: 0.00031, perReadByte: 0.00094, perCopiedByte: 0.0004, unaligned: 1, perZeroFilledRow: 3.1, idleWarps: 0.06, perIteration: 2.5,
		latency: 1000, startup: 3150, perStoredByte: 0.046, unalignedStore: 1.44,
	}
	halfMMACost = mainloopCost{
		perProduct: 0.00014, perReadByte: 0.0063, perCopiedByte: 0.0155, unaligned: 1.56, idleWarps: 0.16, perIteration: 150,
		latency: 70, startup: 1640, perStoredByte: 0.0015, unalignedStore: 6.5,
	}
	f32MMACost = mainloopCost{
		perProduct: 0.00375, perReadByte: 0.0002, perCopiedByte: 0.00254, unaligned: 1.5, unalignedKMajor: 2.51, overfetchPerRow: 100,
		idleWarps: 0.91, perIteration: 22, latency: 410, perCall: 1840, perGroup: 150, imbalance: 0.72,
		perMemoryByte: 0.034, perRealignedByte: 0.068, perStoredByte: 0.019, unalignedStore: 0.82,
	}
	f64MMACost = mainloopCost{
		perProduct: 0.0028, perReadByte: 0.0015, perCopiedByte: 0.0043, unaligned: 2, idleWarps: 1.4, perIteration: 19,
		latency: 410, startup: 780, perStoredByte: 0.028, unalignedStore: 0.92,
	}
	f32TMACost = mainloopCost{
		perProduct: 0.00436, perReadByte: 0.0001, perCopiedByte: 0.0002, unaligned: 1, idleWarps: 0.1, perIteration: 10,
		latency: 300, perCall: 2890, startup: 540, perGroup: 93,
		perMemoryByte: 0.034, perRealignedByte: 0.068, perStoredByte: 0.0254, unalignedStore: 1.43,
	}
	f64TMACost = mainloopCost{
		perProduct: 0.0032, perReadByte: 0.0001, perCopiedByte: 0.0002, unaligned: 1, idleWarps: 0.1, perIteration: 10,
		latency: 3600, startup: 2790, perStoredByte: 0.031, unalignedStore: 1.6,
	}
	// otherMMACost serves split-TF32 and complex numbers, whose multiply-adds run at about the rate of those in f64.
	otherMMACost = mainloopCost{
		perProduct: 0.0038, perReadByte: 0.0018, perCopiedByte: 0.0004, unaligned: 2.6, idleWarps: 0.6, perIteration: 32,
		latency: 280, startup: 1270, perStoredByte: 0.012, unalignedStore: 1,
	}
	tiledCost = mainloopCost{
		perProduct: 0.0046, perReadByte: 0.00025, perCopiedByte: 0.013, unaligned: 1.4, idleWarps: 0.49, perIteration: 22,
		latency: 240, startup: 1380, perStoredByte: 0.02, unalignedStore: 2.8,
	}
	common = commonCost{
		enqueue: 8200, gap: 1950, perMemoryByte: 0.052, perResidentByte: 0.028, perCachedByte: 0.015,
		perNode: 1230, perNodeByte: 0.009, perPartialByte: 0.033, perRealignedByte: 0.052, exposed: 0.2,
	}
)

// commonCost holds the constants that do not depend on the mainloop.
type commonCost struct {
	// The host takes enqueue to start a launch, and the device idles for gap between two.
	enqueue, gap float64
	// A compute unit takes so long for a byte from memory, for the first use of one that is
	// resident in the L2 cache, and for any use of a cached one.
	perMemoryByte, perResidentByte, perCachedByte float64
	// A node of the split-K reduction takes perNode, and perNodeByte for each byte that its one work-group reads.
	perNode, perNodeByte float64
	// perPartialByte is for writing a partial sum and reading it back.
	perPartialByte   float64
	perRealignedByte float64
	// exposed is the fraction of the shorter of the host's and the device's times that the longer does not hide.
	exposed float64
}

// cacheBytesPerUnit is a compute unit's share of the L2 cache.
const cacheBytesPerUnit = 384 << 10

// resident is the number of work-groups that a compute unit runs at once.
func (d traits) resident(device kernels.Device) int {
	const threads, groups, reservedPerGroup = 2048, 16, 1 << 10
	// OpenCL reports only what one work-group may take of the local memory.
	local := 128 << 10
	if device.PTX > 0 {
		local = device.LocalMemory + 4*reservedPerGroup
	}
	return max(1, min(local/(d.localBytes+reservedPerGroup), registersPerUnit/(d.registers*d.threads), threads/d.threads, groups))
}

// An estimator prices the schedules of one variant for one problem.
type estimator struct {
	traits
	units, resident, iterations int
	inLaunch                    bool
	// skippedTiles lie outside a triangular C, and sum nothing.
	skippedTiles int
	// tileBytes is the size of a partial sum. cachedBytes is what an iteration takes from the L2 cache.
	tileBytes, cachedBytes float64
	// work and store are the times of an iteration and of an epilogue on a busy compute unit.
	work, store float64
	// memory is the time of reading and writing each matrix once, and realign that of the copy pass.
	memory, realign float64
}

func (d traits) estimator(t family.Target) estimator {
	loop, units := d.mainloop, float64(t.Device.ComputeUnits)
	e := estimator{traits: d, units: t.Device.ComputeUnits, resident: d.resident(t.Device), iterations: d.iterations(t), inLaunch: t.Device.PTX > 0}
	m, n, k, batch := t.Shape.M(), t.Shape.N(), t.Shape.K(), float64(max(t.Batch, 1))
	if t.Form.Has(kernels.Upper | kernels.Lower) {
		// The diagonal crosses one tile in each row or column of tiles, whichever there are more of. Half of the others are skipped.
		side := min(m, n)
		down, across := family.CeilDiv(side, d.M), family.CeilDiv(side, d.N)
		e.skippedTiles = (down*across - max(down, across)) / 2 * max(t.Batch, 1)
	}
	e.work = float64(d.M*d.N*d.K) * d.productCost * loop.perProduct
	a, b := d.operandsOf(t.Problem)
	aligned := denseRowsAligned(t.Problem)
	bytes := float64(m) * float64(n) * float64(t.Precision.Size()) * batch
	for i, o := range [...]operandSource{a, b} {
		extent, size := [...]int{m, n}[i], o.Precision.Size()
		perByte, whole := loop.perCopiedByte+float64(d.rereads[i])*loop.perReadByte, float64(extent)*float64(k)*float64(size)*batch
		switch {
		case aligned[i]:
		case d.realigns[i]:
			e.realign += whole * cmp.Or(loop.perRealignedByte, common.perRealignedByte) / units
		case o.KMajor:
			perByte *= cmp.Or(loop.unalignedKMajor, loop.unaligned)
			e.cachedBytes += float64(min(o.Extent, extent)) * loop.overfetchPerRow
		default:
			perByte *= loop.unaligned
			e.cachedBytes += float64(min(d.K, k)) * loop.overfetchPerRow
		}
		e.work += float64(o.Extent*d.K*size) * perByte
		if !o.KMajor && extent*size < swizzledRowBytes {
			e.work += float64(d.K) * loop.perZeroFilledRow
		}
		e.cachedBytes += float64(min(o.Extent, extent) * min(d.K, k) * size)
		bytes += whole
	}
	// Repeated calls find all their matrices in the cache up to half its size, and none beyond its size.
	missed := min(max(2*bytes/(cacheBytesPerUnit*units)-1, 0), 1)
	e.memory = bytes / units * (missed*cmp.Or(loop.perMemoryByte, common.perMemoryByte) + (1-missed)*common.perResidentByte)
	e.tileBytes = float64(min(d.M, m) * d.N * t.Precision.Scalar().Size())
	e.store = float64(min(d.M, m)*d.N*t.Precision.Size()) * loop.perStoredByte
	if n*t.Precision.Size()%plan.MaxAlign != 0 {
		e.store *= loop.unalignedStore
	}
	return e
}

// denseRowsAligned says of A and of B whether its rows are aligned to 16 bytes if they have no gaps between them.
// Defaults are chosen by the problem alone, so they assume that.
func denseRowsAligned(p kernels.Problem) [2]bool {
	a, b := tile{M: p.Shape.M(), N: p.Shape.N(), K: p.Shape.K()}.operandsOf(p)
	return [2]bool{a.Cols*a.Precision.Size()%plan.MaxAlign == 0, b.Cols*b.Precision.Size()%plan.MaxAlign == 0}
}

// overlap is the time of two things that run side by side: their 4-norm, which is a little more than the longer.
func overlap(a, b float64) float64 { return math.Sqrt(math.Sqrt(a*a*a*a + b*b*b*b)) }

// mainloops is the time in which the busiest compute unit runs its share of `count` mainloops.
func (e *estimator) mainloops(count, iterations int) float64 {
	loop, perUnit := e.mainloop, family.CeilDiv(count, e.units)
	concurrent := e.resident
	if e.persistent {
		concurrent = min(concurrent, e.GroupsPerUnit)
	}
	rounds, steps := float64(family.CeilDiv(perUnit, concurrent)), float64(iterations)
	idle := e.work*loop.idleWarps*warpSize/float64(e.threads) + loop.perIteration
	computing := steps * (float64(perUnit)*e.work + rounds*idle)
	waiting := steps * rounds * loop.latency / float64(max(e.stages-1, 1))
	loading := steps * float64(count) / float64(e.units) * e.cachedBytes * common.perCachedByte
	if e.persistent {
		rounds = min(rounds, 1)
	}
	return overlap(overlap(computing, waiting), loading) + rounds*loop.startup + float64(perUnit)*loop.perGroup
}

// imbalance is the time lost where a few data-parallel work-groups start together with many short split ones.
// The hardware then does not deal the long ones out evenly, and some compute unit often gets one more.
func (e *estimator) imbalance(s schedule) float64 {
	if s.dataParallelTiles == 0 || s.dataParallelTiles >= e.resident*e.units || s.splitGroups <= e.units {
		return 0
	}
	return e.mainloop.imbalance * float64(e.iterations-s.iterationsPerGroup) * e.work
}

// cost is the time of a call with the schedule.
func (e *estimator) cost(s schedule) float64 {
	launches := 1.0
	if e.realign > 0 {
		launches++
	}
	computedTiles := s.dataParallelTiles - e.skippedTiles // a triangle's tiles are never split
	device := e.mainloops(computedTiles, e.iterations) + float64(family.CeilDiv(computedTiles+s.splitTiles, e.units))*e.store
	var reduction float64
	if s.splitTiles > 0 {
		device += e.mainloops(s.splitGroups, s.iterationsPerGroup) + e.imbalance(s)
		reduction = float64(s.slots()) * e.tileBytes * common.perPartialByte / float64(e.units)
		if !e.inLaunch {
			launches++
		}
		for parts := s.partialsPerTile(); e.inLaunch && parts > 1; parts = family.CeilDiv(parts, e.fanIn()) {
			reduction += common.perNode + float64(min(parts, e.fanIn()))*e.tileBytes*common.perNodeByte
		}
	}
	host := launches * common.enqueue
	device = overlap(device, e.memory) + reduction + e.realign + e.mainloop.perCall + launches*common.gap
	return max(host, device) + common.exposed*min(host, device)
}

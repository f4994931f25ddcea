// Package gemm holds the GPU families for the general matrix product. Package cpu has the CPU's.
//
// A work-group computes a tile of C. Every kernel is made of three parts, which kernel.cl joins:
//
//	tile scheduler   scheduler.cl, scheduler.go   which tiles, and which range of K, a work-group takes
//	mainloop         one for each family          sums A·B over that range, in registers
//	epilogue         epilogue.cl                  C = activate(alpha·sums + bias + beta·C)
//
// Where the scheduler gives a tile to several work-groups, split_k.cl adds up their partial sums
// between the mainloop and the epilogue. The mainloops are:
//
//	tiled.cl       plain OpenCL C: global memory → registers → local memory → multiply-adds (register_tile.cl)
//	pipelined.cl   plain OpenCL C: the same in f64, software-pipelined one k at a time
//	mma.cl         NVIDIA:         cp.async (mma_copy.cl) → local memory → registers (mma_read.cl) → mma.sync
//	mma_tma.cl     Hopper:         TMA (tma.cl) → local memory → registers → mma.sync in f64
//	wgmma.cl       Hopper:         TMA (tma.cl) → local memory → wgmma
//
// split_f16.go builds f32 gemm from three half products on the last of them. Where a mainloop needs
// aligned rows, or gains by them, a launch of realign.cl copies the operands first.
//
// # The contract
//
// The scheduler promises that each iteration of each tile is in exactly one piece of work,
// that no piece is empty, and that pieces do not depend on timing. So results repeat bit
// for bit for one device, variant, layout and scratch limit. Tiles may sum K in different
// orders, so equal rows of A, or equal matrices of a batch, may differ in their results' last bits.
//
// A mainloop's template includes "prelude" first and "kernel" last. Between them it defines:
//
//	fragment_position(thread, f)     where fragment f of that work-item lies in the tile
//	mainloop(acc, shared, a, b, k)   sets acc to the sums over the first k of the operands
//
// A persistent mainloop takes its copy pipeline and a number of iterations instead, since
// producer warps follow the schedule and load for it. Only the consumer warps call it,
// with at least one iteration, so it must not use barrier().
//
// The first ACC_THREADS work-items hold FRAGMENTS fragments each, and together every element
// of the tile once. A fragment is FRAGMENT_SIZE adjacent elements of one row. Fragment 0 is
// in the thread's first row, and its others lie at the same distances from it in all threads.
// The mainloop takes any k, and reads no 16-byte chunk that holds nothing of a matrix.
// Sums that lie outside C may be anything. Unless it is persistent, all work-items call it.
//
// The epilogue checks the edges of C and of a triangle. It alone applies the scalars, the
// bias and the activation, once and to whole sums, and it does not read C if beta is 0.
// The tensor-core epilogue may overwrite the first EpilogueStaging.Bytes of local memory.
// With wgmma's widest tile it may leave its stores to the next mainloop, which then calls
// store_deferred in each of its first DEFERRED_ITERATIONS iterations. The epilogue defers only if
// there will be that many: see deferred_store.cl.
//
// # Choosing without a profile
//
// Each family lists a few default variants. The cost model in cost.go orders them for a problem,
// counting launches, and picks the number of splits for split-K. Together the defaults make at most 8
// programs for one precision and form, besides those of split-f16. In f32 on the f64 tensor cores, operands
// whose sizes are aligned but whose offsets or strides are not can need a ninth.
package gemm

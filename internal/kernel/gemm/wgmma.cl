// Half-precision gemm on Hopper's tensor cores, at any size, for operands whose rows are aligned to
// 16 bytes. The kernel is persistent and warp-specialised. OpenCL's compiler refuses the instructions
// that are marked //sm_90a, so they pass through it as comments, and are patched into the binary.
{{template "prelude" .}}

// ---- Mainloop: TMA feeds wgmma. Each warpgroup of four warps sums 64 rows of the tile. ----
{{template "tensor_core.cl" .}}
{{- template "tma.cl" .}}
enum { WARPGROUP_SIZE = 128, ACCUMULATORS = TILE_N / 2 };

// A matrix descriptor tells wgmma where an operand starts in a stage, and its layout. It counts in 16 bytes:
//
//   bits   63-62     45-32                29-16                 13-0
//          swizzle   stride byte offset   leading byte offset   start address
//                    (to the next 8 rows) (to the next box)
INLINE uint descriptor_start(uint address) { return (address & 0x3ffff) / 16; }

INLINE ulong matrix_descriptor(uint start) {
  const uint swizzle_128 = 1u << 30, stride_byte_offset = 8 * ROW_BYTES / 16, leading_byte_offset = TILE_K * ROW_BYTES / 16;
  return upsample(swizzle_128 | stride_byte_offset, (leading_byte_offset << 16) + start);
}

// warp_uniform marks a value that all lanes share, so that the compiler keeps it in a uniform register.
INLINE uint warp_uniform(uint value) {
  asm("shfl.sync.idx.b32 %0, %0, 0, 31, 0xffffffff;" : "+r"(value));
  return value;
}

// fence_operands keeps the compiler from moving a use of the sums across a wgmma fence or wait.
INLINE void fence_operands(float* accum) {
  UNROLL for (int e = 0; e < ACCUMULATORS; e++) asm volatile("" : "+f"(accum[e]) :: "memory");
}

// multiply_async starts the products of an iteration, 16 along K at a time. The first of them
// replaces the sums if `overwrite` is set. a and b are addresses in a stage.
INLINE void multiply_async(float* accum, uint a, uint b, bool overwrite) {
  const uint start_a = descriptor_start(a), start_b = descriptor_start(b);
  // A step along K is one element of 2 bytes in a K-major operand, and one row of 128 bytes in another.
  UNROLL for (int k = 0; k < TILE_K; k += 16)
    asm volatile("//sm_90a {.reg .pred add; setp.ne.s32 add, %{{.AddOperand}}, 0; "
                 "wgmma.mma_async.sync.aligned.m64n{{.WarpN}}k16.f32.{{.A.Precision}}.{{.B.Precision}} {{.Operands 0 .Accumulators}}, "
                 "%{{.Accumulators}}, %{{.SecondDescriptor}}, add, 1, 1, {{if .A.KMajor}}0{{else}}1{{end}}, {{if .B.KMajor}}0{{else}}1{{end}};}"
                 : {{range $e := .Accumulators}}{{if $e}}, {{end}}"+f"(accum[{{$e}}]){{end}}
                 : "l"(matrix_descriptor(start_a + k * {{if .A.KMajor}}2{{else}}128{{end}} / 16)), "l"(matrix_descriptor(start_b + k * {{if .B.KMajor}}2{{else}}128{{end}} / 16)),
                   "r"((int)(k > 0 || !overwrite)) : "memory");
}

INLINE void warpgroup_arrive(void) { asm volatile("//sm_90a wgmma.fence.sync.aligned;" ::: "memory"); }
INLINE void warpgroup_commit(void) { asm volatile("//sm_90a wgmma.commit_group.sync.aligned;" ::: "memory"); }

INLINE void warpgroup_wait(float* accum) {
  asm volatile("//sm_90a wgmma.wait_group.sync.aligned 0;" ::: "memory");
  fence_operands(accum);
}

{{if .DefersStores}}{{template "deferred_store.cl" .}}
{{end -}}
INLINE void mainloop(fragment* acc, pipeline* ring, uint iterations{{if .DefersStores}}, const deferred_store* deferred{{end}}) {
  const uint own_rows = warp_uniform(thread_id() / WARPGROUP_SIZE) * (64 * ROW_BYTES);
  float accum[ACCUMULATORS];
  UNROLL for (int e = 0; e < ACCUMULATORS; e++) accum[e] = 0;
  {{- if eq .Terms 1}}
  fence_operands(accum);
  uint previous = 0;
  _Pragma("nounroll") for (uint i = 0; i < iterations; i++) {
    const uint stage = ring->stages + ring->stage * STAGE_BYTES;
    await_phase(ring->full + MBARRIER_BYTES * ring->stage, ring->phase);
    warpgroup_arrive();
    multiply_async(accum, stage + own_rows, stage + BYTES_A, false);
    warpgroup_commit();
    // This iteration's products stay in flight, and those of the one before are done.
    asm volatile("//sm_90a wgmma.wait_group.sync.aligned 1;" ::: "memory");
    if (i > 0) release_stage(ring, previous);
    previous = ring->stage;
    advance(ring);
    {{- if .DefersStores}}
    store_deferred(deferred, i);
    {{- end}}
  }
  warpgroup_wait(accum);
  release_stage(ring, previous);
  {{- else}}
  // Tensor cores round sums toward 0, a bias that would grow with K. So they sum only one
  // iteration, the small products first, and plain additions do the rest.
  float latest[ACCUMULATORS];
  UNROLL for (int e = 0; e < ACCUMULATORS; e++) latest[e] = 0;
  fence_operands(latest);
  _Pragma("nounroll") for (uint i = 0; i < iterations; i++) {
    const uint high = ring->stages + ring->stage * STAGE_BYTES, low = high + TERM_BYTES;
    await_phase(ring->full + MBARRIER_BYTES * ring->stage, ring->phase);
    warpgroup_arrive();
    multiply_async(latest, low + own_rows, high + BYTES_A, true);
    multiply_async(latest, high + own_rows, low + BYTES_A, false);
    multiply_async(latest, high + own_rows, high + BYTES_A, false);
    warpgroup_commit();
    warpgroup_wait(latest);
    release_stage(ring, ring->stage);
    advance(ring);
    UNROLL for (int e = 0; e < ACCUMULATORS; e++) accum[e] += latest[e];
  }
  {{- end}}
  UNROLL for (int j = 0; j < BLOCKS_N; j++) UNROLL for (int e = 0; e < 4; e++) set_accumulator(acc, 0, j, e, accum[4 * j + e]);
}
{{template "kernel" .}}

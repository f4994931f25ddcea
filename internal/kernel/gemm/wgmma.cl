// Half-precision gemm on Hopper's tensor cores, at any size, for operands whose rows are aligned to
// 16 bytes. The kernel is persistent and warp-specialised. OpenCL's compiler refuses the instructions
// that are marked //sm_90a, so they pass through it as comments, and are patched into the binary.
{{template "prelude" .}}

// ---- Mainloop: TMA feeds wgmma. Each warpgroup of four warps sums 64 rows of the tile. ----
{{template "tensor_core.cl" .}}
{{- template "tma.cl" .}}
enum { SUMS = TILE_N / 2 };

// A matrix descriptor tells wgmma where an operand starts in a stage, and its layout. It counts in 16 bytes.
INLINE uint descriptor_start(uint address) { return (address & 0x3ffff) / 16; }

INLINE ulong matrix_descriptor(uint start) {
  const uint swizzle_128 = 1u << 30, between_8_rows = 1024 / 16, between_boxes = TILE_K * 128 / 16;
  return upsample(swizzle_128 | between_8_rows, (between_boxes << 16) + start);
}

// warp_uniform marks a value that all lanes share, so that the compiler keeps it in a uniform register.
INLINE uint warp_uniform(uint value) {
  asm("shfl.sync.idx.b32 %0, %0, 0, 31, 0xffffffff;" : "+r"(value));
  return value;
}

// pin keeps the compiler from moving a use of the sums across a wgmma fence or wait.
INLINE void pin(float* sums) {
  UNROLL for (int e = 0; e < SUMS; e++) asm volatile("" : "+f"(sums[e]) :: "memory");
}

// multiply_async starts the products of one stage, 16 along K at a time.
INLINE void multiply_async(float* sums, uint stage, uint warpgroup) {
  const uint a = descriptor_start(stage + warpgroup * (64 * TILE_K * 2)), b = descriptor_start(stage + BYTES_A);
  asm volatile("//sm_90a wgmma.fence.sync.aligned;" ::: "memory");
  UNROLL for (int k = 0; k < TILE_K; k += 16)
    asm volatile("//sm_90a wgmma.mma_async.sync.aligned.m64n{{.WarpN}}k16.f32.{{.A.Precision}}.{{.B.Precision}} {{.Operands 0 .Sums}}, "
                 "%{{.Sums}}, %{{.SecondDescriptor}}, 1, 1, 1, {{if .A.KMajor}}0{{else}}1{{end}}, {{if .B.KMajor}}0{{else}}1{{end}};"
                 : {{range $e := .Sums}}{{if $e}}, {{end}}"+f"(sums[{{$e}}]){{end}}
                 : "l"(matrix_descriptor(a + k * {{if .A.KMajor}}2{{else}}128{{end}} / 16)), "l"(matrix_descriptor(b + k * {{if .B.KMajor}}2{{else}}128{{end}} / 16)) : "memory");
  asm volatile("//sm_90a wgmma.commit_group.sync.aligned;" ::: "memory");
}

INLINE void mainloop(fragment* acc, pipeline* ring, uint iterations) {
  float sums[SUMS];
  UNROLL for (int e = 0; e < SUMS; e++) sums[e] = 0;
  pin(sums);
  const uint warpgroup = warp_uniform(thread_id() / 128);
  uint previous = 0;
  _Pragma("nounroll") for (uint i = 0; i < iterations; i++) {
    await_phase(ring->full + 8 * ring->stage, ring->phase);
    multiply_async(sums, ring->stages + ring->stage * STAGE_BYTES, warpgroup);
    // This iteration's products stay in flight, and those of the one before are done.
    asm volatile("//sm_90a wgmma.wait_group.sync.aligned 1;" ::: "memory");
    if (i > 0) release_stage(ring, previous);
    previous = ring->stage;
    advance(ring);
  }
  asm volatile("//sm_90a wgmma.wait_group.sync.aligned 0;" ::: "memory");
  pin(sums);
  release_stage(ring, previous);
  UNROLL for (int j = 0; j < BLOCKS_N; j++) UNROLL for (int e = 0; e < 4; e++) set_accumulator(acc, 0, j, e, sums[4 * j + e]);
}
{{template "kernel" .}}

{{- define "swizzled operand"}}

// swizzled_{{.Name}} is the distance in a stage from {{.Name}}'s first element to the one that is `mn` further along {{if eq .Name "a"}}M{{else}}N{{end}} and k along K.
INLINE uint swizzled_{{.Name}}(uint mn, uint k) { return {{if .KMajor}}swizzled(mn, k){{else}}swizzled(mn / BOX_COLS * TILE_K + k, mn % BOX_COLS){{end}}; }
{{- end -}}

// Gemm on Hopper's f64 tensor cores, at any size, for operands whose rows are aligned to 16 bytes.
// Elements in f32 are widened as they are read.
// The kernel is persistent and warp-specialised. OpenCL's compiler refuses the instructions
// that are marked //sm_90a, so they pass through it as comments, and are patched into the binary.
{{template "prelude" .}}

// ---- Mainloop: TMA feeds mma.sync ----
{{template "tensor_core.cl" .}}
{{- template "tma.cl" .}}
// A warp multiplies STEP_K along K at a time. The sums are real, so they have one component.
enum { STEP_K = {{.StepK}}, COMPONENTS = 1, ELEMENTS_PER_CHUNK = 16 / sizeof(num) };
{{template "mma operands"}}
{{template "f64 products" .}}

// swizzled is the distance in bytes to an element of a stage, under the swizzle of 128 bytes.
INLINE uint swizzled(uint row, uint col) { return row * ROW_BYTES + (col * (uint)sizeof(num) ^ row % 8 * 16); }
{{- template "swizzled operand" .A}}
{{- template "swizzled operand" .B}}

// mma.sync has four neighbouring lanes read adjacent k, which would meet in the same banks of a swizzled
// stage. But any order of k will do, if A and B share it. So the n-th k of a lane is first_k XOR (n·ELEMENTS_PER_CHUNK):
//
{{- if eq .Arith.Precision.Size 8}}
//   lane % 4   0   1   2   3       In a K-major operand k is the column, and bits 0 and 3 put the lanes in different banks.
//   first_k    0   3  12  15       In an M- or N-major one k is the row, and bits 1 and 2 select different chunks.
INLINE uint first_k(uint lane) { return lane % 2 * 3 + lane / 2 % 2 * 12; }
{{- else}}
//   lane % 4   0   1   2   3       In a K-major operand k is the column, and bits 0 and 1 put the lanes in different banks.
//   first_k    0   5   2   7       In an M- or N-major one k is the row, and bits 1 and 2 select different chunks.
INLINE uint first_k(uint lane) { return lane % 2 * 5 + lane / 2 % 2 * 2; }
{{- end}}

// A reader holds the addresses of a lane's first elements in stage 0.
typedef struct { uint a, b; } reader;

INLINE reader start_reader(const pipeline* ring) {
  const uint lane = thread_id() % 32;
  const position corner = warp_corner(thread_id());
  const reader r = {ring->stages + swizzled_a(corner.row + lane / 4, first_k(lane)), ring->stages + BYTES_A + swizzled_b(corner.col + lane / 4, first_k(lane))};
  return r;
}

// read_element reads at a swizzled distance from the first. Such distances combine by XOR below SWIZZLE_ALIGNMENT
// bytes, where the swizzle repeats, and by addition above.
INLINE num read_element(uint first, uint distance) {
  const uint in_period = distance % SWIZZLE_ALIGNMENT;
  num x;
  asm volatile("ld.shared.{{.A.Precision}} %0, [%1];" : "={{if eq .Arith.Precision.Size 8}}d{{else}}f{{end}}"(x) : "r"((first ^ in_period) + (distance - in_period)) : "memory");
  return x;
}

INLINE void read_operands(mma_operands* x, reader r, uint stage, int k) {
  const uint a = r.a + stage * STAGE_BYTES, b = r.b + stage * STAGE_BYTES;
  UNROLL for (int j = 0; j < BLOCKS_N; j++)
    UNROLL for (int e = 0; e < STEP_K / 4; e++) x->b[j][e] = read_element(b, swizzled_b(8 * j, (k / 4 + e) * ELEMENTS_PER_CHUNK));
  UNROLL for (int i = 0; i < BLOCKS_M; i++)
    UNROLL for (int e = 0; e < STEP_K / 2; e++) x->a[i][e] = read_element(a, swizzled_a(16 * i + e % 2 * 8, (k / 4 + e / 2) * ELEMENTS_PER_CHUNK));
}

INLINE void await_stage(const pipeline* ring) { await_phase(ring->full + MBARRIER_BYTES * ring->stage, ring->phase); }

// A stage is released only in the next iteration. By then every mma.sync that uses its loads has been issued, so
// the loads are complete.
INLINE void mainloop(fragment* acc, pipeline* ring, uint iterations) {
  const reader r = start_reader(ring);
  accumulator accum[COMPONENTS][BLOCKS_M][BLOCKS_N][4];
  UNROLL for (int i = 0; i < BLOCKS_M; i++) UNROLL for (int j = 0; j < BLOCKS_N; j++) UNROLL for (int e = 0; e < 4; e++) accum[0][i][j][e] = 0;
  uint previous = 0;
  {{- if .Prefetch}}
  // Operands are read one step ahead. What is read beyond the last iteration is not used.
  mma_operands now, next;
  await_stage(ring);
  read_operands(&next, r, ring->stage, 0);
  _Pragma("nounroll") for (uint i = 0; i < iterations; i++) {
    if (i > 0) release_stage(ring, previous);
    UNROLL for (int k = 0; k < TILE_K; k += STEP_K) {
      now = next;
      if (k + STEP_K == TILE_K) {
        previous = ring->stage;
        advance(ring);
        if (i + 1 < iterations) await_stage(ring);
      }
      read_operands(&next, r, ring->stage, (k + STEP_K) % TILE_K);
      multiply(accum, &now);
    }
  }
  {{- else}}
  _Pragma("nounroll") for (uint i = 0; i < iterations; i++) {
    await_stage(ring);
    if (i > 0) release_stage(ring, previous);
    UNROLL for (int k = 0; k < TILE_K; k += STEP_K) {
      mma_operands now;
      read_operands(&now, r, ring->stage, k);
      multiply(accum, &now);
    }
    previous = ring->stage;
    advance(ring);
  }
  {{- end}}
  release_stage(ring, previous);
  UNROLL for (int i = 0; i < BLOCKS_M; i++)
    UNROLL for (int j = 0; j < BLOCKS_N; j++) UNROLL for (int e = 0; e < 4; e++) set_accumulator(acc, i, j, e, (num)accum[0][i][j][e]);
}
{{template "kernel" .}}

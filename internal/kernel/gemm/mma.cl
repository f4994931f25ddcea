{{- define "split products"}}
{{- template "scalar operands" .}}

// 3xTF32: an operand is split into its nearest TF32 number and the remainder. The product of two
// remainders is left out.
typedef float accumulator;

INLINE uint tf32_part(float v, bool remainder) {
  // TF32 lacks the last 13 bits, so this rounds as cvt.rna.tf32.f32 does.
  const uint nearest = (as_uint(v) + 0x1000) & 0xffffe000;
  return remainder ? as_uint(v - as_float(nearest)) : nearest;
}

INLINE void multiply_parts(float accum[BLOCKS_N][4], const mma_operands* x, int i, bool remainder_a, bool remainder_b) {
  UNROLL for (int s = 0; s < STEP_K / 8; s++)
    UNROLL for (int j = 0; j < BLOCKS_N; j++)
      asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
          : {{range $e := 4}}{{if $e}}, {{end}}"+f"(accum[j][{{$e}}]){{end}}
          : {{range $e := 4}}"r"(tf32_part(x->a[i][4 * s + {{$e}}], remainder_a)),
            {{end}}"r"(tf32_part(x->b[j][2 * s], remainder_b)), "r"(tf32_part(x->b[j][2 * s + 1], remainder_b)));
}

// Tensor cores round sums toward 0, a bias that would grow with K. So they sum only STEP_K
// terms, and plain additions do the rest.
INLINE void multiply(accumulator accum[COMPONENTS][BLOCKS_M][BLOCKS_N][4], const mma_operands* x) {
  UNROLL for (int i = 0; i < BLOCKS_M; i++) {
    float step[BLOCKS_N][4] = {0};
    multiply_parts(step, x, i, true, false);
    multiply_parts(step, x, i, false, true);
    multiply_parts(step, x, i, false, false);
    UNROLL for (int j = 0; j < BLOCKS_N; j++) UNROLL for (int e = 0; e < 4; e++) accum[0][i][j][e] += step[j][e];
  }
}
{{- end}}

{{- define "half products"}}

typedef float accumulator;
typedef struct { uint a[4 * BLOCKS_M], b[2 * BLOCKS_N]; } mma_operands;

// An aligned operand is read by ldmatrix, for which `first` is the row that a lane addresses. It needs
// rows without a shift, so otherwise a lane loads each pair of elements from `first` and `second`.
{{- if .CopyA.Swizzled}}
// In a swizzled stage, the lane has an address for each of the four blocks along a line instead.
{{- end}}
typedef struct { bool aligned; uint first, second{{if .CopyA.Swizzled}}, swizzled[4]{{end}}; } half_reader;
typedef struct { half_reader a, b; } reader;
{{- template "half operand" .CopyA}}
{{- template "half operand" .CopyB}}

INLINE reader start_reader(operand_a a, operand_b b) {
  const reader r = {start_reader_a(a, warp_corner(thread_id()).row), start_reader_b(b, warp_corner(thread_id()).col)};
  return r;
}

INLINE void read_operands(mma_operands* x, const reader* r, const __local char* stage, int k) {
  read_a(x->a, BLOCKS_M, r->a, stage, k);
  read_b(x->b, BLOCKS_N / 2, r->b, stage + BYTES_A, k);
}

INLINE void multiply(accumulator accum[COMPONENTS][BLOCKS_M][BLOCKS_N][4], const mma_operands* x) {
  UNROLL for (int i = 0; i < BLOCKS_M; i++)
    UNROLL for (int j = 0; j < BLOCKS_N; j++)
      asm("mma.sync.aligned.m16n8k16.row.col.f32.{{.A.Precision}}.{{.B.Precision}}.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
          : {{range $e := 4}}{{if $e}}, {{end}}"+f"(accum[0][i][j][{{$e}}]){{end}}
          : {{range $e := 4}}"r"(x->a[4 * i + {{$e}}]), {{end}}"r"(x->b[2 * j]), "r"(x->b[2 * j + 1]));
}
{{- end -}}

// Gemm on NVIDIA's tensor cores by mma.sync, at any size{{if not .CopyA.AlwaysAligned}}, offset and stride{{else}}, for aligned operands{{end}}.
{{template "prelude" .}}

// ---- Mainloop: a multistage cp.async pipeline that feeds mma.sync ----
{{template "tensor_core.cl" .}}
{{- template "mma_copy.cl" .}}
// A warp multiplies STEP_K along K at a time. A complex sum has two COMPONENTS.
enum { STEP_K = {{.StepK}}, COMPONENTS = {{if .Arith.Complex}}2{{else}}1{{end}} };
{{template "staged offset" .CopyA}}
{{template "staged offset" .CopyB}}
{{- if .HalfInputs}}{{template "half products" .}}
{{- else if .SplitTF32}}{{template "split products" .}}
{{- else}}{{template "scalar operands" .}}
{{template "f64 products" .}}{{end}}

INLINE void mainloop(fragment* acc, __local char* shared, operand_a a, operand_b b, int k_left) {
  pipeline copies;
  start_pipeline(&copies, shared, a, b, k_left);
  const reader r = start_reader(a, b);
  accumulator accum[COMPONENTS][BLOCKS_M][BLOCKS_N][4];
  UNROLL for (int p = 0; p < COMPONENTS; p++)
    UNROLL for (int i = 0; i < BLOCKS_M; i++)
      UNROLL for (int j = 0; j < BLOCKS_N; j++) UNROLL for (int e = 0; e < 4; e++) accum[p][i][j][e] = 0;
  uint stage_offset = 0;
  {{- if .Prefetch}}
  // Operands are read one step ahead, across the barrier too.
  mma_operands now, next;
  await_stage();
  read_operands(&next, &r, shared, 0);
  _Pragma("nounroll") do {
    UNROLL for (int k = 0; k < TILE_K; k += STEP_K) {
      now = next;
      if (k == 0) copy_iteration(&copies);
      if (k + STEP_K == TILE_K) {
        await_stage();
        stage_offset = next_stage(stage_offset);
      }
      read_operands(&next, &r, shared + stage_offset, (k + STEP_K) % TILE_K);
      multiply(accum, &now);
    }
  } while ((k_left -= TILE_K) > 0);
  {{- else}}
  _Pragma("nounroll") do {
    await_stage();
    UNROLL for (int k = 0; k < TILE_K; k += STEP_K) {
      mma_operands now;
      read_operands(&now, &r, shared + stage_offset, k);
      if (k == 0) copy_iteration(&copies);
      multiply(accum, &now);
    }
    stage_offset = next_stage(stage_offset);
  } while ((k_left -= TILE_K) > 0);
  {{- end}}
  UNROLL for (int i = 0; i < BLOCKS_M; i++)
    UNROLL for (int j = 0; j < BLOCKS_N; j++)
      UNROLL for (int e = 0; e < 4; e++)
        set_accumulator(acc, i, j, e, (num)((real)accum[0][i][j][e]{{if .Arith.Complex}}, (real)accum[1][i][j][e]{{end}}));
  // The epilogue reuses the stages.
  barrier(CLK_LOCAL_MEM_FENCE);
}
{{template "kernel" .}}

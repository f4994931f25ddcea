{{- define "staged offset"}}
// staged_{{.Name}} is the distance in a stage to the element that is `mn` further along {{if eq .Name "a"}}M{{else}}N{{end}} and k along K.
INLINE uint staged_{{.Name}}(uint mn, uint k) { return {{if .KMajor}}mn * PITCH_{{.Upper}} + k * SIZE_{{.Upper}}{{else}}k * PITCH_{{.Upper}} + mn * SIZE_{{.Upper}}{{end}}; }
INLINE uint shifted_{{.Name}}(operand_{{.Name}} x, uint mn, uint k) { return staged_{{.Name}}(mn, k) + row_shift_{{.Name}}(x, {{if .KMajor}}mn{{else}}k{{end}}); }
{{- end}}

{{- define "scalar operand"}}

// A reader knows where a lane's first element lies in a stage. The lane's next lies 4 further along K,
// which for 16-bit elements may be a row with another shift.
enum { SHIFTS_{{.Upper}} = {{if and (not .KMajor) (eq .Precision.Size 2)}}2{{else}}1{{end}} };
typedef struct { uint first[SHIFTS_{{.Upper}}]; } reader_{{.Name}};

INLINE reader_{{.Name}} start_reader_{{.Name}}(operand_{{.Name}} x, uint first_mn) {
  reader_{{.Name}} r;
  UNROLL for (int i = 0; i < SHIFTS_{{.Upper}}; i++)
    r.first[i] = shifted_{{.Name}}(x, first_mn + thread_id() % 32 / 4, thread_id() % 4 + 4 * i) - staged_{{.Name}}(0, 4 * i);
  return r;
}

INLINE num read_{{.Name}}(const reader_{{.Name}}* r, const __local char* stage, int mn, int k) {
  const __local elem_{{.Name}}* const at = (const __local elem_{{.Name}}*)(stage + r->first[k / 4 % SHIFTS_{{.Upper}}] + staged_{{.Name}}(mn, k));
  return {{with .Type.Codec}}vload_{{.}}(0, at){{else}}*at{{end}};
}
{{- end}}

{{- define "scalar operands"}}
{{template "mma operands"}}
{{- template "scalar operand" .CopyA}}
{{- template "scalar operand" .CopyB}}

typedef struct { reader_a a; reader_b b; } reader;

INLINE reader start_reader(operand_a a, operand_b b) {
  const reader r = {start_reader_a(a, warp_corner(thread_id()).row), start_reader_b(b, warp_corner(thread_id()).col)};
  return r;
}

INLINE void read_operands(mma_operands* x, const reader* r, const __local char* stage, int k) {
  UNROLL for (int j = 0; j < BLOCKS_N; j++)
    UNROLL for (int e = 0; e < STEP_K / 4; e++) x->b[j][e] = read_b(&r->b, stage + BYTES_A, 8 * j, k + 4 * e);
  UNROLL for (int i = 0; i < BLOCKS_M; i++)
    UNROLL for (int e = 0; e < STEP_K / 2; e++) x->a[i][e] = read_a(&r->a, stage, 16 * i + e % 2 * 8, k + e / 2 * 4);
}
{{- end}}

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

{{- define "half operand"}}

// The four registers of a 16 × 16 block of {{.Name}} hold its 8 × 8 quarters, in the order that mma.sync takes them.
INLINE uint quarter_mn_{{.Name}}(uint q) { return {{if eq .Name "a"}}q % 2{{else}}q / 2{{end}} * 8; }
INLINE uint quarter_k_{{.Name}}(uint q) { return {{if eq .Name "a"}}q / 2{{else}}q % 2{{end}} * 8; }

INLINE half_reader start_reader_{{.Name}}(operand_{{.Name}} x, uint first_mn) {
  const uint lane = thread_id() % 32, mn = first_mn + quarter_mn_{{.Name}}(lane / 8), k = quarter_k_{{.Name}}(lane / 8);
  half_reader r = {x.aligned, {{if .KMajor}}staged_{{.Name}}(mn + lane % 8, k){{else}}staged_{{.Name}}(mn, k + lane % 8){{end}}};
  {{- if not .AlwaysAligned}}
  if (!x.aligned) r.first = shifted_{{.Name}}(x, first_mn + lane / 4, lane % 4 * 2);
  r.second = shifted_{{.Name}}(x, first_mn + lane / 4, lane % 4 * 2 + 1);
  {{- end}}
  return r;
}

INLINE void read_{{.Name}}(uint* blocks, int count, half_reader r, const __local char* stage, int k) {
  {{- if not .AlwaysAligned}}
  if (!r.aligned) {
    UNROLL for (int i = 0; i < count; i++)
      UNROLL for (int q = 0; q < 4; q++) {
        const __local char* const at = stage + staged_{{.Name}}(16 * i + quarter_mn_{{.Name}}(q), k + quarter_k_{{.Name}}(q));
        blocks[4 * i + q] = upsample(*(const __local ushort*)(at + r.second), *(const __local ushort*)(at + r.first));
      }
    return;
  }
  {{- end}}
  UNROLL for (int i = 0; i < count; i++)
    asm volatile("ldmatrix.sync.aligned.m8n8.x4{{if not .KMajor}}.trans{{end}}.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : {{range $q := 4}}{{if $q}}, {{end}}"=r"(blocks[4 * i + {{$q}}]){{end}}
                 : "r"(shared_address(stage) + r.first + staged_{{.Name}}(16 * i, k)) : "memory");
}
{{- end}}

{{- define "half products"}}

typedef float accumulator;
typedef struct { uint a[4 * BLOCKS_M], b[2 * BLOCKS_N]; } mma_operands;

// An aligned operand is read by ldmatrix, for which `first` is the row that a lane addresses. It needs
// rows without a shift, so otherwise a lane loads each pair of elements from `first` and `second`.
typedef struct { bool aligned; uint first, second; } half_reader;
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

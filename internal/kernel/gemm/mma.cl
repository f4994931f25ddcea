{{- define "scalar fragments"}}
// A lane's parts of the fragments at STEP depths.
typedef struct { num a[FM][STEP / 2], b[FN][STEP / 4]; } fragments;

// READ loads the element some rows and columns after the one at a lane's first place.
#define READ(first, x, row, col) \
  *(const __local num*)(room + (first ^ (col) * SIZE % 128) + ((col) * SIZE / 128 * 128 + x##_PLACE(row, 0)))

INLINE void read_fragments(fragments* f, const __local char* room, uint stage, int depth) {
  const uint line = LANE / 4, at = LANE % 4;
  const uint a = stage + {{if .A.Deep}}a_PLACE(WARP_ROW + line, at){{else}}a_PLACE(at, WARP_ROW + line){{end}};
  const uint b = stage + a_BYTES + {{if .B.Deep}}b_PLACE(WARP_COL + line, at){{else}}b_PLACE(at, WARP_COL + line){{end}};
  UNROLL for (int j = 0; j < FN; j++) UNROLL for (int e = 0; e < STEP / 4; e++) {
    const int l = 8 * j, d = depth + 4 * e;
    f->b[j][e] = READ(b, b, {{if .B.Deep}}l, d{{else}}d, l{{end}});
  }
  UNROLL for (int i = 0; i < FM; i++) UNROLL for (int e = 0; e < STEP / 2; e++) {
    const int l = 16 * i + e % 2 * 8, d = depth + e / 2 * 4;
    f->a[i][e] = READ(a, a, {{if .A.Deep}}l, d{{else}}d, l{{end}});
  }
}
{{- end}}

{{- define "f64 products"}}
{{template "scalar fragments" .}}

// Products and sums are in f64, whatever the operands are.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double accumulator;
#define MMA(c, a_part, b_part) \
  asm("mma.sync.aligned.m16n8k{{.StepK}}.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {{.Operands 4 .PartsOfA}}, {{.Operands .AfterA .PartsOfB}}, {%0,%1,%2,%3};" \
      : "+d"(c[0]), "+d"(c[1]), "+d"(c[2]), "+d"(c[3]) \
      : {{range $e := .PartsOfA}}"d"((double)a_part(f->a[i][{{$e}}])), {{end}}{{range $e := .PartsOfB}}{{if $e}}, {{end}}"d"((double)b_part(f->b[j][{{$e}}])){{end}})
{{- if .Arith.Complex}}
#define RE(v) (v).x
#define IM_A(v) {{if .A.Conj}}-{{end}}(v).y
#define IM_B(v) {{if .B.Conj}}-{{end}}(v).y
#define MINUS_IM_B(v) {{if not .B.Conj}}-{{end}}(v).y
{{- end}}

INLINE void multiply(accumulator acc[PARTS][FM][FN][4], const fragments* f) {
  {{- if .Arith.Complex}}
  EACH_FRAGMENT { MMA(acc[0][i][j], RE, RE); MMA(acc[1][i][j], RE, IM_B); }
  EACH_FRAGMENT { MMA(acc[0][i][j], IM_A, MINUS_IM_B); MMA(acc[1][i][j], IM_A, RE); }
  {{- else}}
  EACH_FRAGMENT MMA(acc[0][i][j], , );
  {{- end}}
}
{{- end}}

{{- define "split products"}}
{{template "scalar fragments" .}}

// An operand is split into its nearest TF32 number and the remainder. The product of two
// remainders is left out.
typedef float accumulator;
#define HIGH(v) ((as_uint(v) + 0x1000) & 0xffffe000)
#define LOW(v) as_uint((v) - as_float(HIGH(v)))
#define MMA(c, a_part, b_part) \
  asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};" \
      : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3]) \
      : {{range $e := 4}}"r"(a_part(f->a[i][4 * s + {{$e}}])), {{end}}"r"(b_part(f->b[j][2 * s])), "r"(b_part(f->b[j][2 * s + 1])))

// Tensor cores round sums toward 0, a bias that would grow with the depth. So they sum
// only STEP depths, and plain additions do the rest.
INLINE void multiply(accumulator acc[PARTS][FM][FN][4], const fragments* f) {
#define PRODUCTS(a_part, b_part) \
  UNROLL for (int s = 0; s < STEP / 8; s++) UNROLL for (int j = 0; j < FN; j++) MMA(parts[j], a_part, b_part)
  UNROLL for (int i = 0; i < FM; i++) {
    float parts[FN][4] = {0};
    PRODUCTS(LOW, HIGH);
    PRODUCTS(HIGH, LOW);
    PRODUCTS(HIGH, HIGH);
    UNROLL for (int j = 0; j < FN; j++) EACH_OF_4 acc[0][i][j][e] += parts[j][e];
  }
}
{{- end}}

{{- define "half products"}}
typedef float accumulator;
typedef struct { uint a[FM][4], b[FN / 2][4]; } fragments;
#define LDMATRIX(r, at, transposed) \
  asm volatile("ldmatrix.sync.aligned.m8n8.x4" transposed ".shared.b16 {%0,%1,%2,%3}, [%4];" \
               : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3]) : "r"(at) : "memory")
// READ loads 16 lines × 16 depths. Each eight lanes address one 8×8 quarter.
#define READ_true(r, x, line, line_half, depth_half) \
  LDMATRIX(r, base + x##_PLACE(first_##x + line_half * 8 + LANE % 8, depth + depth_half * 8) + x##_PLACE(line, 0), "")
#define READ_false(r, x, line, line_half, depth_half) \
  LDMATRIX(r, base + x##_PLACE(depth_half * 8 + LANE % 8, first_##x + line + line_half * 8) + x##_PLACE(depth, 0), ".trans")

INLINE void read_fragments(fragments* f, const __local char* room, uint stage, int depth) {
  const uint first_a = WARP_ROW, first_b = WARP_COL, low = LANE / 8 % 2, high = LANE / 16;
  uint base = (uint)(ulong)room + stage;
  UNROLL for (int i = 0; i < FM; i++) READ_{{.A.Deep}}(f->a[i], a, 16 * i, low, high);
  base += a_BYTES;
  UNROLL for (int j = 0; j < FN / 2; j++) READ_{{.B.Deep}}(f->b[j], b, 16 * j, high, low);
}

INLINE void multiply(accumulator acc[PARTS][FM][FN][4], const fragments* f) {
  EACH_FRAGMENT
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
        : {{range $e := 4}}{{if $e}}, {{end}}"+f"(acc[0][i][j][{{$e}}]){{end}}
        : {{range $e := 4}}"r"(f->a[i][{{$e}}]), {{end}}"r"(f->b[j / 2][j % 2 * 2]), "r"(f->b[j / 2][j % 2 * 2 + 1]));
}
{{- end -}}

// Gemm on NVIDIA's tensor cores by mma.sync. A work-group multiplies TM×TK by TK×TN
// steps from local memory, STEP depths at a time, while later steps are being copied.
// Rows of A and B are aligned to VW elements; any size will do.
{{template "tile macros" .}}
{{template "async copies" .}}
#define STEP {{.StepK}}
#define PARTS {{if .Arith.Complex}}2{{else}}1{{end}}
{{- if .Arith.Half}}{{template "half products" .}}
{{- else if .Split}}{{template "split products" .}}
{{- else}}{{template "f64 products" .}}{{end}}

INLINE void product(run* sums, __local char* room, const __global elem* a, long lda, const __global elem* b, long ldb,
                    int rows, int cols, int depth) {
  feed copies;
  start_feed(&copies, (uint)(ulong)room, a, lda, b, ldb, rows, cols, depth, STAGES - 1);
  accumulator acc[PARTS][FM][FN][4];
  UNROLL for (int p = 0; p < PARTS; p++) EACH_FRAGMENT EACH_OF_4 acc[p][i][j][e] = 0;
  uint stage = 0;
  {{- if .Prefetch}}
  // Fragments are read one turn ahead, across the barrier too.
  fragments now, next;
  WAIT_COPIES(STAGES - 2);
  barrier(CLK_LOCAL_MEM_FENCE);
  read_fragments(&next, room, 0, 0);
  _Pragma("nounroll") do {
    UNROLL for (int d = 0; d < TK; d += STEP) {
      now = next;
      if (d == 0) feed_step(&copies);
      if (d + STEP == TK) {
        WAIT_COPIES(STAGES - 2);
        barrier(CLK_LOCAL_MEM_FENCE);
        stage = NEXT_STAGE(stage);
      }
      read_fragments(&next, room, stage, (d + STEP) % TK);
      multiply(acc, &now);
    }
  } while ((depth -= TK) > 0);
  {{- else}}
  _Pragma("nounroll") do {
    WAIT_COPIES(STAGES - 2);
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (int d = 0; d < TK; d += STEP) {
      fragments now;
      read_fragments(&now, room, stage, d);
      if (d == 0) feed_step(&copies);
      multiply(acc, &now);
    }
    stage = NEXT_STAGE(stage);
  } while ((depth -= TK) > 0);
  {{- end}}
  EACH_FRAGMENT EACH_OF_4 SUM(i, j, e) = (num)((real)acc[0][i][j][e]{{if .Arith.Complex}}, (real)acc[1][i][j][e]{{end}});
}
{{template "tile kernels" .}}

// Gemm for processor cores. A work-group is one work-item and does one job: an equal
// share of all (block of columns, panel of rows) pairs. For each block of depth, a
// block of B stays in the L2 cache, an MR-row panel of A in the L1 cache, and an
// MR×NR tile of C in registers. Any size, offset and stride will do; B is read in
// place only if it has NR columns or more.
{{template "arith.cl" .Arith}}
{{template "triangle.cl" .Triangle}}
#define UNROLL _Pragma("unroll")
#define CEIL_DIV(a, b) (((a) + (b) - 1) / (b))
// Each matrix has an offset, a leading dimension and the step to the next of its batch.
#define GEMM_PARAMS int m, int n, int k, num alpha, num beta, \
    const __global elem* a, long a_offset, long lda, long a_step, \
    const __global elem* b, long b_offset, long ldb, long b_step, \
    __global elem* c, long c_offset, long ldc, long c_step
// A line is a row of op(A) or a column of op(B). A_AT and B_AT place its element at a depth.
#define A_AT(line, depth) {{if .A.KMajor}}((line) * lda + (depth)){{else}}((depth) * lda + (line)){{end}}
#define B_AT(line, depth) {{if .B.KMajor}}((line) * ldb + (depth)){{else}}((depth) * ldb + (line)){{end}}
#define MR {{.A.Width}}
#define NR {{.B.Width}}
#define LOCAL_PANELS {{.LocalPanels}}
#define PARAMS GEMM_PARAMS, __global num* packed_a, long packed_a_offset, __global num* packed_b, long packed_b_offset, \
    int batch, int block_k, int block_panels
#if defined(__x86_64__) || defined(__aarch64__)
#define PREFETCH(p, level) __builtin_prefetch(p, 0, 4 - level)
#else
#define PREFETCH(p, level)
#endif
#define CACHE_LINE (64 / sizeof(num))
typedef {{.Arith.Real}}4 real4_t;
{{template "pack.cl" .A}}
{{template "pack.cl" .B}}
{{if or .A.Global .B.Global}}
// share is where this job's part of a range starts (0) or ends (1).
INLINE long share(long total, int end) { return total * (long)(get_group_id(0) + end) / (long)get_num_groups(0); }

// A packed operand is laid out as [matrix][block of depth][panel][depth][line].
#define PACK(x, X, lines, width) { \
  const long panels = CEIL_DIV(lines, width), blocks = CEIL_DIV(k, block_k), end = share(batch * blocks * panels, 1); \
  for (long unit = share(batch * blocks * panels, 0), count; unit < end; unit += count) { \
    const long matrix = unit / panels / blocks, top = unit / panels % blocks * block_k, first = unit % panels * width; \
    const int depth = min((long)block_k, k - top); \
    count = min(end - unit, panels - unit % panels); \
    pack_##x(packed_##x + (packed_##x##_offset + (matrix * k + top) * panels * width + first * depth), \
             x + (x##_offset + matrix * x##_step + X##_AT(first, top)), ld##x, min(count * width, lines - first), depth); \
  } \
}

__kernel GROUP_SIZE(1) void pack(PARAMS) {
  {{if .A.Global}}PACK(a, A, m, MR){{end}}
  {{if .B.Global}}PACK(b, B, n, NR){{end}}
}
{{end}}
{{- $vectors := .Vectors}}{{$complex := .Arith.Complex}}
// STEP adds the outer product at one depth. A complex product is kept as two sums,
// for the real and the imaginary part of A, so that the loop holds no shuffle.
#define STEP(d) { \
  {{- range $j := $vectors}}
  const vec b{{$j}} = {{if eq $.Arith.Lanes 1}}*({{else}}vload{{$.Arith.Suffix}}(0, {{end}}(const {{$.B.Space}} real*)(b + (d) * b_next + {{$j}} * VW)); \
  {{- end}}
  {{- range $i := .A.Width}}
  { const num v = a[line{{$i}} + (d) * a_next];
    {{- range $j := $vectors}}
      {{- if $complex}} c{{$i}}_{{$j}} += v.x * b{{$j}}; i{{$i}}_{{$j}} += v.y * b{{$j}};
      {{- else}} c{{$i}}_{{$j}} += v * b{{$j}};{{end}}
    {{- end}} } \
  {{- end}}
}

// tile updates the first rows×cols elements of the tile of C at (row, col), less its
// first skip columns. Meanwhile it asks for ahead[0], ahead[ahead_step] and so on.
INLINE void tile(const {{.A.Space}} num* a, long lda, const {{.B.Space}} num* b, long ldb, int depth, num alpha, num beta,
                 __global elem* c, long ldc, int row, int col, int rows, int cols, int skip, const __global num* ahead, int ahead_step) {
  const long a_next = {{if not .A.InPlace}}MR{{else if .A.KMajor}}1{{else}}lda{{end}}, b_next = {{if .B.InPlace}}ldb{{else}}NR{{end}};
  {{- range $i := .A.Width}}
  const long line{{$i}} = {{if $.A.InPlace}}A_AT(min({{$i}}, rows - 1), 0){{else}}{{$i}}{{end}};
  vec {{range $j := $vectors}}{{if $j}}, {{end}}c{{$i}}_{{$j}} = 0{{if $complex}}, i{{$i}}_{{$j}} = 0{{end}}{{end}};
  {{- end}}
  {{- if .Prefetch}}
  UNROLL for (int i = 0; i < MR; i++) {
    UNROLL for (int j = 0; j < NR; j += CACHE_LINE) PREFETCH(c + i * ldc + j, 1);
    PREFETCH(c + i * ldc + NR - 1, 1);
  }
  {{- end}}
  _Pragma("nounroll") for (int left = depth / {{.Unroll}}; left > 0; left--, a += {{.Unroll}} * a_next, b += {{.Unroll}} * b_next) {
    {{- if eq .Prefetch 2}}
    PREFETCH(ahead, 2);
    ahead += ahead_step;
    {{- end}}
    {{range $d := .Unroll}}STEP({{$d}}) {{end}}
  }
  _Pragma("nounroll") for (int left = depth % {{.Unroll}}; left > 0; left--, a += a_next, b += b_next) STEP(0)
  {{- if $complex}}
  {{- range $i := .A.Width}}{{range $j := $vectors}}
  c{{$i}}_{{$j}} = {{if $.ConjB}}VCONJ{{end}}(c{{$i}}_{{$j}} {{if eq $.ConjA $.ConjB}}+{{else}}-{{end}} VTIMES_I(i{{$i}}_{{$j}}));
  {{- end}}{{end}}
  {{- end}}

#define EACH_VECTOR(f) {{range $i := .A.Width}}{{range $j := $vectors}}f(c{{$i}}_{{$j}}, {{$i}}, {{$j}}); {{end}}{{end}}
#define SET(v, i, j) VSTORE(vmul(SPLAT(alpha), v), c + i * ldc + j * VW)
#define ADD(v, i, j) VSTORE(vmadd(SPLAT(alpha), v, VLOAD(c + i * ldc + j * VW)), c + i * ldc + j * VW)
#define MIX(v, i, j) VSTORE(vmadd(SPLAT(beta), VLOAD(c + i * ldc + j * VW), vmul(SPLAT(alpha), v)), c + i * ldc + j * VW)
#define SPILL(v, i, j) sums.vectors[i][j] = v
  if (rows < MR || cols < NR || skip > 0 || !ALL_TOUCHED(row, col, MR, NR)) {
    union { vec vectors[MR][NR / VW]; num nums[MR][NR]; } sums;
    EACH_VECTOR(SPILL)
    _Pragma("nounroll") for (int i = 0; i < rows; i++)
      _Pragma("nounroll") for (int j = skip; j < cols; j++)
        if (TOUCHED(row + i, col + j)) update(c + i * ldc + j, alpha, sums.nums[i][j], beta);
  } else if (IS_ZERO(beta)) {
    EACH_VECTOR(SET)
  } else if (IS_ONE(beta)) {
    EACH_VECTOR(ADD)
  } else {
    EACH_VECTOR(MIX)
  }
}

__kernel GROUP_SIZE(1) void gemm(PARAMS) {
  {{- if or .A.Local .B.Local}}
  __local num local_blocks[{{.LocalSize}}] __attribute__((aligned(128)));
  {{- end}}
  const long row_panels = CEIL_DIV(m, MR), col_panels = CEIL_DIV(n, NR);
  // Jobs get equal shares of all tiles, rounded to whole rows of a block.
  const long tiles = batch * row_panels * col_panels, jobs = get_num_groups(0), job = get_group_id(0);
  const long begin = tiles * job / jobs, end = tiles * (job + 1) / jobs;
  for (long at = begin, next; at < end; at = next) {
    const long matrix = at / (row_panels * col_panels), left = at % (row_panels * col_panels) / (row_panels * block_panels) * block_panels;
    const long panels = min((long)block_panels, col_panels - left), origin = (matrix * col_panels + left) * row_panels;
    next = min(end, origin + row_panels * panels);
    const long first_row = (at - origin) / panels * MR, end_row = min((long)m, (next - origin) / panels * MR);
    const long first_col = left * NR, end_col = min((long)n, first_col + panels * NR);
    if (first_row >= end_row || !ANY_TOUCHED(first_row, first_col, end_row - first_row, end_col - first_col)) continue;
    const __global elem* matrix_a = a + (a_offset + matrix * a_step);
    const __global elem* matrix_b = b + (b_offset + matrix * b_step);

    for (long top = 0; top < k; top += block_k) {
      const int depth = min((long)block_k, k - top);
      {{- if .B.Local}}
      pack_b(local_blocks, matrix_b + B_AT(first_col, top), ldb, end_col - first_col, depth);
      {{- end}}
      for (long row = first_row; row < end_row; row += MR) {
        {{- if .A.InPlace}}
        const __global num* panel_a = matrix_a + A_AT(row, top);
        {{- else if .A.Global}}
        const __global num* panel_a = packed_a + (packed_a_offset + (matrix * k + top) * row_panels * MR + row * depth);
        {{- else}}
        const long held = (row - first_row) % (LOCAL_PANELS * MR);
        __local num* panel_a = local_blocks + (block_panels * NR + held) * depth;
        if (held == 0) pack_a(panel_a, matrix_a + A_AT(row, top), lda, min((long)LOCAL_PANELS * MR, end_row - row), depth);
        {{- end}}
        for (long col = first_col, j = 0; col < end_col; col += NR, j++) {
          if (!ANY_TOUCHED(row, col, MR, NR)) continue;
          // The last tile of a B in place overlaps the one before, so as to read nothing past the edge.
          const int skip = {{if .B.InPlace}}max(0L, col + NR - n){{else}}0{{end}};
          {{- if .B.InPlace}}
          const __global num* panel_b = matrix_b + B_AT(col - skip, top);
          {{- else if .B.Global}}
          const __global num* panel_b = packed_b + (packed_b_offset + (matrix * k + top) * col_panels * NR + col * depth);
          {{- else}}
          const __local num* panel_b = local_blocks + j * NR * depth;
          {{- end}}
          // Each of the first MR tiles of a row asks for one MR-th of A's next panel.
          {{- if .A.Global}}
          const __global num* ahead = panel_a + (MR + min(j, MR - 1L)) * depth;
          {{- else if .A.KMajor}}
          const __global num* ahead = matrix_a + A_AT(row + MR + min(j, MR - 1L), top);
          {{- else}}
          const __global num* ahead = matrix_a + A_AT(row, top);
          {{- end}}
          tile(panel_a, lda, panel_b, ldb, depth, alpha, top == 0 ? beta : (num)(1{{if $complex}}, 0{{end}}),
               c + (c_offset + matrix * c_step + row * ldc + col - skip), ldc, row, col - skip,
               min((long)MR, m - row), min((long)NR, n - col + skip), skip, ahead, {{if or .A.Global .A.KMajor}}{{.Unroll}}{{else}}0{{end}});
        }
      }
    }
  }
}

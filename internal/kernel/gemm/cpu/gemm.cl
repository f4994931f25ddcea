// Gemm for processor cores. A work-group is one work-item. Any size, offset and stride will
// do, but B is read in place only if it has NR columns or more.
{{template "vector.cl" .Arith}}
{{template "loads.cl" .A.Loads}}
{{template "loads.cl" .B.Loads}}
{{template "triangle.cl" .Triangle}}
{{template "activation.cl" .Epilogue}}
#define MR {{.A.Width}}
#define NR {{.B.Width}}
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("nounroll")
#define CEIL_DIV(a, b) (((a) + (b) - 1) / (b))
#define CACHE_LINE (64 / (int)sizeof(num))
#if defined(__x86_64__) || defined(__aarch64__)
#define PREFETCH(p, cache_level) __builtin_prefetch(p, 0, 4 - cache_level)
#else
#define PREFETCH(p, cache_level)
#endif

// share_bound is where the work-group's equal share of a range starts (0) or ends (1).
INLINE long share_bound(long total, int end) { return total * (long)(get_group_id(0) + end) / (long)get_num_groups(0); }
{{template "pack.cl" .A}}
{{template "pack.cl" .B}}
{{template "epilogue.cl" .}}
{{template "microkernel.cl" .}}

{{- define "cpu-gemm-params" -}}
int m, int n, int k, num alpha, num beta,
    const __global elem_a* a, long a_offset, long lda, long a_batch_stride,
    const __global elem_b* b, long b_offset, long ldb, long b_batch_stride,
    __global elem* c, long c_offset, long ldc, long c_batch_stride,
    __global num* packed_a, long packed_a_offset, __global num* packed_b, long packed_b_offset,
    int batch, int unit_cols, int block_k, int block_panels{{if .Epilogue.Bias}}, CONST_VECTOR(bias){{end}}
{{- end}}
{{- if or .A.Global .B.Global}}

__kernel GROUP_SIZE(1) void pack({{template "cpu-gemm-params" .}}) {
{{- if .A.Global}}
  pack_whole_a(packed_a + packed_a_offset, a + a_offset, lda, a_batch_stride, batch, m, k, block_k);
{{- end}}
{{- if .B.Global}}
  pack_whole_b(packed_b + packed_b_offset, b + b_offset, ldb, b_batch_stride, batch, n, k, block_k);
{{- end}}
}
{{- end}}

__kernel GROUP_SIZE(1) void gemm({{template "cpu-gemm-params" .}}) {
{{- if or .A.Local .B.Local}}
  // A block of B, and after it a few panels of A.
  __local num local_panels[{{.LocalSize}}] __attribute__((aligned(128)));
{{- end}}
  // The work is counted in units of MR rows and unit_cols columns. They are numbered by matrix, then block of
  // columns, then row. Each work-group takes an equal share of the numbers, rounded to whole rows of a block.
  const long row_panels = CEIL_DIV(m, MR), col_panels = CEIL_DIV(n, NR);
  const long row_units = CEIL_DIV(n, unit_cols), block_units = block_panels * (NR / unit_cols), units = row_panels * row_units;
  for (long at = share_bound(batch * units, 0), end = share_bound(batch * units, 1), next; at < end; at = next) {
    const long matrix = at / units, first_unit = at % units / (row_panels * block_units) * block_units;
    const long width = min(block_units, row_units - first_unit), block_start = (matrix * row_units + first_unit) * row_panels;
    next = min(end, block_start + row_panels * width);
    const long first_row = (at - block_start + width / 2) / width * MR, end_row = min((long)m, (next - block_start + width / 2) / width * MR);
    const long first_col = first_unit * unit_cols, end_col = min((long)n, first_col + width * unit_cols), panels = CEIL_DIV(end_col - first_col, NR);
    if (first_row >= end_row || !ANY_TOUCHED(first_row, first_col, end_row - first_row, end_col - first_col)) continue;
    const __global elem_a* matrix_a = a + (a_offset + matrix * a_batch_stride);
    const __global elem_b* matrix_b = b + (b_offset + matrix * b_batch_stride);

    for (long k0 = 0; k0 < k; k0 += block_k) {
      const int kc = min((long)block_k, k - k0);
      const output out = {
        c + (c_offset + matrix * c_batch_stride), ldc, alpha, k0 == 0 ? beta : (num)(1{{if .Arith.Complex}}, 0{{end}}), m, n
        {{- if .Epilogue.Fused}}, k0 + kc == k{{end}}{{if .Epilogue.Bias}}, bias + bias_offset, bias_inc{{end}}
      };
{{- if .B.Local}}
      pack_b(local_panels, matrix_b + index_b(first_col, k0, ldb), ldb, end_col - first_col, kc);
{{- end}}
      for (long row = first_row; row < end_row; row += MR) {
{{- if .A.InPlace}}
        const __global elem_a* panel_a = matrix_a + index_a(row, k0, lda);
{{- else if .A.Global}}
        const __global num* panel_a = packed_a + (packed_a_offset + (matrix * k + k0) * row_panels * MR + row * kc);
{{- else}}
        const long local_row = (row - first_row) % {{.LocalRows}};
        __local num* panel_a = local_panels + (block_panels * NR + local_row) * kc;
        if (local_row == 0) pack_a(panel_a, matrix_a + index_a(row, k0, lda), lda, min({{.LocalRows}}L, end_row - row), kc);
{{- end}}
        for (long col = first_col, j = 0; col < end_col; col += NR, j++) {
          if (!ANY_TOUCHED(row, col, MR, NR)) continue;
{{- if .B.InPlace}}
          // The last panel overlaps the one before, so as to read nothing past the edge.
          // A narrow tile steps back only far enough to fill its last vector.
          const int overlap = col + NR <= n ? 0 : (col + NR - n){{if .HasNarrowTiles}} % VW{{end}};
          const __global elem_b* panel_b = matrix_b + index_b(col - overlap, k0, ldb);
{{- else if .B.Global}}
          const __global num* panel_b = packed_b + (packed_b_offset + (matrix * k + k0) * col_panels * NR + col * kc);
{{- else}}
          const __local num* panel_b = local_panels + j * NR * kc;
{{- end}}
{{- if .A.Global}}
          // The tiles of a row prefetch equal parts of A's next panel.
          const int next_step = CEIL_DIV(MR * {{.Unroll}}, (int)panels);
          const __global num* next_a = panel_a + MR * kc + j * next_step * (kc / {{.Unroll}});
{{- else if .A.KMajor}}
          // Each of the first MR tiles of a row prefetches one row of A's next panel.
          const int next_step = {{.Unroll}};
          const __global elem_a* next_a = matrix_a + index_a(row + MR + min(j, MR - 1L), k0, lda);
{{- else}}
          const int next_step = 0;
          const __global elem_a* next_a = matrix_a;
{{- end}}
          microkernel(panel_a, lda, panel_b, ldb, kc, out, row, col, {{if .B.InPlace}}overlap{{else}}0{{end}}, next_a, next_step);
        }
      }
    }
  }
}

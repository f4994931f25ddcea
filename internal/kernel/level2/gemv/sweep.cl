// y = alpha·Aᵀ·x + beta·y, by fused axpys. One work-item keeps a block of sums in the L1
// cache, and adds ROWS rows of A to it at a time.
{{template "gemv.cl" .}}
#define ROWS {{.Rows}}
#define MAX_BLOCK {{.MaxBlock}}
#define PREFETCH_DISTANCE ({{template "prefetch-bytes"}} / (int)sizeof(elem_a))

__kernel GROUP_SIZE(1) void gemv({{template "gemv-params" .}}) {
  {{template "gemv-slice" list . "n" "m"}}
  union { vec vectors[MAX_BLOCK / VW]; num nums[MAX_BLOCK]; } sums;
  const int cols = min(block, n - first_output), vectors = cols / VW;
  a += first_output;
  for (int k = 0; k * VW < cols; k++) sums.vectors[k] = 0;
  int i = from;
  for (; i <= to - ROWS; i += ROWS) {
{{- range $r := .Rows}}
    __global const elem_a* a{{$r}} = a + (i + {{$r}}) * lda;
    const num x{{$r}} = conj_if(load_num_x(x + (i + {{$r}}) * x_inc), conj);
{{- end}}
    for (long k = 0; k < vectors; k++) {
{{- if .Prefetch}}
      // Past the block's last column, the prefetches go on at the first column of the next ROWS rows.
      const long ahead = k * VW + (k * VW + PREFETCH_DISTANCE < cols ? 0 : ROWS * lda - cols);
{{- end}}
      vec sum = sums.vectors[k];
{{- range $r := .Rows}}
      sum = vmadd(load_vec_a(a{{$r}} + k * VW), SPLAT(x{{$r}}), sum);
{{- if $.Prefetch}}
      PREFETCH_AHEAD(a{{$r}} + ahead);
{{- end}}
{{- end}}
      sums.vectors[k] = sum;
    }
#pragma unroll 1
    for (int j = vectors * VW; j < cols; j++) {
      num sum = sums.nums[j];
{{- range $r := .Rows}}
      sum = madd(load_num_a(a{{$r}} + j), x{{$r}}, sum);
{{- end}}
      sums.nums[j] = sum;
    }
  }
  for (; i < to; i++) {
    __global const elem_a* row = a + i * lda;
    const num xi = conj_if(load_num_x(x + i * x_inc), conj);
    for (int k = 0; k < vectors; k++) sums.vectors[k] = vmadd(load_vec_a(row + k * VW), SPLAT(xi), sums.vectors[k]);
#pragma unroll 1
    for (int j = vectors * VW; j < cols; j++) sums.nums[j] = madd(load_num_a(row + j), xi, sums.nums[j]);
  }
  for (int j = 0; j < cols; j++) finish(out, slice_sums, sliced, first_output + j, conj_if(sums.nums[j], conj));
}

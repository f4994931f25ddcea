// y = alpha·Aᵀ·x + beta·y. One work-item keeps a block of sums in the nearest cache
// and streams ROWS rows past it at a time.
{{template "gemv.cl" .Arith}}
#define ROWS {{.Rows}}

__kernel GROUP_SIZE(1) void gemv(GEMV) {
  union { vec v[{{.Most}} / VW]; num e[{{.Most}}]; } sums;
  const int col = BLOCK_START, width = min(block, n - col), whole = width / VW;
  const int from = SLICE * span, to = from + min(span, m - from);
  for (int k = 0; k * VW < width; k++) sums.v[k] = 0;
  int i = from;
  for (; i <= to - ROWS; i += ROWS) {
{{- range $r := .Rows}}
    __global const elem* a{{$r}} = ITEM(a, i + {{$r}}) + col;
    const num x{{$r}} = conj_if(*ITEM(x, i + {{$r}}), conj);
{{- end}}
    for (long k = 0; k < whole; k++) {
      vec sum = sums.v[k];
{{- range $r := .Rows}}
      sum = vmadd(VLOAD(a{{$r}} + k * VW), SPLAT(x{{$r}}), sum);
{{- end}}
      sums.v[k] = sum;
    }
#pragma unroll 1
    for (int j = whole * VW; j < width; j++) {
      num sum = sums.e[j];
{{- range $r := .Rows}}
      sum = madd(a{{$r}}[j], x{{$r}}, sum);
{{- end}}
      sums.e[j] = sum;
    }
  }
  for (; i < to; i++) {
    __global const elem* row = ITEM(a, i) + col;
    const num xi = conj_if(*ITEM(x, i), conj);
    for (int k = 0; k < whole; k++) sums.v[k] = vmadd(VLOAD(row + k * VW), SPLAT(xi), sums.v[k]);
#pragma unroll 1
    for (int j = whole * VW; j < width; j++) sums.e[j] = madd(row[j], xi, sums.e[j]);
  }
  for (int j = 0; j < width; j++) { FINISH(sums.e[j], col + j, n); }
}

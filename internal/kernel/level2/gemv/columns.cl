// y = alpha·Aᵀ·x + beta·y. THREADS_PER_ROW work-items lie along a row with a vector each,
// so a work-group reads GROUP_ROWS rows at a time. Their sums meet in local memory.
{{template "gemv.cl" .}}
#define WORK_GROUP {{.WorkGroup}}
#define THREADS_PER_ROW {{.ThreadsPerRow}}
#define GROUP_ROWS (WORK_GROUP / THREADS_PER_ROW)
#define UNROLL {{.Unroll}}

__kernel GROUP_SIZE(WORK_GROUP) void gemv({{template "gemv-params" .}}) {
  __local vec shared[WORK_GROUP];
  {{template "gemv-slice" list . "n" "m"}}
  const int id = get_local_id(0), col = first_output + id % THREADS_PER_ROW * VW;
  int i = from + id / THREADS_PER_ROW;
  a += i * lda + col, x += i * x_inc;
  const long a_step = GROUP_ROWS * lda, x_step = GROUP_ROWS * x_inc;
  vec sum = 0;
  if (col + VW <= n) {
    for (; i < to - (UNROLL - 1) * GROUP_ROWS; i += UNROLL * GROUP_ROWS) {
{{- range $u := .Unroll}}
      const vec a{{$u}} = load_vec_a(a);
      const num x{{$u}} = conj_if(load_num_x(x), conj);
      a += a_step, x += x_step;
{{- end}}
{{- range $u := .Unroll}}
      sum = vmadd(a{{$u}}, SPLAT(x{{$u}}), sum);
{{- end}}
    }
    for (; i < to; i += GROUP_ROWS, a += a_step, x += x_step) sum = vmadd(load_vec_a(a), SPLAT(conj_if(load_num_x(x), conj)), sum);
  } else if (col < n) {
    // The last vector of a row repeats its last element, and those sums are dropped.
    const int last = n - 1 - col;
#pragma unroll 4
    for (; i < to; i += GROUP_ROWS, a += a_step, x += x_step) {
      const vec row_end = (vec)({{range $k := .Arith.Width}}{{if $k}}, {{end}}load_num_a(a + min({{$k}}, last)){{end}});
      sum = vmadd(row_end, SPLAT(conj_if(load_num_x(x), conj)), sum);
    }
  }
  shared[id] = sum;
  for (int active = WORK_GROUP / 2; active >= THREADS_PER_ROW; active /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < active) shared[id] = sum += shared[id + active];
  }
{{- range $k := .Arith.Width}}
  if (id < THREADS_PER_ROW && col + {{$k}} < n) finish(out, slice_sums, sliced, col + {{$k}}, conj_if(sum{{$.Arith.Lane $k}}, conj));
{{- end}}
}

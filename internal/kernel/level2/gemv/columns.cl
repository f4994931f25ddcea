// y = alpha·Aᵀ·x + beta·y. threads_per_row work-items lie along a row with a vector each,
// so a work-group reads group_rows rows at a time. Their sums meet in local memory.
{{template "gemv.cl" .}}
#define WORK_GROUP {{.WorkGroup}}
#define UNROLL {{.Unroll}}

{{template "log2"}}

__kernel GROUP_SIZE(WORK_GROUP) void gemv({{template "gemv-params" .}}) {
  __local vec shared[WORK_GROUP];
  {{template "gemv-slice" list . "n" "m"}}
  // A block has threads_per_row * VW columns. Both are powers of two, so masks and shifts divide.
  const int threads_per_row = {{with .ThreadsPerRow}}{{.}}{{else}}block / VW{{end}}, group_rows = WORK_GROUP >> log2_of(threads_per_row);
  const int id = get_local_id(0), col = first_output + (id & (threads_per_row - 1)) * VW;
  int i = from + (id >> log2_of(threads_per_row));
  a += i * lda + col, x += i * x_inc;
  const long a_step = group_rows * lda, x_step = group_rows * x_inc;
  vec sum = 0;
  if (col + VW <= n) {
    for (; i < to - (UNROLL - 1) * group_rows; i += UNROLL * group_rows) {
{{- range $u := .Unroll}}
      const vec a{{$u}} = load_vec_a(a);
      const num x{{$u}} = conj_if(load_num_x(x), conj);
      a += a_step, x += x_step;
{{- end}}
{{- range $u := .Unroll}}
      sum = vmadd(a{{$u}}, SPLAT(x{{$u}}), sum);
{{- end}}
    }
    for (; i < to; i += group_rows, a += a_step, x += x_step) sum = vmadd(load_vec_a(a), SPLAT(conj_if(load_num_x(x), conj)), sum);
  } else if (col < n) {
    // The last vector of a row repeats its last element, and those sums are dropped.
    const int last = n - 1 - col;
#pragma unroll 4
    for (; i < to; i += group_rows, a += a_step, x += x_step) {
      const vec row_end = (vec)({{range $k := .Arith.Width}}{{if $k}}, {{end}}load_num_a(a + min({{$k}}, last)){{end}});
      sum = vmadd(row_end, SPLAT(conj_if(load_num_x(x), conj)), sum);
    }
  }
  shared[id] = sum;
  for (int active = WORK_GROUP / 2; active >= threads_per_row; active /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < active) shared[id] = sum += shared[id + active];
  }
{{- range $k := .Arith.Width}}
  if (id < threads_per_row && col + {{$k}} < n) finish(out, slice_sums, sliced, col + {{$k}}, conj_if(sum{{$.Arith.Lane $k}}, conj));
{{- end}}
}

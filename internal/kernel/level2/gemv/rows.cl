// y = alpha·A·x + beta·y. threads_per_row work-items run along ROWS rows at once, so that
// one load of x serves them all, and then add their sums in local memory.
{{template "gemv.cl" .}}
#define WORK_GROUP {{.WorkGroup}}
#define ROWS {{.Rows}}
#define UNROLL {{.Unroll}}

{{template "log2"}}

INLINE vec x_vector(__global const elem_x* x, long x_inc, long j, int conj) {
  return vconj_if({{if .Gather}}gather_x(x + j * x_inc, x_inc){{else}}load_vec_x(x + j){{end}}, conj);
}

__kernel GROUP_SIZE(WORK_GROUP) void gemv({{template "gemv-params" .}}) {
  {{template "gemv-slice" list . "m" "n"}}
  // A block has WORK_GROUP / threads_per_row * ROWS rows. All are powers of two, so masks and shifts divide.
  const int threads_per_row = {{with .ThreadsPerRow}}{{.}}{{else}}WORK_GROUP * ROWS >> log2_of(block){{end}}, step = threads_per_row * VW;
  const int id = get_local_id(0), lane = id & (threads_per_row - 1);
{{- if eq .WorkGroup 1}}
  for (int row = first_output, end = min(row + block, m); row < end; row += ROWS) {
{{- else}}
  __local num shared[ROWS][WORK_GROUP];
  {
    const int row = first_output + (id >> log2_of(threads_per_row)) * ROWS;
{{- end}}
    // Rows past the last repeat it, and their sums are dropped.
{{- range $r := .Rows}}
    __global const elem_a* a{{$r}} = a + min(row + {{$r}}, m - 1) * lda;
    vec v{{$r}} = 0;
{{- end}}
    int j = from + lane * VW;
    for (; j <= to - (UNROLL - 1) * step - VW; j += UNROLL * step) {
{{- range $u := .Unroll}}
      const vec x{{$u}} = x_vector(x, x_inc, (long)j + {{$u}} * step, conj){{range $r := $.Rows}}, a{{$r}}_{{$u}} = load_vec_a(a{{$r}} + j + {{$u}} * step){{end}};
{{- end}}
{{- range $u := .Unroll}}{{range $r := $.Rows}}
      v{{$r}} = vmadd(a{{$r}}_{{$u}}, x{{$u}}, v{{$r}});
{{- if $.Prefetch}}
      PREFETCH_AHEAD(a{{$r}} + j + {{$u}} * step);
{{- end}}
{{- end}}{{end}}
    }
    for (; j <= to - VW; j += step) {
      const vec xj = x_vector(x, x_inc, j, conj);
{{- range $r := .Rows}}
      v{{$r}} = vmadd(load_vec_a(a{{$r}} + j), xj, v{{$r}});
{{- end}}
    }
    num sums[ROWS] = { {{- range $r := .Rows}}{{if $r}}, {{end}}VSUM(v{{$r}}){{end -}} };
#pragma unroll 1
    for (; j < to; j++) {
      const num xj = conj_if(load_num_x(x + j * x_inc), conj);
{{- range $r := .Rows}}
      sums[{{$r}}] = madd(load_num_a(a{{$r}} + j), xj, sums[{{$r}}]);
{{- end}}
    }
{{- if ne .ThreadsPerRow 1}}
{{- range $r := .Rows}}
    shared[{{$r}}][id] = sums[{{$r}}];
{{- end}}
    for (int active = threads_per_row / 2; active > 0; active /= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      if (lane < active) {
{{- range $r := .Rows}}
        shared[{{$r}}][id] = sums[{{$r}}] += shared[{{$r}}][id + active];
{{- end}}
      }
    }
{{- end}}
{{- range $r := .Rows}}
    if (lane == 0 && row + {{$r}} < m) finish(out, slice_sums, sliced, row + {{$r}}, conj_if(sums[{{$r}}], conj));
{{- end}}
  }
}

// y = alpha·A·x + beta·y. A team of THREADS_PER_ROW work-items runs along ROWS rows at once,
// so that one load of x serves them all, and then adds its sums in local memory.
{{template "gemv.cl" .Arith}}
#define WORK_GROUP {{.WorkGroup}}
#define THREADS_PER_ROW {{.ThreadsPerRow}}
#define ROWS {{.Rows}}
#define UNROLL {{.Unroll}}
#define HOP (THREADS_PER_ROW * VW)
#define X(j) vconj_if({{if .Gather}}GATHER(ITEM(x, j), x_inc){{else}}VLOAD(x + x_offset + (j)){{end}}, conj)

__kernel GROUP_SIZE(WORK_GROUP) void gemv(GEMV) {
  const int id = get_local_id(0), lane = id % THREADS_PER_ROW;
  const int from = SLICE * span, to = from + min(span, n - from);
{{- if eq .WorkGroup 1}}
  for (int row = BLOCK_START, end = min(row + block, m); row < end; row += ROWS) {
{{- else}}
  __local num shared[ROWS][WORK_GROUP];
  {
    const int row = BLOCK_START + id / THREADS_PER_ROW * ROWS;
{{- end}}
    // Rows past the last repeat it, and their sums are dropped.
{{- range $r := .Rows}}
    __global const elem* a{{$r}} = ITEM(a, min(row + {{$r}}, m - 1));
    vec v{{$r}} = 0;
{{- end}}
    int j = from + lane * VW;
    for (; j <= to - (UNROLL - 1) * HOP - VW; j += UNROLL * HOP) {
{{- range $u := .Unroll}}
      const vec x{{$u}} = X((long)j + {{$u}} * HOP){{range $r := $.Rows}}, a{{$r}}_{{$u}} = VLOAD(a{{$r}} + j + {{$u}} * HOP){{end}};
{{- end}}
{{- range $u := .Unroll}}{{range $r := $.Rows}}
      v{{$r}} = vmadd(a{{$r}}_{{$u}}, x{{$u}}, v{{$r}});
{{- end}}{{end}}
    }
    for (; j <= to - VW; j += HOP) {
      const vec xj = X(j);
{{- range $r := .Rows}}
      v{{$r}} = vmadd(VLOAD(a{{$r}} + j), xj, v{{$r}});
{{- end}}
    }
    num sums[ROWS] = { {{- range $r := .Rows}}{{if $r}}, {{end}}VSUM(v{{$r}}){{end -}} };
#pragma unroll 1
    for (; j < to; j++) {
      const num xj = conj_if(*ITEM(x, j), conj);
{{- range $r := .Rows}}
      sums[{{$r}}] = madd(a{{$r}}[j], xj, sums[{{$r}}]);
{{- end}}
    }
{{- if gt .ThreadsPerRow 1}}
{{- range $r := .Rows}}
    shared[{{$r}}][id] = sums[{{$r}}];
{{- end}}
    for (int active = THREADS_PER_ROW / 2; active > 0; active /= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      if (lane < active) {
{{- range $r := .Rows}}
        shared[{{$r}}][id] = sums[{{$r}}] += shared[{{$r}}][id + active];
{{- end}}
      }
    }
{{- end}}
{{- range $r := .Rows}}
    if (lane == 0 && row + {{$r}} < m) { FINISH(sums[{{$r}}], row + {{$r}}, m); }
{{- end}}
  }
}

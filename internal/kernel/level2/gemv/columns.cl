// y = alpha·Aᵀ·x + beta·y. THREADS_PER_ROW work-items lie along a row, a vector each, and DOWN
// such lines take turns at the rows. Their sums meet in local memory.
{{template "gemv.cl" .Arith}}
#define WORK_GROUP {{.WorkGroup}}
#define THREADS_PER_ROW {{.ThreadsPerRow}}
#define DOWN (WORK_GROUP / THREADS_PER_ROW)
#define UNROLL {{.Unroll}}

__kernel GROUP_SIZE(WORK_GROUP) void gemv(GEMV) {
  __local vec shared[WORK_GROUP];
  const int id = get_local_id(0), col = BLOCK_START + id % THREADS_PER_ROW * VW;
  const int from = SLICE * span, to = from + min(span, m - from);
  int i = from + id / THREADS_PER_ROW;
  __global const elem* p = ITEM(a, i) + col;
  __global const elem* q = ITEM(x, i);
  const long p_hop = DOWN * a_inc, q_hop = DOWN * x_inc;
  vec sum = 0;
  if (col + VW <= n) {
    for (; i < to - (UNROLL - 1) * DOWN; i += UNROLL * DOWN) {
{{- range $u := .Unroll}}
      const vec a{{$u}} = VLOAD(p);
      const num x{{$u}} = conj_if(*q, conj);
      p += p_hop, q += q_hop;
{{- end}}
{{- range $u := .Unroll}}
      sum = vmadd(a{{$u}}, SPLAT(x{{$u}}), sum);
{{- end}}
    }
    for (; i < to; i += DOWN, p += p_hop, q += q_hop) sum = vmadd(VLOAD(p), SPLAT(conj_if(*q, conj)), sum);
  } else if (col < n) {
    // The last vector of a row repeats its last element, and those sums are dropped.
    const int last = n - 1 - col;
#pragma unroll 4
    for (; i < to; i += DOWN, p += p_hop, q += q_hop)
      sum = vmadd((vec)({{range $k := .Arith.Width}}{{if $k}}, {{end}}p[min({{$k}}, last)]{{end}}), SPLAT(conj_if(*q, conj)), sum);
  }
  shared[id] = sum;
  for (int active = WORK_GROUP / 2; active >= THREADS_PER_ROW; active /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < active) shared[id] = sum += shared[id + active];
  }
{{- range $k := .Arith.Width}}
  if (id < THREADS_PER_ROW && col + {{$k}} < n) { FINISH(sum{{$.Arith.Lane $k}}, col + {{$k}}, n); }
{{- end}}
}

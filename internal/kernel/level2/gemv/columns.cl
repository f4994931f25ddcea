// y = alpha·Aᵀ·x + beta·y. LANES work-items lie along a row, a vector each, and DOWN
// such lines take turns at the rows. Their sums meet in local memory.
{{template "gemv.cl" .Arith}}
#define GROUP {{.WorkGroup}}
#define LANES {{.Lanes}}
#define DOWN (GROUP / LANES)
#define UNROLL {{.Unroll}}

__kernel GROUP_SIZE(GROUP) void gemv(GEMV) {
  __local vec shared[GROUP];
  const int id = get_local_id(0), col = BLOCK_START + id % LANES * VW;
  const int from = SLICE * span, to = from + min(span, m - from);
  int i = from + id / LANES;
  __global const elem* p = ITEM(a, i) + col;
  __global const elem* q = ITEM(x, i);
  const long p_hop = DOWN * a_inc, q_hop = DOWN * x_inc;
  vec sum = 0;
  if (col + VW <= n) {
    for (; i < to - (UNROLL - 1) * DOWN; i += UNROLL * DOWN) {
{{- range $u := .Unroll}}
      const vec a{{$u}} = VLOAD(p);
      const num x{{$u}} = FLIP(*q, conj);
      p += p_hop, q += q_hop;
{{- end}}
{{- range $u := .Unroll}}
      sum = vmadd(a{{$u}}, SPLAT(x{{$u}}), sum);
{{- end}}
    }
    for (; i < to; i += DOWN, p += p_hop, q += q_hop) sum = vmadd(VLOAD(p), SPLAT(FLIP(*q, conj)), sum);
  } else if (col < n) {
    // The last vector of a row repeats its last element, and those sums are dropped.
    const int last = n - 1 - col;
#pragma unroll 4
    for (; i < to; i += DOWN, p += p_hop, q += q_hop)
      sum = vmadd((vec)({{range $k := .Arith.Width}}{{if $k}}, {{end}}p[min({{$k}}, last)]{{end}}), SPLAT(FLIP(*q, conj)), sum);
  }
  shared[id] = sum;
  for (int active = GROUP / 2; active >= LANES; active /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < active) shared[id] = sum += shared[id + active];
  }
{{- range $k := .Arith.Width}}
  if (id < LANES && col + {{$k}} < n) { FINISH(sum{{$.Arith.Lane $k}}, col + {{$k}}, n); }
{{- end}}
}

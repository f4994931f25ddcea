// {{.Op}}. Each work-item keeps running states, folds them into a total, and
// its group joins the totals in a tree. A lone group then writes the result;
// several leave partial totals, which one group joins in order.
{{template "stream.cl" .Stream}}
{{template "totals.cl" .}}
#define ENDING int conj, __global total* partials, long partials_at, __global answer* result, long result_at

INLINE vec padded(num e) {
  vec v = 0;
  v{{.Stream.Arith.Lane 0}} = e;
  return v;
}

// join_group gives work-item 0 the total of its group.
INLINE total join_group(total t, __local total* shared) {
{{- if gt .Stream.WorkGroup 1}}
  const int id = get_local_id(0);
  shared[id] = t;
  for (int active = GROUP / 2; active > 0; active /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < active) shared[id] = t = join(t, shared[id + active]);
  }
{{- end}}
  return t;
}

INLINE total join_partials(__global const {{if .OnePass}}volatile {{end}}total* partials, int count, __local total* shared) {
  total t = NOTHING;
#pragma unroll 4
  for (int i = get_local_id(0); i < count; i += GROUP) {
    const total partial = partials[i];
    t = join(t, partial);
  }
  return join_group(t, shared);
}

__kernel GROUP_SIZE(GROUP) void reduce(WALK, INPUT(x), INPUT(y), num scalar, ENDING
{{- if .OnePass}}, __global int* ended, long ended_at{{end}}) {
  __local total shared[GROUP];
{{- range $u := .States}}
  state s{{$u}} = start();
{{- end}}
{{- range $k, $loop := .Stream.Loops}}
  {{if $k}}else {{else if and $.Stream.Adjacent $.Stream.Strided}}if (x_inc == 1 && y_inc == 1) {{end}}EACH_TILE(t) {
{{- range $u := $.Stream.Unroll}}
    const vec x{{$u}} = {{$loop}}_GET(x, PLACE(t, {{$u}})), y{{$u}} = {{$loop}}_GET(y, PLACE(t, {{$u}}));
{{- end}}
{{- range $u := $.Stream.Unroll}}
    s{{$.StateOf $u}} = advance(s{{$.StateOf $u}}, x{{$u}}, VFLIP(y{{$u}}, conj), t * UNROLL + {{$u}});
{{- end}}
  }
{{- end}}
  total t = NOTHING;
{{- range $u := .States}}
  t = join(t, fold(s{{$u}}, PLACE(0L, 0)));
{{- end}}
  EACH_LEFTOVER(i) t = join(t, fold(advance(start(), padded(*ITEM(x, i)), padded(FLIP(*ITEM(y, i), conj)), 0), i));
  if (get_global_id(0) == 0) t = join(t, OPENING);
  t = join_group(t, shared);
  const bool first = get_local_id(0) == 0, alone = get_num_groups(0) == 1;
  if (first && alone) result[result_at] = ANSWER(t);
  if (first && !alone) partials[partials_at + get_group_id(0)] = t;
{{- if .OnePass}}
  if (alone) return;
  __local int last;
  if (first) {
    asm volatile("membar.gl;" ::: "memory");
    last = atomic_inc(ended) == (int)get_num_groups(0) - 1;
    asm volatile("membar.gl;" ::: "memory");
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (!last) return;
  t = join_partials(partials + partials_at, get_num_groups(0), shared);
  if (first) {
    result[result_at] = ANSWER(t);
    *ended = 0;
  }
}
{{- else}}
}

__kernel GROUP_SIZE(GROUP) void finish(int count, ENDING) {
  __local total shared[GROUP];
  const total t = join_partials(partials + partials_at, count, shared);
  if (get_local_id(0) == 0) result[result_at] = ANSWER(t);
}
{{- end}}

// {{.Op}}. Each work-item keeps running states, folds them into a total, and
// its group joins the totals in a tree. A lone group then writes the result;
// several leave partial totals, which one group joins in order.
{{template "stream.cl" .Stream}}
{{template "totals.cl" .}}
#define ENDING int conj, __global total* partials, long partials_offset, __global answer* result, long result_offset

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
  for (int active = WORK_GROUP / 2; active > 0; active /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < active) shared[id] = t = join(t, shared[id + active]);
  }
{{- end}}
  return t;
}

INLINE total join_partials(__global const {{if .OnePass}}volatile {{end}}total* partials, int count, __local total* shared) {
  total t = NOTHING;
#pragma unroll 4
  for (int i = get_local_id(0); i < count; i += WORK_GROUP) {
    const total partial = partials[i];
    t = join(t, partial);
  }
  return join_group(t, shared);
}

__kernel GROUP_SIZE(WORK_GROUP) void reduce(WALK, CONST_VECTOR(x), CONST_VECTOR(y), num scalar, ENDING
{{- if .OnePass}}, __global int* ended, long ended_offset{{end}}) {
  __local total shared[WORK_GROUP];
{{- range $u := .States}}
  state s{{$u}} = start();
{{- end}}
{{- range $k, $loop := .Stream.Loops}}
  {{if $k}}else {{else if and $.Stream.Adjacent $.Stream.Strided}}if (x_inc == 1 && y_inc == 1) {{end}}EACH_TILE(t) {
{{- range $u := $.Stream.Unroll}}
    const vec x{{$u}} = {{$loop}}_GET(x, PLACE(t, {{$u}})), y{{$u}} = {{$loop}}_GET(y, PLACE(t, {{$u}}));
{{- end}}
{{- range $u := $.Stream.Unroll}}
    s{{$.StateOf $u}} = advance(s{{$.StateOf $u}}, x{{$u}}, vconj_if(y{{$u}}, conj), t * UNROLL + {{$u}});
{{- end}}
  }
{{- end}}
  total t = NOTHING;
{{- range $u := .States}}
  t = join(t, fold(s{{$u}}, PLACE(0L, 0)));
{{- end}}
  EACH_LEFTOVER(i) t = join(t, fold(advance(start(), padded(*ITEM(x, i)), padded(conj_if(*ITEM(y, i), conj)), 0), i));
  if (get_global_id(0) == 0) t = join(t, OPENING);
  t = join_group(t, shared);
  const bool first = get_local_id(0) == 0, alone = get_num_groups(0) == 1;
  if (first && alone) result[result_offset] = ANSWER(t);
  if (first && !alone) partials[partials_offset + get_group_id(0)] = t;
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
  t = join_partials(partials + partials_offset, get_num_groups(0), shared);
  if (first) {
    result[result_offset] = ANSWER(t);
    *ended = 0;
  }
}
{{- else}}
}

__kernel GROUP_SIZE(WORK_GROUP) void finish(int count, ENDING) {
  __local total shared[WORK_GROUP];
  const total t = join_partials(partials + partials_offset, count, shared);
  if (get_local_id(0) == 0) result[result_offset] = ANSWER(t);
}
{{- end}}

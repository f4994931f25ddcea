// {{.Op}}. Each work-item keeps running states and folds them into a total, and its
// group joins the totals in a tree. A lone group then writes the result. Several groups
// leave partial totals, which one group joins in order.
{{template "stream.cl" .Stream}}
{{template "totals.cl" .}}

// padded is a vector of one element and zeros.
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
  total t = EMPTY_TOTAL;
#pragma unroll 4
  for (int i = get_local_id(0); i < count; i += WORK_GROUP) {
    const total partial = partials[i];
    t = join(t, partial);
  }
  return join_group(t, shared);
}

{{- define "reduce-output-params" -}}
int conj, __global total* partials, long partials_offset, __global answer* result, long result_offset
{{- end}}

__kernel GROUP_SIZE(WORK_GROUP) void reduce({{template "stream-params"}}, CONST_VECTOR(x), CONST_VECTOR(y), num scalar,
    {{template "reduce-output-params"}}{{if .OnePass}}, __global int* arrived, long arrived_offset{{end}}) {
  __local total shared[WORK_GROUP];
  x += x_offset, y += y_offset;
{{- range $u := .States}}
  state s{{$u}} = start();
{{- end}}
  {{template "stream-range"}}
{{- range $k, $strided := .Stream.Loops}}
  {{if $k}}else {{else if and $.Stream.Adjacent $.Stream.Strided}}if (x_inc == 1 && y_inc == 1) {{end -}}
  for (long tile = first_tile; tile < end_tile; tile += tile_step) {
{{- range $u := $.Stream.Unroll}}
    const long i{{$u}} = first_element(tile, {{$u}});
{{- if $strided}}
    const vec x{{$u}} = gather(x + i{{$u}} * x_inc, x_inc), y{{$u}} = gather(y + i{{$u}} * y_inc, y_inc);
{{- else}}
    const vec x{{$u}} = load_vec(x + i{{$u}}), y{{$u}} = load_vec(y + i{{$u}});
{{- end}}
{{- end}}
{{- range $u := $.Stream.Unroll}}
    s{{$.StateOf $u}} = advance(s{{$.StateOf $u}}, x{{$u}}, vconj_if(y{{$u}}, conj), tile * UNROLL + {{$u}});
{{- end}}
  }
{{- end}}
  total t = EMPTY_TOTAL;
{{- range $u := .States}}
  t = join(t, fold(s{{$u}}, first_element(0, 0)));
{{- end}}
  for (long i = first_leftover(n); i < n; i += WORK_GROUP) {
    const num xi = load_num(x + i * x_inc), yi = load_num(y + i * y_inc);
    t = join(t, fold(advance(start(), padded(xi), padded(conj_if(yi, conj)), 0), i));
  }
{{- if eq .Op "sdsdot"}}
  if (get_global_id(0) == 0) t = join(t, total_of(scalar));
{{- else if eq .Op "iamax"}}
  // NaN is never larger than anything, so it wins only as the first element.
  if (get_global_id(0) == 0 && n > 0 && isnan(magnitudes(SPLAT(load_num(x))){{if gt .Stream.Arith.Lanes 1}}.s0{{end}})) t = (total)(LONG_MAX, 0);
{{- end}}
  t = join_group(t, shared);
  const bool first = get_local_id(0) == 0, alone = get_num_groups(0) == 1;
  if (first && alone) result[result_offset] = answer_of(t, conj);
  if (first && !alone) partials[partials_offset + get_group_id(0)] = t;
{{- if .OnePass}}

  // The last group to arrive joins the partial totals. No group waits for another.
  if (alone) return;
  __local int last;
  if (first) {
    asm volatile("membar.gl;" ::: "memory");
    last = atomic_inc(arrived) == (int)get_num_groups(0) - 1;
    asm volatile("membar.gl;" ::: "memory");
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (!last) return;
  t = join_partials(partials + partials_offset, get_num_groups(0), shared);
  if (first) {
    result[result_offset] = answer_of(t, conj);
    *arrived = 0;
  }
}
{{- else}}
}

__kernel GROUP_SIZE(WORK_GROUP) void finish(int count, {{template "reduce-output-params"}}) {
  __local total shared[WORK_GROUP];
  const total t = join_partials(partials + partials_offset, count, shared);
  if (get_local_id(0) == 0) result[result_offset] = answer_of(t, conj);
}
{{- end}}

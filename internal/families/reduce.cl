// {{.Op}}. Each work-item keeps UNROLL running states, folds them into a total, and
// its group joins the totals in a tree. A lone group then writes the result;
// several leave partial totals, which one group joins in order.
{{template "stream.cl" .Stream}}
typedef vec state;
typedef num total;
typedef num answer;
#define START ((state)(0))
#define NOTHING ((total)(0))
// conj(x)·y is conj(x·conj(y)), which keeps the conjugation out of the products.
#define STEP(s, x, y) s = vmadd(x, VFLIP(y, conj), s)
#define FOLD(s) VSUM(s)
#define JOIN(a, b) ((a) + (b))
#define ANSWER(t) FLIP(t, conj)

#define ENDING int conj, __global total* partials, long partials_at, __global answer* result, long result_at

// join_group gives work-item 0 the total of its group.
INLINE total join_group(total t, __local total* shared) {
{{- if gt .Stream.WorkGroup 1}}
  const int id = get_local_id(0);
  shared[id] = t;
  for (int active = GROUP / 2; active > 0; active /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < active) shared[id] = t = JOIN(t, shared[id + active]);
  }
{{- end}}
  return t;
}

INLINE total join_partials(__global const {{if .OnePass}}volatile {{end}}total* partials, int count, __local total* shared) {
  total t = NOTHING;
#pragma unroll 4
  for (int i = get_local_id(0); i < count; i += GROUP) {
    const total partial = partials[i];
    t = JOIN(t, partial);
  }
  return join_group(t, shared);
}

__kernel GROUP_SIZE(GROUP) void reduce(WALK, INPUT(x), INPUT(y), ENDING
{{- if .OnePass}}, __global int* ended, long ended_at{{end}}) {
  __local total shared[GROUP];
{{- range $u := .Stream.Unroll}}
  state s{{$u}} = START;
{{- end}}
  EACH_TILE(t) {
{{- range $u := .Stream.Unroll}}
    const vec x{{$u}} = VLOAD(AT(x, PLACE(t, {{$u}}))), y{{$u}} = VLOAD(AT(y, PLACE(t, {{$u}})));
{{- end}}
{{- range $u := .Stream.Unroll}}
    STEP(s{{$u}}, x{{$u}}, y{{$u}});
{{- end}}
  }
  total t = NOTHING;
{{- range $u := .Stream.Unroll}}
  t = JOIN(t, FOLD(s{{$u}}));
{{- end}}
  EACH_LEFTOVER(i) t = madd(*AT(x, i), FLIP(*AT(y, i), conj), t);
  t = join_group(t, shared);
  const bool first = get_local_id(0) == 0, alone = get_num_groups(0) == 1;
  if (first && alone) result[result_at] = ANSWER(t);
  if (first && !alone) partials[partials_at + get_group_id(0)] = t;
{{- if .OnePass}}
  if (alone) return;
  __local int last;
  if (first) {
    asm volatile("membar.gl;" ::: "memory");
    last = atomic_inc(ended) == get_num_groups(0) - 1;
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

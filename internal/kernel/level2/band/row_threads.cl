// Products and solves with a band on a GPU. A work-group sums OUTPUTS outputs, each with
// THREADS_PER_OUTPUT work-items. Along rows, neighbouring work-items share an output; down
// columns they have neighbouring outputs. Either way their loads are coalesced.
{{template "band.cl" .Arith}}
#define WORK_GROUP {{.Params.WorkGroup}}
#define OUTPUTS {{.Params.Outputs}}
#define THREADS_PER_OUTPUT (WORK_GROUP / OUTPUTS)
#define UNROLL {{.Params.Unroll}}

// output_sums gives work-item k < OUTPUTS the sum for output first + k, over the inputs
// from `from` to `to`. A barrier must come before `shared` is used again.
#define SHARED (2 * WORK_GROUP + OUTPUTS)
INLINE num output_sums(band a, int sides, int conj_rows, int conj_columns, int first, int end, int from, int to,
                     __global const elem* x, long x_inc, __local num* shared) {
  const int id = get_local_id(0);
  const long x_step = THREADS_PER_OUTPUT * x_inc;
  num sum = 0;
  const int row = first + id / THREADS_PER_OUTPUT, column = first + id % OUTPUTS;
  if ((sides & ALONG_ROWS) && row < end) {
    int j = first_column(a, row, from) + id % THREADS_PER_OUTPUT;
    __global const elem* p = row_of(a, row) + j;
    __global const elem* q = x + j * x_inc;
    for (const int stop = end_column(a, row, to); j < stop; j += UNROLL * THREADS_PER_OUTPUT, p += UNROLL * THREADS_PER_OUTPUT) {
{{- range $u := .Params.Unroll}}
      num a{{$u}} = 0, x{{$u}} = 0;
      if (j + {{$u}} * THREADS_PER_OUTPUT < stop) a{{$u}} = p[{{$u}} * THREADS_PER_OUTPUT], x{{$u}} = *q;
      q += x_step;
{{- end}}
{{- range $u := .Params.Unroll}}
      sum = madd(conj_if(a{{$u}}, conj_rows), x{{$u}}, sum);
{{- end}}
    }
  }
  __local num* row_sums = shared + WORK_GROUP;
  row_sums[id + id / THREADS_PER_OUTPUT] = sum;
  sum = 0;
  if ((sides & DOWN_COLUMNS) && column < end) {
    // In a wide band all outputs start at one row, which keeps the loads coalesced.
    const int start = first_row(a, column, from);
    int i = ((long)a.below + a.above < OUTPUTS ? start : first_row(a, first, from)) + id / OUTPUTS;
    __global const elem* p = row_of(a, i) + column;
    __global const elem* q = x + i * x_inc;
    long step = row_of(a, (long)i + THREADS_PER_OUTPUT) - row_of(a, i);
    for (const int stop = end_row(a, column, to); i < stop; i += UNROLL * THREADS_PER_OUTPUT) {
{{- range $u := .Params.Unroll}}
      num a{{$u}} = 0, x{{$u}} = 0;
      if (i + {{$u}} * THREADS_PER_OUTPUT < stop && i + {{$u}} * THREADS_PER_OUTPUT >= start) a{{$u}} = *p, x{{$u}} = *q;
      p += step, q += x_step, step += a.curve * THREADS_PER_OUTPUT * THREADS_PER_OUTPUT;
{{- end}}
{{- range $u := .Params.Unroll}}
      sum = madd(conj_if(a{{$u}}, conj_columns), x{{$u}}, sum);
{{- end}}
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  shared[id] = sum += row_sums[id % OUTPUTS * (THREADS_PER_OUTPUT + 1) + id / OUTPUTS];
  for (int active = WORK_GROUP / 2; active >= OUTPUTS; active /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < active) shared[id] = sum += shared[id + active];
  }
  return sum;
}

{{- if .Product}}

__kernel GROUP_SIZE(WORK_GROUP) void product({{template "product-params"}}) {
  __local num shared[SHARED];
  {{template "band"}}
  x += x_offset, y += y_offset;
  first += balanced_group_id() * OUTPUTS;
  const num sum = output_sums(a, sides, conj_rows, conj_columns, first, end, from, to, x, x_inc, shared);
  const int id = get_local_id(0);
  if (id < OUTPUTS && first + id < end) update(y + (first + id) * y_inc, alpha, sum + times_diagonal(a, diagonal, conj_rows, first + id, x, x_inc), beta);
}
{{- end}}
{{- if .InPlace}}

__kernel GROUP_SIZE(WORK_GROUP) void {{.InPlace}}({{template "in-place-params"}}) {
  __local num shared[SHARED];
{{- if eq .InPlace "solve"}}
  __local num diagonal_block[OUTPUTS][OUTPUTS + 1], solved[OUTPUTS];
{{- end}}
  {{template "band"}}
  x += x_offset;
  const int id = get_local_id(0);
  for (int step = 0, steps = (to - from + OUTPUTS - 1) / OUTPUTS; step < steps; step++) {
    const int first = from + (forward ? step : steps - 1 - step) * OUTPUTS, count = least(OUTPUTS, to - first);
{{- if eq .InPlace "solve"}}
    const int bandwidth = a.below < 0 ? a.above : a.below;
    // diagonal_block[k][l] is the factor of unknown l in equation k.
    for (int r = id / OUTPUTS, c = id % OUTPUTS; r < count && c < count; r += THREADS_PER_OUTPUT) {
      const bool stored = r == c ? diagonal != UNIT_DIAGONAL : c - r >= -a.below && c - r <= a.above;
      if (stored) diagonal_block[sides == ALONG_ROWS ? r : c][sides == ALONG_ROWS ? c : r] = conj_if(row_of(a, first + r)[first + c], conj_rows);
    }
    num residual = id < count ? x[(first + id) * x_inc] : (num)(0);
    residual -= output_sums(a, sides, conj_rows, conj_columns, first, first + count, forward ? from : first + count, forward ? first : to, x, x_inc, shared);
    for (int done = 0; done < count; done++) {
      const int k = forward ? done : count - 1 - done, distance = forward ? id - k : k - id;
      if (id == k) solved[k] = residual = diagonal == UNIT_DIAGONAL ? residual : divide(residual, diagonal_block[k][k]);
      barrier(CLK_LOCAL_MEM_FENCE);
      if (id < count && distance > 0 && distance <= bandwidth) residual = madd(-diagonal_block[id][k], solved[k], residual);
    }
    if (id < count) x[(first + id) * x_inc] = residual;
{{- else}}
    const num sum = output_sums(a, sides, conj_rows, conj_columns, first, first + count, from, to, x, x_inc, shared);
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (id < count) x[(first + id) * x_inc] = sum + times_diagonal(a, diagonal, conj_rows, first + id, x, x_inc);
{{- end}}
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }
}
{{- end}}

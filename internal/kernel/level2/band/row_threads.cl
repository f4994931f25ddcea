// Products and solves with a band on a GPU. A work-group sums OUTPUTS outputs, each
// by a team. Along rows a team's work-items are neighbours, and down columns the
// teams are, so that neighbours always read neighbouring elements.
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
  const long x_hop = THREADS_PER_OUTPUT * x_inc;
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
      q += x_hop;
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
    // In a wide band all teams start at one row, and stay abreast.
    const int start = first_row(a, column, from);
    int i = ((long)a.below + a.above < OUTPUTS ? start : first_row(a, first, from)) + id / OUTPUTS;
    __global const elem* p = row_of(a, i) + column;
    __global const elem* q = x + i * x_inc;
    long hop = row_of(a, (long)i + THREADS_PER_OUTPUT) - row_of(a, i);
    for (const int stop = end_row(a, column, to); i < stop; i += UNROLL * THREADS_PER_OUTPUT) {
{{- range $u := .Params.Unroll}}
      num a{{$u}} = 0, x{{$u}} = 0;
      if (i + {{$u}} * THREADS_PER_OUTPUT < stop && i + {{$u}} * THREADS_PER_OUTPUT >= start) a{{$u}} = *p, x{{$u}} = *q;
      p += hop, q += x_hop, hop += a.curve * THREADS_PER_OUTPUT * THREADS_PER_OUTPUT;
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
#define OUTPUT_SUMS(first, end, from, to) output_sums(a, sides, conj_rows, conj_columns, first, end, from, to, x + x_offset, x_inc, shared)
#define DIAGONAL(i) times_diagonal(a, diagonal, conj_rows, i, x + x_offset, x_inc)

{{- if eq .Kernel "product"}}

__kernel GROUP_SIZE(WORK_GROUP) void product(PRODUCT) {
  __local num shared[SHARED];
  TAKE_BAND;
  first += FOLDED * OUTPUTS;
  const num sum = OUTPUT_SUMS(first, end, from, to);
  const int id = get_local_id(0);
  if (id < OUTPUTS && first + id < end) update(ITEM(y, first + id), alpha, sum + DIAGONAL(first + id), beta);
}
{{- else}}

__kernel GROUP_SIZE(WORK_GROUP) void {{.Kernel}}(IN_PLACE) {
  __local num shared[SHARED];
{{- if eq .Kernel "solve"}}
  __local num diagonal_block[OUTPUTS][OUTPUTS + 1], solved[OUTPUTS];
{{- end}}
  TAKE_BAND;
  const int id = get_local_id(0);
  for (int step = 0, steps = (to - from + OUTPUTS - 1) / OUTPUTS; step < steps; step++) {
    const int first = from + (forward ? step : steps - 1 - step) * OUTPUTS, count = least(OUTPUTS, to - first);
{{- if eq .Kernel "solve"}}
    const int reach = a.below < 0 ? a.above : a.below;
    // diagonal_block[k][l] is the factor of unknown l in equation k.
    for (int r = id / OUTPUTS, c = id % OUTPUTS; r < count && c < count; r += THREADS_PER_OUTPUT) {
      const bool stored = r == c ? diagonal != UNIT_DIAGONAL : c - r >= -a.below && c - r <= a.above;
      if (stored) diagonal_block[sides == ALONG_ROWS ? r : c][sides == ALONG_ROWS ? c : r] = conj_if(row_of(a, first + r)[first + c], conj_rows);
    }
    num rest = id < count ? *ITEM(x, first + id) : (num)(0);
    rest -= OUTPUT_SUMS(first, first + count, forward ? from : first + count, forward ? first : to);
    for (int done = 0; done < count; done++) {
      const int k = forward ? done : count - 1 - done, past = forward ? id - k : k - id;
      if (id == k) solved[k] = rest = diagonal == UNIT_DIAGONAL ? rest : divide(rest, diagonal_block[k][k]);
      barrier(CLK_LOCAL_MEM_FENCE);
      if (id < count && past > 0 && past <= reach) rest = madd(-diagonal_block[id][k], solved[k], rest);
    }
    if (id < count) *ITEM(x, first + id) = rest;
{{- else}}
    const num sum = OUTPUT_SUMS(first, first + count, from, to);
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (id < count) *ITEM(x, first + id) = sum + DIAGONAL(first + id);
{{- end}}
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }
}
{{- end}}

// Products and solves with a band on a CPU. A work-item streams panels of ROWS rows:
// in vectors over the columns that all of them hold, singly at the ragged ends.
{{template "band.cl" .Arith}}
#define ROWS {{.Rows}}

// panel takes `count` rows from i on, within the columns from `from` to `to`. Along
// rows it sets sums[r] = row r · x; down columns it adds factors[r] · row r to y.
INLINE void panel(band a, int sides, int conj_rows, int conj_columns, int i, int count, int from, int to,
                  __global const elem* x, long x_inc, num* sums, __global elem* y, long y_inc, const num* factors) {
  const int shared_from = first_column(a, i + ROWS - 1, from), shared = end_column(a, i, to) - shared_from;
  const int shared_to = shared_from + (count == ROWS && shared > 0 ? shared / VW * VW : 0);
{{- range $r := .Rows}}
  __global const elem* a{{$r}} = row_of(a, i + {{$r}});
  const vec f{{$r}} = sides & DOWN_COLUMNS ? SPLAT(conj_if(factors[{{$r}}], conj_columns)) : (vec)(0);
  vec s{{$r}} = 0;
{{- end}}
  for (long j = shared_from; j < shared_to; j += VW) {
{{- range $r := .Rows}}
    const vec v{{$r}} = VLOAD(a{{$r}} + j);
{{- end}}
    if (sides & ALONG_ROWS) {
      const vec xj = vconj_if(FETCH(x + j * x_inc, x_inc), conj_rows);
{{- range $r := .Rows}}
      s{{$r}} = vmadd(v{{$r}}, xj, s{{$r}});
{{- end}}
    }
    if (sides & DOWN_COLUMNS) {
      vec yj = vconj_if(FETCH(y + j * y_inc, y_inc), conj_columns);
{{- range $r := .Rows}}
      yj = vmadd(v{{$r}}, f{{$r}}, yj);
{{- end}}
      yj = vconj_if(yj, conj_columns);
      if (y_inc == 1) VSTORE(yj, y + j);
      else scatter(yj, y + j * y_inc, y_inc);
    }
  }
{{- range $r := .Rows}}
  sums[{{$r}}] = conj_if(VSUM(s{{$r}}), conj_rows);
{{- end}}
#pragma unroll 1
  for (int r = 0; r < count; r++) {
    __global const elem* row = row_of(a, i + r);
    num sum = sums[r];
#pragma unroll 1
    for (long j = first_column(a, i + r, from), end = end_column(a, i + r, to);; j++) {
      if (j == shared_from) j = shared_to;
      if (j >= end) break;
      if (sides & ALONG_ROWS) sum = madd(conj_if(row[j], conj_rows), x[j * x_inc], sum);
      if (sides & DOWN_COLUMNS) y[j * y_inc] = madd(conj_if(row[j], conj_columns), factors[r], y[j * y_inc]);
    }
    sums[r] = sum;
  }
}
#define PANEL(sides, i, count, from, to, y, y_inc) \
  panel(a, sides, conj_rows, conj_columns, i, count, from, to, x + x_offset, x_inc, sums, y, y_inc, factors)
#define DIAGONAL(i) times_diagonal(a, diagonal, conj_rows, i, x + x_offset, x_inc)
#define EACH_PANEL(i, count, first, end) for (int i = first, count; count = least(ROWS, (end) - i), count > 0; i += ROWS)

{{- if eq .Kernel "product"}}

__kernel GROUP_SIZE(1) void product(PRODUCT) {
  TAKE_BAND;
  num sums[ROWS] = {0}, factors[ROWS] = {0};
  first += FOLDED * block;
  end = first + least(block, end - first);
  EACH_PANEL(i, count, first, end) {
    if (sides & ALONG_ROWS) PANEL(ALONG_ROWS, i, count, from, to, y, 0);
    for (int r = 0; r < count; r++) update(ITEM(y, i + r), alpha, sums[r] + DIAGONAL(i + r), beta);
  }
  if (sides & DOWN_COLUMNS) EACH_PANEL(i, count, first_row(a, first, from), end_row(a, end - 1, to)) {
    for (int r = 0; r < count; r++) factors[r] = mul(alpha, *ITEM(x, i + r));
    PANEL(DOWN_COLUMNS, i, count, first, end, y + y_offset, y_inc);
  }
}
{{- else if eq .Kernel "split"}}

// split gives each work-item `block` rows, and a row of partial sums for all n outputs.
__kernel GROUP_SIZE(1) void split(OPERATOR, int m, int n, int block, __global num* partials, long partials_offset, CONST_VECTOR(x)) {
  TAKE_BAND;
  num sums[ROWS], factors[ROWS] = {0};
  __global num* own = partials + partials_offset + (long)FOLDED * n;
  for (int j = 0; j < n; j++) own[j] = 0;
  const int first = FOLDED * block;
  EACH_PANEL(i, count, first, first + least(block, m - first)) {
    for (int r = 0; r < count; r++) factors[r] = *ITEM(x, i + r);
    if (sides & ALONG_ROWS) PANEL(ALONG_ROWS | DOWN_COLUMNS, i, count, 0, n, own, 1);
    else PANEL(DOWN_COLUMNS, i, count, 0, n, own, 1);
    if (diagonal != NO_DIAGONAL)
      for (int r = 0; r < count; r++) own[i + r] += sums[r] + DIAGONAL(i + r);
  }
}
{{- else}}

// diagonal_block finishes x for the rows of one panel, given their sums over other panels.
INLINE void diagonal_block(band a, int sides, int conj, int diagonal, int i, int count, int forward,
                   __global elem* x, long x_inc, const num* sums) {
#pragma unroll 1
  for (int step = 0; step < count; step++) {
    const int r = forward ? step : count - 1 - step;
    const long k = i + r;
    num sum = sums[r];
    const bool along = sides == ALONG_ROWS;
#pragma unroll 1
    for (long l = along ? first_column(a, k, i) : first_row(a, k, i), end = along ? end_column(a, k, i + count) : end_row(a, k, i + count);
         l < end; l++)
      sum = madd(conj_if(along ? row_of(a, k)[l] : row_of(a, l)[k], conj), x[l * x_inc], sum);
{{- if eq .Kernel "solve"}}
    sum = x[k * x_inc] - sum;
    x[k * x_inc] = diagonal == UNIT_DIAGONAL ? sum : divide(sum, conj_if(row_of(a, k)[k], conj));
{{- else}}
    x[k * x_inc] = times_diagonal(a, diagonal, conj, k, x, x_inc) + sum;
{{- end}}
  }
}

__kernel GROUP_SIZE(1) void {{.Kernel}}(IN_PLACE) {
  TAKE_BAND;
  num sums[ROWS] = {0}, factors[ROWS] = {0};
  for (int step = 0, steps = (to - from + ROWS - 1) / ROWS; step < steps; step++) {
    const int i = from + (forward ? step : steps - 1 - step) * ROWS, count = least(ROWS, to - i);
    const int beside = a.below < 0 ? i + count : from, beside_end = a.below < 0 ? to : i;
    if (sides == ALONG_ROWS) PANEL(ALONG_ROWS, i, count, beside, beside_end, x, 0);
{{- if eq .Kernel "solve"}}
    diagonal_block(a, sides, conj_rows, diagonal, i, count, forward, x + x_offset, x_inc, sums);
{{- end}}
    if (sides == DOWN_COLUMNS) {
      for (int r = 0; r < count; r++) factors[r] = {{if eq .Kernel "solve"}}-{{end}}*ITEM(x, i + r);
      PANEL(DOWN_COLUMNS, i, count, beside, beside_end, x + x_offset, x_inc);
    }
{{- if eq .Kernel "multiply"}}
    diagonal_block(a, sides, conj_rows, diagonal, i, count, forward, x + x_offset, x_inc, sums);
{{- end}}
  }
}
{{- end}}

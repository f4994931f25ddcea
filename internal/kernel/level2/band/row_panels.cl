// Products and solves with a band on a CPU. A work-item streams panels of ROWS rows:
// in vectors over the columns that all of them hold, and one element at a time at the ragged ends.
{{template "band.cl" .Arith}}
#define ROWS {{.Rows}}

// panel takes `count` rows from i on, within the columns from `from` to `to`. Along
// rows it sets sums[r] = row r · x; down columns it adds factors[r] · row r to y.
INLINE void panel(band a, int sides, int conj_rows, int conj_columns, int i, int count, int from, int to,
                  __global const elem* x, long x_inc, num* sums, __global elem* y, long y_inc, const num* factors) {
  const int common_from = first_column(a, i + ROWS - 1, from), common = end_column(a, i, to) - common_from;
  const int common_to = common_from + (count == ROWS && common > 0 ? common / VW * VW : 0);
{{- range $r := .Rows}}
  __global const elem* a{{$r}} = row_of(a, i + {{$r}});
  const vec f{{$r}} = sides & DOWN_COLUMNS ? SPLAT(conj_if(factors[{{$r}}], conj_columns)) : (vec)(0);
  vec s{{$r}} = 0;
{{- end}}
  for (long j = common_from; j < common_to; j += VW) {
{{- range $r := .Rows}}
    const vec v{{$r}} = load_vec(a{{$r}} + j);
{{- end}}
    if (sides & ALONG_ROWS) {
      const vec xj = vconj_if(load_any(x + j * x_inc, x_inc), conj_rows);
{{- range $r := .Rows}}
      s{{$r}} = vmadd(v{{$r}}, xj, s{{$r}});
{{- end}}
    }
    if (sides & DOWN_COLUMNS) {
      vec yj = vconj_if(load_any(y + j * y_inc, y_inc), conj_columns);
{{- range $r := .Rows}}
      yj = vmadd(v{{$r}}, f{{$r}}, yj);
{{- end}}
      yj = vconj_if(yj, conj_columns);
      if (y_inc == 1) store_vec(yj, y + j);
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
      if (j == common_from) j = common_to;
      if (j >= end) break;
      if (sides & ALONG_ROWS) sum = madd(conj_if(row[j], conj_rows), x[j * x_inc], sum);
      if (sides & DOWN_COLUMNS) y[j * y_inc] = madd(conj_if(row[j], conj_columns), factors[r], y[j * y_inc]);
    }
    sums[r] = sum;
  }
}

{{- if eq .Kernel "product"}}

__kernel GROUP_SIZE(1) void product({{template "product-params"}}) {
  {{template "band"}}
  x += x_offset, y += y_offset;
  num sums[ROWS] = {(num)(0)}, factors[ROWS] = {(num)(0)};
  first += balanced_group_id() * block;
  end = first + least(block, end - first);
  for (int i = first, end_i = end; i < end_i; i += ROWS) {
    const int count = least(ROWS, end_i - i);
    if (sides & ALONG_ROWS) panel(a, ALONG_ROWS, conj_rows, conj_columns, i, count, from, to, x, x_inc, sums, y, 0, factors);
    for (int r = 0; r < count; r++) update(y + (i + r) * y_inc, alpha, sums[r] + times_diagonal(a, diagonal, conj_rows, i + r, x, x_inc), beta);
  }
  if (sides & DOWN_COLUMNS) for (int i = first_row(a, first, from), end_i = end_row(a, end - 1, to); i < end_i; i += ROWS) {
    const int count = least(ROWS, end_i - i);
    for (int r = 0; r < count; r++) factors[r] = mul(alpha, x[(i + r) * x_inc]);
    panel(a, DOWN_COLUMNS, conj_rows, conj_columns, i, count, first, end, x, x_inc, sums, y, y_inc, factors);
  }
}
{{- else if eq .Kernel "split"}}

// split gives each work-item `block` rows, and a row of partial sums for all n outputs.
__kernel GROUP_SIZE(1) void split({{template "operator-params"}}, int m, int n, int block, __global num* partials, long partials_offset, CONST_VECTOR(x)) {
  {{template "band"}}
  x += x_offset;
  num sums[ROWS], factors[ROWS] = {(num)(0)};
  __global num* own_sums = partials + partials_offset + (long)balanced_group_id() * n;
  for (int j = 0; j < n; j++) own_sums[j] = 0;
  const int first = balanced_group_id() * block;
  for (int i = first, end_i = first + least(block, m - first); i < end_i; i += ROWS) {
    const int count = least(ROWS, end_i - i);
    for (int r = 0; r < count; r++) factors[r] = x[(i + r) * x_inc];
    if (sides & ALONG_ROWS) panel(a, ALONG_ROWS | DOWN_COLUMNS, conj_rows, conj_columns, i, count, 0, n, x, x_inc, sums, own_sums, 1, factors);
    else panel(a, DOWN_COLUMNS, conj_rows, conj_columns, i, count, 0, n, x, x_inc, sums, own_sums, 1, factors);
    if (diagonal != NO_DIAGONAL)
      for (int r = 0; r < count; r++) own_sums[i + r] += sums[r] + times_diagonal(a, diagonal, conj_rows, i + r, x, x_inc);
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

__kernel GROUP_SIZE(1) void {{.Kernel}}({{template "in-place-params"}}) {
  {{template "band"}}
  x += x_offset;
  num sums[ROWS] = {(num)(0)}, factors[ROWS] = {(num)(0)};
  for (int step = 0, steps = (to - from + ROWS - 1) / ROWS; step < steps; step++) {
    const int i = from + (forward ? step : steps - 1 - step) * ROWS, count = least(ROWS, to - i);
    const int off_diagonal_from = a.below < 0 ? i + count : from, off_diagonal_to = a.below < 0 ? to : i;
    if (sides == ALONG_ROWS) panel(a, ALONG_ROWS, conj_rows, conj_columns, i, count, off_diagonal_from, off_diagonal_to, x, x_inc, sums, x, 0, factors);
{{- if eq .Kernel "solve"}}
    diagonal_block(a, sides, conj_rows, diagonal, i, count, forward, x, x_inc, sums);
{{- end}}
    if (sides == DOWN_COLUMNS) {
      for (int r = 0; r < count; r++) factors[r] = {{if eq .Kernel "solve"}}-{{end}}x[(i + r) * x_inc];
      panel(a, DOWN_COLUMNS, conj_rows, conj_columns, i, count, off_diagonal_from, off_diagonal_to, x, x_inc, sums, x, x_inc, factors);
    }
{{- if eq .Kernel "multiply"}}
    diagonal_block(a, sides, conj_rows, diagonal, i, count, forward, x, x_inc, sums);
{{- end}}
  }
}
{{- end}}

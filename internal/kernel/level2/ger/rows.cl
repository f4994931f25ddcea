// Outer products on a CPU: one work-item updates a block, row by row.
{{template "ger.cl" .}}
__kernel GROUP_SIZE(1) void ger(GER_PARAMS) {
  TAKE_BAND;
  const int top = FOLDED / across * height, left = FOLDED % across * width;
  for (int i = top, bottom = top + least(height, m - top); i < bottom; i++) {
    __global elem* row = row_of(a, i);
    const num xi = X_LEFT(i), yi = two ? Y_LEFT(i) : (num)(0);
    const long from = first_column(a, i, left), to = end_column(a, i, left + least(width, n - left));
    long j = from;
    for (; j + VW <= to; j += VW) {
      vec v = vmadd(SPLAT(xi), vconj_if(FETCH(ITEM(y, j), y_inc), conj_right), VLOAD(row + j));
      if (two) v = vmadd(SPLAT(yi), vconj_if(FETCH(ITEM(x, j), x_inc), conj_right), v);
      VSTORE(v, row + j);
    }
#pragma unroll 1
    for (; j < to; j++) {
      const num v = madd(xi, RIGHT(y, j), row[j]);
      row[j] = two ? madd(yi, RIGHT(x, j), v) : v;
    }
{{- if .Complex}}
    if (hermitian && from <= i && i < to) row[i] = (num)(row[i].x, 0);
{{- end}}
  }
}

// Outer products on a CPU: one work-item updates a block, row by row.
{{template "ger.cl" .}}
__kernel GROUP_SIZE(1) void ger({{template "ger-params"}}) {
  {{template "band"}}
  x += x_offset, y += y_offset;
  const int row0 = balanced_group_id() / col_blocks * height, col0 = balanced_group_id() % col_blocks * width;
  for (int i = row0, end_i = row0 + least(height, m - row0); i < end_i; i++) {
    __global elem* row = row_of(a, i);
    const num xi = mul(alpha, element(x, x_inc, i, conj_left)), yi = rank2 ? mul(conj_if(alpha, hermitian), element(y, y_inc, i, conj_left)) : (num)(0);
    const long from = first_column(a, i, col0), to = end_column(a, i, col0 + least(width, n - col0));
    long j = from;
    for (; j + VW <= to; j += VW) {
      vec v = vmadd(SPLAT(xi), vconj_if(load_any(y + j * y_inc, y_inc), conj_right), load_vec(row + j));
      if (rank2) v = vmadd(SPLAT(yi), vconj_if(load_any(x + j * x_inc, x_inc), conj_right), v);
      store_vec(v, row + j);
    }
#pragma unroll 1
    for (; j < to; j++) {
      const num v = madd(xi, element(y, y_inc, j, conj_right), row[j]);
      row[j] = rank2 ? madd(yi, element(x, x_inc, j, conj_right), v) : v;
    }
{{- if .Complex}}
    if (hermitian && from <= i && i < to) row[i] = (num)(row[i].x, 0);
{{- end}}
  }
}

// The passes over C that gemm cannot do for syrk and its relatives.
{{template "level3.cl" .}}
__kernel void real_diagonal(__global STRIDED(c), int order) {
  for (long i = get_global_id(0); i < order; i += get_global_size(0)) *AT(c, i, i) = REAL(*AT(c, i, i));
}

// A triangle of c becomes beta·c plus terms: s, then its transpose. `threads_per_row` work-items
// share a row. A Hermitian c has a real beta, which scales each part on its own.
__kernel void add_to_triangle(const __global STRIDED(s), __global STRIDED(c), int order, int threads_per_row, num beta,
                              int terms, int upper, int hermitian) {
  if (terms == 0 && IS_ONE(beta)) return;
  for (long i = get_global_id(0) / threads_per_row; i < order; i += get_global_size(0) / threads_per_row)
    for (long j = (upper ? i : 0) + get_global_id(0) % threads_per_row; j < (upper ? order : i + 1); j += threads_per_row) {
      num v = (num)(0);
      if (!IS_ZERO(beta)) v = hermitian || IS_ONE(beta) ? beta{{if .Complex}}.x{{end}} * *AT(c, i, j) : mul(beta, *AT(c, i, j));
      if (terms > 0) v += *AT(s, i, j);
      if (terms > 1) v += conj_if(*AT(s, j, i), hermitian);
      *AT(c, i, j) = hermitian && i == j ? REAL(v) : v;
    }
}

// c = alpha·a·b + beta·c for a small symmetric or Hermitian a whose lower triangle is
// stored. A work-item sums one element at a time.
{{template "level3.cl" .}}
__kernel void symm(const __global STRIDED(a), const __global STRIDED(b), __global STRIDED(c), int order, int count,
                   num alpha, num beta, int conj_a, int conj_b, int hermitian) {
  for (long e = get_global_id(0); e < (long)order * count; e += get_global_size(0)) {
    const long i = c_col == 1 ? e / count : e % order, j = c_col == 1 ? e % count : e / order;
    num sum = (num)(0);
    for (long k = 0; k < order; k++) {
      const num stored = *AT(a, max(i, k), min(i, k));
      const num factor = hermitian && i == k ? REAL(stored) : conj_if(stored, conj_a != (hermitian && k > i));
      sum = madd(factor, conj_if(*AT(b, k, j), conj_b), sum);
    }
    update(AT(c, i, j), alpha, sum, beta);
  }
}

{{template "level3.cl" .}}

// The kernels copy all of a if `side` is 0, its upper triangle if it is 1, and its lower if
// −1. Element (i, j) goes `straight` to (i, j) of b and `transposed` to (j, i). Each of the
// two is 0 for not at all, 1 for as it is, or −1 for conjugated.

INLINE bool is_copied(int i, int j, int rows, int cols, int side) { return i < rows && j < cols && side * (j - i) >= 0; }

// straight_value makes the diagonal of a Hermitian copy real.
INLINE num straight_value(num v, int i, int j, int straight, int transposed) {
  return {{if .Complex}}i == j && straight == -transposed ? REAL(v) : {{end}}conj_if(v, straight < 0);
}

// is_transposed leaves out the diagonal if the straight copy writes it.
INLINE bool is_transposed(int i, int j, int straight, int transposed) { return transposed && !(straight && i == j); }

{{- define "copy-params" -}}
int rows, int cols, const __global elem* restrict a, long a_offset, long lda,
    __global elem* restrict b, long b_offset, long ldb, int side, int straight, int transposed
{{- end}}

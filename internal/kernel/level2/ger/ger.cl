{{template "band.cl" .}}

// A[i,j] += alpha·x[i]·y[j] and, if `rank2` is set, alpha·y[i]·x[j]. A Hermitian update
// conjugates the second alpha, and keeps the diagonal real. A work-group takes a block of
// height×width elements, and a row of blocks has `col_blocks` of them.

// element is v[i], conjugated if asked.
INLINE num element(__global const elem* v, long inc, long i, int conj) { return conj_if(v[i * inc], conj); }

{{- define "ger-params"}}{{template "band-params"}},
    int m, int n, int height, int width, int col_blocks, int rank2, int hermitian, int conj_left, int conj_right,
    num alpha, CONST_VECTOR(x), CONST_VECTOR(y)
{{- end}}

{{template "arith.cl" .}}
#define UNROLL _Pragma("unroll")
#define CEIL_DIV(a, b) (((a) + (b) - 1) / (b))
#define LOCAL_ID ((uint)get_local_id(0))
// A strided matrix has an offset, and the distances between its rows and its columns.
#define STRIDED(x) elem* x, long x##_offset, long x##_row, long x##_col
#define AT(x, i, j) (x + (x##_offset + (i) * x##_row + (j) * x##_col))
// conj_if and vconj_if conjugate if `conj` is set. REAL drops the imaginary part, be it NaN.
{{- if .Complex}}
#define conj_if(a, conj) ((a) * (num)(1, (conj) ? -1 : 1))
#define vconj_if(v, conj) ((v) * SPLAT((num)(1, (conj) ? -1 : 1)))
#define REAL(a) ((num)((a).x, 0))
#define ONE ((num)(1, 0))
{{- else}}
#define conj_if(a, conj) (a)
#define vconj_if(v, conj) (v)
#define REAL(a) (a)
#define ONE ((num)(1))
{{- end}}

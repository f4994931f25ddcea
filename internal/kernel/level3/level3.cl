{{template "arith.cl" .}}
{{template "conj.cl" .}}
#define UNROLL _Pragma("unroll")
#define CEIL_DIV(a, b) (((a) + (b) - 1) / (b))
#define LOCAL_ID ((uint)get_local_id(0))
// STRIDED(x) declares a matrix argument: a buffer, an offset, and the distances between
// its rows and its columns. AT(x, i, j) is the address of an element of that argument.
#define STRIDED(x) elem* x, long x##_offset, long x##_row, long x##_col
#define AT(x, i, j) (x + (x##_offset + (i) * x##_row + (j) * x##_col))
// REAL drops the imaginary part, even if that is NaN.
{{- if .Complex}}
#define REAL(a) ((num)((a).x, 0))
#define ONE ((num)(1, 0))
{{- else}}
#define REAL(a) (a)
#define ONE ((num)(1))
{{- end}}

// conj_if and vconj_if conjugate a number and a vector if `conjugate` is set.
{{- if .Complex}}
#define conj_if(a, conjugate) ((a) * (num)(1, (conjugate) ? -1 : 1))
#define vconj_if(v, conjugate) ((v) * SPLAT((num)(1, (conjugate) ? -1 : 1)))
{{- else}}
#define conj_if(a, conjugate) (a)
#define vconj_if(v, conjugate) (v)
{{- end}}

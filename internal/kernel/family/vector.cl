{{template "arith.cl" .}}
{{- if and (not .Aligned) (gt .Lanes 1)}}
#ifdef __clang__
// PoCL's vstore writes a vector in halves.
typedef vec __attribute__((aligned(sizeof(real)))) loose_vec;
#undef VSTORE
#define VSTORE(v, p) (*(__global loose_vec*)(p) = (v))
#endif
{{- end}}
#define VECTOR(x) __global elem* x, long x##_offset, long x##_inc
#define CONST_VECTOR(x) __global const elem* restrict x, long x##_offset, long x##_inc
#define ITEM(x, i) (x + x##_offset + (i) * x##_inc)
// GATHER loads a vector from elements that lie `inc` apart.
#define GATHER(p, inc) ((vec)({{range $i := .Width}}{{if $i}}, {{end}}(p)[{{$i}} * (inc)]{{end}}))
INLINE void scatter(vec v, __global elem* p, long inc) {
 {{- range $i := .Width}} p[{{$i}} * inc] = v{{$.Lane $i}};{{end}}
}
#define FETCH(p, inc) ((inc) == 1 ? VLOAD(p) : GATHER(p, inc))
// conj_if and vconj_if conjugate if `conj` is set.
{{- if .Complex}}
#define conj_if(a, conj) ((a) * (num)(1, (conj) ? -1 : 1))
#define vconj_if(v, conj) ((v) * SPLAT((num)(1, (conj) ? -1 : 1)))
{{- else}}
#define conj_if(a, conj) (a)
#define vconj_if(v, conj) (v)
{{- end}}

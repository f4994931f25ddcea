{{template "arith.cl" .}}
{{- if and (not .Aligned) (gt .Lanes 1)}}
#ifdef __clang__
// PoCL's vstore writes a vector in halves.
typedef vec __attribute__((aligned(sizeof(real)))) loose_vec;
#undef VSTORE
#define VSTORE(v, p) (*(__global loose_vec*)(p) = (v))
#endif
{{- end}}
#define VECTOR(x) __global elem* x, long x##_at, long x##_inc
#define INPUT(x) __global const elem* restrict x, long x##_at, long x##_inc
#define ITEM(x, i) (x + x##_at + (i) * x##_inc)
// GATHER loads a vector from elements that lie `inc` apart.
#define GATHER(p, inc) ((vec)({{range $i := .Width}}{{if $i}}, {{end}}(p)[{{$i}} * (inc)]{{end}}))
INLINE void scatter(vec v, __global elem* p, long inc) {
 {{- range $i := .Width}} p[{{$i}} * inc] = v{{$.Lane $i}};{{end}}
}
#define FETCH(p, inc) ((inc) == 1 ? VLOAD(p) : GATHER(p, inc))
// FLIP and VFLIP conjugate if `conj` is set.
{{- if .Complex}}
#define FLIP(a, conj) ((a) * (num)(1, (conj) ? -1 : 1))
#define VFLIP(v, conj) ((v) * SPLAT((num)(1, (conj) ? -1 : 1)))
{{- else}}
#define FLIP(a, conj) (a)
#define VFLIP(v, conj) (v)
{{- end}}

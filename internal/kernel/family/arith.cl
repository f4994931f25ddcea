{{- if .Double}}#pragma OPENCL EXTENSION cl_khr_fp64 : enable
{{end -}}
// elem is an element in memory, num one in a register, and vec holds VW nums.
#define VW {{.Width}}
#define INLINE static inline __attribute__((always_inline))
#define GROUP_SIZE(n) __attribute__((reqd_work_group_size(n, 1, 1)))
typedef {{.Real}} real;
typedef {{.Real}}{{if .Complex}}2{{end}} num;
typedef {{.Real}}{{.Suffix}} vec;
{{- if .Half}}
{{- template "codec.cl" .}}
#define elem {{.Type.OpenCL}}
#define LOAD(p) vload_{{.Type.Codec}}(0, p)
#define STORE(v, p) vstore_{{.Type.Codec}}(v, 0, p)
#define VLOAD(p) vload{{.VectorCodec}}(0, p)
#define VSTORE(v, p) vstore{{.VectorCodec}}(v, 0, p)
{{- else}}
#define elem num
#define LOAD(p) (*(p))
#define STORE(v, p) (*(p) = (v))
{{- if or .Aligned (eq .Lanes 1)}}
#define VLOAD(p) (*(__global const vec*)(p))
#define VSTORE(v, p) (*(__global vec*)(p) = (v))
{{- else}}
#define VLOAD(p) vload{{.Suffix}}(0, (__global const real*)(p))
#define VSTORE(v, p) vstore{{.Suffix}}(v, 0, (__global real*)(p))
{{- end}}
{{- end}}
{{- if .Complex}}
#define SPLAT(a) ((vec)({{range $i := .Width}}{{if $i}}, {{end}}a{{end}}))
#define IS_ZERO(a) ((a).x == 0 && (a).y == 0)
#define IS_ONE(a) ((a).x == 1 && (a).y == 0)
#define CONJ(a) ((a) * (num)(1, -1))
#define VCONJ(v) ((v) * SPLAT((num)(1, -1)))
#define VTIMES_I(v) ((v){{.Pairs 1 0}} * SPLAT((num)(-1, 1)))
INLINE num madd(num a, num b, num c) { return a.yy * (num)(-b.y, b.x) + (a.xx * b + c); }
INLINE num mul(num a, num b) { return a.yy * (num)(-b.y, b.x) + a.xx * b; }
INLINE vec vmadd(vec a, vec b, vec c) { return a{{.Pairs 1 1}} * VTIMES_I(b) + (a{{.Pairs 0 0}} * b + c); }
INLINE vec vmul(vec a, vec b) { return a{{.Pairs 1 1}} * VTIMES_I(b) + a{{.Pairs 0 0}} * b; }
{{- else}}
#define SPLAT(a) ((vec)(a))
#define IS_ZERO(a) ((a) == 0)
#define IS_ONE(a) ((a) == 1)
#define CONJ(a) (a)
#define VCONJ(v) (v)
#define madd(a, b, c) ((a) * (b) + (c))
#define mul(a, b) ((a) * (b))
#define vmadd madd
#define vmul mul
{{- end}}
#define VSUM(v) ({{range $i := .Width}}{{if $i}} + {{end}}(v){{$.Lane $i}}{{end}})

// add_scaled is beta·old + v. A complex product with 1 would turn an infinity into NaN.
INLINE num add_scaled(num beta, num old, num v) { return {{if .Complex}}IS_ONE(beta) ? old + v : {{end}}madd(beta, old, v); }

// update sets *p = alpha·sum + beta·*p, and does not read *p if beta is 0.
INLINE void update(__global elem* p, num alpha, num sum, num beta) {
  num v = mul(alpha, sum);
{{- if .Complex}}
  // A product with 1+0i would turn an infinity into NaN.
  if (!IS_ZERO(beta)) v = add_scaled(beta, LOAD(p), v);
{{- else}}
  if (!IS_ZERO(beta)) v = madd(beta, LOAD(p), v);
{{- end}}
  STORE(v, p);
}

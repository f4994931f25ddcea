// {{.Op}}, element by element. A work-item loads all of its share of a tile before
// it stores any of it, so that the loads are in flight together.
{{template "stream.cl" .Stream}}
{{- if eq .Op "axpyby"}}
#define SCALARS __global const elem* factor, long factor_offset
{{- else if eq .Op "rotm"}}
#define SCALARS real h11, real h12, real h21, real h22, int negate_h21
{{- else}}
#define SCALARS num alpha, num beta
{{- end}}
{{- if eq .Op "axpy" "axpyby"}}
#define APPLY(x, y) y = vmadd(SPLAT(alpha), x, y)
{{- else if eq .Op "axpby"}}
#define APPLY(x, y) y = IS_ZERO(beta) ? vmul(SPLAT(alpha), x) : vmadd(SPLAT(beta), y, vmul(SPLAT(alpha), x))
{{- else if eq .Op "scal"}}
#define APPLY(x) x = vmul(SPLAT(alpha), x)
{{- else if eq .Op "rscal"}}
#define APPLY(v) v *= alpha.x
{{- else if eq .Op "copy"}}
#define APPLY(x, y) y = x
{{- else if eq .Op "swap"}}
#define APPLY(x, y) { const vec old = x; x = y; y = old; }
{{- else if eq .Op "rotm"}}
#define APPLY(x, y) { const vec old = x; x = h11 * old + h12 * y; y = h21 * old + h22 * y; }
{{- else}}
#define APPLY(x, y, z) z = IS_ZERO(beta) ? vmul(SPLAT(alpha), vmul(x, y)) : vmadd(SPLAT(beta), z, vmul(SPLAT(alpha), vmul(x, y)))
{{- end}}
{{- if .Bypass}}
// Stores past the caches spare the fetch of each line. They need aligned vectors, and
// a fence before others may read them.
#ifdef __clang__
#undef ADJACENT_PUT
#define ADJACENT_PUT(v, x, i) \
  if (bypass && (size_t)(x + x##_offset) % sizeof(vec) == 0) __builtin_nontemporal_store(v, (__global vec*)(x + x##_offset + (i))); \
  else VSTORE(v, x + x##_offset + (i))
#define DRAIN if (bypass) __sync_synchronize()
#else
#define DRAIN
#endif
{{- end}}

__kernel GROUP_SIZE(WORK_GROUP) void map(WALK, SCALARS{{range .Vectors}}, VECTOR({{.Name}}){{end}}{{if .Bypass}}, int bypass{{end}}) {
{{- if eq .Op "axpyby"}}
  const num alpha = factor[factor_offset];
  if (IS_ZERO(alpha)) return;
{{- else if eq .Op "scal"}}
  if (IS_ONE(alpha)) return;
{{- else if eq .Op "rotm"}}
  if (negate_h21) h21 = -h21;
{{- else if and .Bypass (eq .Op "had")}}
  bypass = bypass && IS_ZERO(beta);
{{- end}}
{{- range $k, $loop := .Stream.Loops}}
  {{if $k}}else {{else if and $.Stream.Adjacent $.Stream.Strided -}}
  if ({{range $i, $v := $.Vectors}}{{if $i}} && {{end}}{{$v.Name}}_inc == 1{{end}}) {{end}}EACH_TILE(t) {
{{- range $u := $.Stream.Unroll}}{{range $.Vectors}}
    vec {{.Name}}{{$u}}{{if $.Loads .}} = {{if $.Accumulates .}}IS_ZERO(beta) ? (vec)(0) : {{end}}{{$loop}}_GET({{.Name}}, PLACE(t, {{$u}})){{end}};
{{- end}}{{end}}
{{- range $u := $.Stream.Unroll}}
    APPLY({{range $i, $v := $.Vectors}}{{if $i}}, {{end}}{{$v.Name}}{{$u}}{{end}});
{{- range $.Vectors}}{{if $.Stores .}}
    {{$loop}}_PUT({{.Name}}{{$u}}, {{.Name}}, PLACE(t, {{$u}}));
{{- end}}{{end}}{{end}}
  }
{{- end}}
{{- if .Bypass}}
  DRAIN;
{{- end}}
  EACH_LEFTOVER(i) {
{{- range .Vectors}}
    vec {{.Name}}0{{if $.Loads .}} = {{if $.Accumulates .}}IS_ZERO(beta) ? (vec)(0) : {{end}}SPLAT(*ITEM({{.Name}}, i)){{end}};
{{- end}}
    APPLY({{range $i, $v := .Vectors}}{{if $i}}, {{end}}{{$v.Name}}0{{end}});
{{- range .Vectors}}{{if $.Stores .}}
    *ITEM({{.Name}}, i) = {{.Name}}0{{$.Stream.Arith.Lane 0}};
{{- end}}{{end}}
  }
}

// {{.Op}}, element by element. A work-item loads all its vectors of a tile before it
// stores any, so that the loads are in flight together.
{{template "stream.cl" .Stream}}
{{- if .NonTemporal}}

// Non-temporal stores go past the caches, which spares fetching each line first. They need
// aligned vectors, and a fence before other cores may read them.
INLINE void store_streaming(vec v, __global elem* p, bool non_temporal) {
#ifdef __clang__
  if (non_temporal) __builtin_nontemporal_store(v, (__global vec*)p);
  else
#endif
  store_vec(v, p);
}
{{- end}}

__kernel GROUP_SIZE(WORK_GROUP) void map({{template "stream-params"}},
{{- if eq .Op "axpyby"}} __global const elem* factor, long factor_offset
{{- else if eq .Op "rotm"}} real h11, real h12, real h21, real h22, int negate_h21
{{- else}} num alpha, num beta
{{- end}}{{range .Vectors}}, VECTOR({{.Name}}){{end}}{{if .NonTemporal}}, int non_temporal{{end}}) {
{{- range .Vectors}}
  {{.Name}} += {{.Name}}_offset;
{{- end}}
{{- if eq .Op "axpyby"}}
  const num alpha = load_num(factor + factor_offset);
  if (IS_ZERO(alpha)) return;
{{- else if eq .Op "scal"}}
  if (IS_ONE(alpha)) return;
{{- else if eq .Op "rotm"}}
  if (negate_h21) h21 = -h21;
{{- else if .NonTemporal}}
  non_temporal = non_temporal && {{if eq .Op "had"}}IS_ZERO(beta) && (size_t)z{{else}}(size_t)y{{end}} % sizeof(vec) == 0;
{{- end}}
  {{template "stream-range"}}
{{- range $k, $strided := .Stream.Loops}}
  {{if $k}}else {{else if and $.Stream.Adjacent $.Stream.Strided -}}
  if ({{range $i, $v := $.Vectors}}{{if $i}} && {{end}}{{$v.Name}}_inc == 1{{end}}) {{end -}}
  for (long tile = first_tile; tile < end_tile; tile += tile_step) {
{{- range $u := $.Stream.Unroll}}
    const long i{{$u}} = first_element(tile, {{$u}});
{{- range $.Vectors}}
    vec {{.Name}}{{$u}}{{if $.Loads .}} = {{if $.Accumulates .}}IS_ZERO(beta) ? (vec)(0) : {{end}}
    {{- if $strided}}gather({{.Name}} + i{{$u}} * {{.Name}}_inc, {{.Name}}_inc){{else}}load_vec({{.Name}} + i{{$u}}){{end}}{{end}};
{{- end}}{{end}}
{{- range $u := $.Stream.Unroll}}
    {{template "map-statement" list $.Op $u}}
{{- range $.Vectors}}{{if $.Stores .}}
    {{if $strided}}scatter({{.Name}}{{$u}}, {{.Name}} + i{{$u}} * {{.Name}}_inc, {{.Name}}_inc);
    {{- else if $.NonTemporal}}store_streaming({{.Name}}{{$u}}, {{.Name}} + i{{$u}}, non_temporal);
    {{- else}}store_vec({{.Name}}{{$u}}, {{.Name}} + i{{$u}});{{end}}
{{- end}}{{end}}{{end}}
  }
{{- end}}
{{- if .NonTemporal}}
#ifdef __clang__
  if (non_temporal) __sync_synchronize();
#endif
{{- end}}
  for (long i = first_leftover(n); i < n; i += WORK_GROUP) {
{{- range .Vectors}}
    vec {{.Name}}0{{if $.Loads .}} = {{if $.Accumulates .}}IS_ZERO(beta) ? (vec)(0) : {{end}}SPLAT(load_num({{.Name}} + i * {{.Name}}_inc)){{end}};
{{- end}}
    {{template "map-statement" list .Op 0}}
{{- range .Vectors}}{{if $.Stores .}}
    STORE({{.Name}}0{{$.Stream.Arith.Lane 0}}, {{.Name}} + i * {{.Name}}_inc);
{{- end}}{{end}}
  }
}

{{- /* The routine itself, on the u-th vectors of x, y and z. */}}
{{- define "map-statement"}}{{$op := index . 0}}{{$u := index . 1}}{{$x := print "x" $u}}{{$y := print "y" $u}}{{$z := print "z" $u}}
{{- if eq $op "axpy" "axpyby"}}{{$y}} = vmadd(SPLAT(alpha), {{$x}}, {{$y}});
{{- else if eq $op "axpby"}}{{$y}} = IS_ZERO(beta) ? vmul(SPLAT(alpha), {{$x}}) : vmadd(SPLAT(beta), {{$y}}, vmul(SPLAT(alpha), {{$x}}));
{{- else if eq $op "scal"}}{{$x}} = vmul(SPLAT(alpha), {{$x}});
{{- else if eq $op "rscal"}}{{$x}} *= alpha.x;
{{- else if eq $op "copy"}}{{$y}} = {{$x}};
{{- else if eq $op "swap"}}{ const vec old = {{$x}}; {{$x}} = {{$y}}; {{$y}} = old; }
{{- else if eq $op "rotm"}}{ const vec old = {{$x}}; {{$x}} = h11 * old + h12 * {{$y}}; {{$y}} = h21 * old + h22 * {{$y}}; }
{{- else}}{ const vec product = vmul(SPLAT(alpha), vmul({{$x}}, {{$y}})); {{$z}} = IS_ZERO(beta) ? product : vmadd(SPLAT(beta), {{$z}}, product); }
{{- end}}
{{- end}}

// {{.Op}}, element by element. A work-item loads all of its share of a tile before
// it stores any of it, so that the loads are in flight together.
{{template "stream.cl" .Stream}}
__kernel GROUP_SIZE(GROUP) void map(WALK,
{{- if eq .Op "axpyby"}} __global const elem* factor, long factor_at, VECTOR(x), VECTOR(y)) {
  const num alpha = factor[factor_at];
  if (IS_ZERO(alpha)) return;
{{- else}} num alpha, VECTOR(x), VECTOR(y)) {
{{- end}}
  EACH_TILE(t) {
{{- range $u := .Stream.Unroll}}
    const vec x{{$u}} = VLOAD(AT(x, PLACE(t, {{$u}}))), y{{$u}} = VLOAD(AT(y, PLACE(t, {{$u}})));
{{- end}}
{{- range $u := .Stream.Unroll}}
    VSTORE(vmadd(SPLAT(alpha), x{{$u}}, y{{$u}}), AT(y, PLACE(t, {{$u}})));
{{- end}}
  }
  EACH_LEFTOVER(i) *AT(y, i) = madd(alpha, *AT(x, i), *AT(y, i));
}

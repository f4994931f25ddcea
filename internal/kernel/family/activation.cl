{{- /* The data is an Epilogue. This follows arith.cl, and defines activate for a num and vactivate for a vec. */ -}}
{{- if not .Activation}}
#define activate(v) (v)
#define vactivate(v) (v)
{{- else}}
{{- template "activation-function" list . "num" "activate"}}
{{- template "activation-function" list . "vec" "vactivate"}}
{{- end}}

{{- define "activation-function"}}{{$e := index . 0}}{{$type := index . 1}}
INLINE {{$type}} {{index . 2}}({{$type}} v) {
{{- if eq $e.Activation "relu"}}
  return v < (real)0 ? ({{$type}})(0) : v;  // unlike fmax, this keeps a NaN
{{- else}}
{{- $ptx := and $e.Native (eq $type "num")}}
{{- /* PTX's ex2 computes 2^x, so exp(x) is ex2(x·log₂e). The factor is folded into the constants. */}}
{{- $toBase := ""}}{{if $ptx}}{{$toBase = " * M_LOG2E_F"}}{{end}}
{{- if eq $e.Activation "gelu"}}
  // GELU: v/2·(1 + tanh(u)) is v / (1 + exp(−2u)), for u = √(2/π)·(v + 0.044715·v³).
  const real linear = -1.5957691216057308{{$e.Suffix}}{{$toBase}}, cubic = -0.07135481627260025{{$e.Suffix}}{{$toBase}};
  const {{$type}} exponent = v * (cubic * v * v + linear);
{{- else}}
  const {{$type}} exponent = -v{{$toBase}};
{{- end}}
{{- if $ptx}}
  // The built-in functions spend as many instructions again on subnormal numbers, which make no difference here.
  // Being volatile keeps these out of a caller's conditional stores, where each would wait for the one before.
  float power, reciprocal;
  asm volatile("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(exponent));
  asm volatile("rcp.approx.ftz.f32 %0, %1;" : "=f"(reciprocal) : "f"(1 + power));
  return v * reciprocal;
{{- else}}
  return {{if $e.Native}}native_divide(v, (real)1 + native_exp(exponent)){{else}}v / ((real)1 + exp(exponent)){{end}};
{{- end}}
{{- end}}
}
{{- end}}

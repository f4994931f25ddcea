{{- /* The output vector of a level 2 kernel. The data of all three templates is an Epilogue. */ -}}
{{template "activation.cl" .}}
typedef struct {
  num alpha, beta;
  __global elem* y;
  long y_inc;
{{- if .Bias}}
  __global const elem* bias;
  long bias_inc;
{{- end}}
} result_vector;

// epilogue stores element i of the result, given its whole sum.
INLINE void epilogue(result_vector out, long i, num sum) {
  __global elem* p = out.y + i * out.y_inc;
{{- if .Fused}}
  num v = out.alpha * sum;
  if (out.beta != 0) v += out.beta * load_num(p);
{{- if .Bias}}
  v += load_num(out.bias + i * out.bias_inc);
{{- end}}
  v = activate(v);
  STORE(v, p);
{{- else}}
  update(p, out.alpha, sum, out.beta);
{{- end}}
}

{{- define "result-params" -}}
__global num* partials, long partials_offset, num alpha, num beta, VECTOR(y){{if .Bias}}, CONST_VECTOR(bias){{end}}
{{- end}}

{{- define "result-vector" -}}
const result_vector out = {alpha, beta, y + y_offset, y_inc{{if .Bias}}, bias + bias_offset, bias_inc{{end}}};
{{- end}}

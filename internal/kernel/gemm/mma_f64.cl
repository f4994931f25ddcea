{{- /* The products on the f64 tensor cores, which mma.cl and mma_tma.cl share. */ -}}

{{- define "mma operands"}}
// A lane's elements of the tensor cores' operands, for STEP_K along K.
typedef struct { num a[BLOCKS_M][STEP_K / 2], b[BLOCKS_N][STEP_K / 4]; } mma_operands;
{{- end}}

{{- define "f64 products"}}
// Products and sums are in f64, whatever the operands are.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double accumulator;
typedef struct { double a[BLOCKS_M][STEP_K / 2], b[BLOCKS_N][STEP_K / 4]; } widened;

INLINE void multiply_reals(double accum[BLOCKS_M][BLOCKS_N][4], const widened* x, const widened* y) {
  UNROLL for (int i = 0; i < BLOCKS_M; i++)
    UNROLL for (int n = 0; n < BLOCKS_N; n++) {
      {{- if .Serpentine}}
      // Every other row goes backwards (serpentine order), so that each product shares an operand with the one before.
      const int j = i % 2 ? BLOCKS_N - 1 - n : n;
      {{- else}}
      const int j = n;
      {{- end}}
      asm("mma.sync.aligned.m16n8k{{.StepK}}.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {{.Operands 4 .RegistersOfA}}, {{.Operands .FirstOfB .RegistersOfB}}, {%0,%1,%2,%3};"
          : {{range $e := 4}}{{if $e}}, {{end}}"+d"(accum[i][j][{{$e}}]){{end}}
          : {{range $e := .RegistersOfA}}"d"(x->a[i][{{$e}}]), {{end}}{{range $e := .RegistersOfB}}{{if $e}}, {{end}}"d"(y->b[j][{{$e}}]){{end}});
    }
}

INLINE void multiply(accumulator accum[COMPONENTS][BLOCKS_M][BLOCKS_N][4], const mma_operands* x) {
  {{- if .Arith.Complex}}
  widened re, im, minus_im;
  UNROLL for (int i = 0; i < BLOCKS_M; i++)
    UNROLL for (int e = 0; e < STEP_K / 2; e++) re.a[i][e] = x->a[i][e].x, im.a[i][e] = {{if .A.Conj}}-{{end}}x->a[i][e].y;
  UNROLL for (int j = 0; j < BLOCKS_N; j++)
    UNROLL for (int e = 0; e < STEP_K / 4; e++)
      re.b[j][e] = x->b[j][e].x, im.b[j][e] = {{if .B.Conj}}-{{end}}x->b[j][e].y, minus_im.b[j][e] = -im.b[j][e];
  multiply_reals(accum[0], &re, &re);
  multiply_reals(accum[1], &re, &im);
  multiply_reals(accum[0], &im, &minus_im);
  multiply_reals(accum[1], &im, &re);
  {{- else}}
  widened wide;
  UNROLL for (int i = 0; i < BLOCKS_M; i++) UNROLL for (int e = 0; e < STEP_K / 2; e++) wide.a[i][e] = x->a[i][e];
  UNROLL for (int j = 0; j < BLOCKS_N; j++) UNROLL for (int e = 0; e < STEP_K / 4; e++) wide.b[j][e] = x->b[j][e];
  multiply_reals(accum[0], &wide, &wide);
  {{- end}}
}
{{- end}}

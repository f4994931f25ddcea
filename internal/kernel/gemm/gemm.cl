{{template "arith.cl" .Arith}}
{{template "triangle.cl" .Triangle}}
#define UNROLL _Pragma("unroll")
#define CEIL_DIV(a, b) (((a) + (b) - 1) / (b))
// Each matrix has an offset, a leading dimension and the step to the next of its batch.
#define GEMM_PARAMS int m, int n, int k, num alpha, num beta, \
    const __global elem* a, long a_at, long lda, long a_step, \
    const __global elem* b, long b_at, long ldb, long b_step, \
    __global elem* c, long c_at, long ldc, long c_step
// A line is a row of op(A) or a column of op(B). A_AT and B_AT place its element at a depth.
#define A_AT(line, depth) {{if .A.Deep}}((line) * lda + (depth)){{else}}((depth) * lda + (line)){{end}}
#define B_AT(line, depth) {{if .B.Deep}}((line) * ldb + (depth)){{else}}((depth) * ldb + (line)){{end}}

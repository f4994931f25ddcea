{{template "vector.cl" .}}
{{template "result.cl"}}
// A is m×n. A work-group takes one of `blocks` blocks of outputs, and one slice of
// their sums, `span` long. conj(A)·x is computed as conj(A·conj(x)).
#define GEMV int m, int n, int block, int blocks, int span, int conj, CONST_VECTOR(a), CONST_VECTOR(x), RESULT
#define BLOCK_START ((int)((uint)get_group_id(0) % blocks) * block)
#define SLICE ((int)((uint)get_group_id(0) / blocks))
#define FINISH(sum, i, outputs) DELIVER(conj_if(sum, conj), i, outputs, SLICE, (int)get_num_groups(0) > blocks)

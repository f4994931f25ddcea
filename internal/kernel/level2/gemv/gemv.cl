{{template "vector.cl" .Arith}}
{{template "loads.cl" .Arith.Loads 0 "_a"}}
{{template "loads.cl" .Arith.Loads 1 "_x"}}
{{template "result.cl" .Epilogue}}

// A is m×n. The outputs are cut into `blocks` blocks, and their sums into slices of
// `slice_length` terms. A work-group takes one slice of one block. If there are several
// slices, each leaves a row of partial sums for a second launch to add.
// conj(A)·x is computed as conj(A·conj(x)).

// A processor's own prefetcher stops at each page, and follows few rows at once. Asking ahead
// can pay where a vector is a whole cache line; with narrower ones, it asks for each line twice.
#ifdef __AVX512F__
#define PREFETCH_AHEAD(p) __builtin_prefetch((__global const char*)(p) + {{template "prefetch-bytes"}}, 0, 3)
#else
#define PREFETCH_AHEAD(p)
#endif

// finish takes the sum for output i over this group's slice.
INLINE void finish(result_vector out, __global num* slice_sums, bool sliced, int i, num sum) {
  if (sliced) slice_sums[i] = sum;
  else epilogue(out, i, sum);
}

{{- define "log2" -}}
// log2_of takes a power of two.
INLINE int log2_of(int power) { return 31 - clz(power); }
{{- end}}

{{- define "prefetch-bytes"}}1024{{end}}

{{- define "gemv-params" -}}
int m, int n, int block, int blocks, int slice_length, int conj,
    __global const elem_a* restrict a, long a_offset, long lda, __global const elem_x* restrict x, long x_offset, long x_inc,
    {{template "result-params" .Epilogue}}
{{- end}}

{{- /* The start of every kernel. The data lists the source, the number of outputs and that of terms. */}}
{{- define "gemv-slice" -}}
{{template "result-vector" (index . 0).Epilogue}}
  const int first_output = (int)((uint)get_group_id(0) % blocks) * block, slice = (uint)get_group_id(0) / blocks;
  const int from = slice * slice_length, to = from + min(slice_length, {{index . 2}} - from);
  const bool sliced = (int)get_num_groups(0) > blocks;
  __global num* slice_sums = partials + (partials_offset + (long)slice * {{index . 1}});
  a += a_offset, x += x_offset;
{{- end}}

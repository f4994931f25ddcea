
// ---- Realigning copy: a launch before the product, for operands whose rows are not aligned ----
//
// realign copies A and B, either of which may be empty, to rows that are aligned to 16 bytes. Sizes and
// strides are in bytes, and multiples of 2. A work-item writes one chunk of 16 bytes. What
// follows a row's last element is undefined.

// load_unaligned gives the 16 bytes at `from`, out of the aligned chunks that hold the first `bytes` of them.
INLINE uint4 load_unaligned(const __global char* from, long bytes) {
  const uint shift = (uint)(ulong)from % 16;
  const __global uint4* const chunks = (const __global uint4*)(from - shift);
  uint8 words = (uint8)(chunks[0], (uint4)(0));
  if (shift > 0 && shift + bytes > 16) words.hi = chunks[1];
  if (shift & 8) words = words.s23456700;
  if (shift & 4) words = words.s12345670;
  return shift & 2 ? words.s0123 >> 16 | words.s1234 << 16 : words.s0123;
}

INLINE void realign_chunk(uint chunk, uint rows, uint chunks_per_row, long row_bytes, const __global char* from, long ld, long stride, __global uint4* to) {
  const uint row = chunk / chunks_per_row;
  const long first = chunk % chunks_per_row * 16L;
  if (first < row_bytes) to[chunk] = load_unaligned(from + row / rows * stride + row % rows * ld + first, row_bytes - first);
}

__kernel void realign(
{{- range $i, $input := .Inputs}}{{$x := $input.Name}}{{if $i}},{{end}}
    uint {{$x}}_chunks, uint {{$x}}_rows, uint {{$x}}_chunks_per_row, long {{$x}}_row_bytes,
    const __global char* {{$x}}, long {{$x}}_offset, long ld{{$x}}, long {{$x}}_stride, __global uint4* {{$x}}_copy, long {{$x}}_copy_offset
{{- end}}) {
  const uint chunk = get_global_id(0);
  if (chunk < a_chunks)
    realign_chunk(chunk, a_rows, a_chunks_per_row, a_row_bytes, a + a_offset, lda, a_stride, a_copy + a_copy_offset);
  else if (chunk - a_chunks < b_chunks)
    realign_chunk(chunk - a_chunks, b_rows, b_chunks_per_row, b_row_bytes, b + b_offset, ldb, b_stride, b_copy + b_copy_offset);
}

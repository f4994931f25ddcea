{{- /* The data is an operand. An "index" counts the rows of op(A) or the columns of op(B). */ -}}
{{- $x := .Name}}{{$load := print "load_num_" $x}}
// index_{{$x}} places the element at k of {{if eq $x "a"}}row i of op(A){{else}}column i of op(B){{end}}.
INLINE long index_{{$x}}(long i, long k, long ld) { return {{if .KMajor}}i * ld + k{{else}}k * ld + i{{end}}; }
{{- if not .InPlace}}
{{- $a := .Loads.Arith}}

INLINE vec load_packed_{{$x}}(const {{.Space}} num* p) { return {{if eq $a.Lanes 1}}*p{{else}}vload{{$a.Suffix}}(0, (const {{.Space}} real*)p){{end}}; }
INLINE void store_packed_{{$x}}(vec v, {{.Space}} num* p) {
{{- if eq $a.Lanes 1}}
  *p = v;
{{- else}}
#ifdef __clang__
  // PoCL's vstore would write the vector in halves.
  typedef vec __attribute__((aligned(sizeof(real)))) unaligned_vec;
  *({{.Space}} unaligned_vec*)p = v;
#else
  vstore{{$a.Suffix}}(v, 0, ({{.Space}} real*)p);
#endif
{{- end}}
}

// pack_{{$x}} copies `count` {{if eq $x "a"}}rows of op(A){{else}}columns of op(B){{end}}, kc long, into panels of {{.Width}}, and pads the
// last panel as far as it is read. It reads the source in the order of its memory.
INLINE void pack_{{$x}}({{.Space}} num* to, const __global elem_{{$x}}* from, long ld, int count, int kc) {
  const int width = {{.Width}};
{{- if and .KMajor (eq $x "a")}}
  // A panel is [width][kc]: the micro-kernel broadcasts A's elements, so their order is free.
  for (long i = 0; i < count; i++) {
    long k = 0;
    for (; k + VW <= kc; k += VW) store_packed_a(load_vec_a(from + i * ld + k), to + i * kc + k);
    NO_UNROLL for (; k < kc; k++) to[i * kc + k] = load_num_a(from + i * ld + k);
  }
  for (long e = (long)count * kc; e < CEIL_DIV(count, width) * (long)width * kc; e++) to[e] = (num)(0);
{{- else}}
  // A panel is [kc][width].
  const int in_whole_panels = count / width * width;
{{- if and (eq $x "b") (not $a.Complex)}}
  // The last panel is read only up to the vector that holds its last column.
  if (count % VW)
    NO_UNROLL for (long k = 0; k < kc; k++) store_packed_b((vec)(0), to + (long)in_whole_panels * kc + k * width + count % width / VW * VW);
{{- else}}
  if (in_whole_panels < count)
    for (long e = 0; e < (long)width * kc; e++) to[(long)in_whole_panels * kc + e] = (num)(0);
{{- end}}
{{- if .KMajor}}
{{- $n := .TransposeBlock}}
{{- if gt $n 1}}
  // {{$n}}×{{$n}} blocks are transposed in registers, by splitting their elements into even and odd
  // ones log₂ {{$n}} times. Columns past the last repeat it, and their sums are dropped.
  typedef {{$a.Real}}{{$n}} block_row;
  for (long i = 0; i < count; i += {{$n}}) {
    {{.Space}} num* out = to + i / width * width * kc + i % width;
{{- range $r := $n}}
    const __global elem_b* in{{$r}} = from + min(i + {{$r}}, count - 1L) * ld;
{{- end}}
    long k = 0;
    NO_UNROLL for (; k + {{$n}} <= kc; k += {{$n}}) {
      block_row block[{{$n}}], split[{{$n}}];
{{- range $r := $n}}
      block[{{$r}}] = {{if $a.Half}}vload_{{$a.Type.Codec}}{{else}}vload{{end}}{{$n}}(0, in{{$r}} + k);
{{- end}}
      UNROLL for (int round = 1; round < {{$n}}; round *= 2) {
        UNROLL for (int r = 0; r < {{$n}} / 2; r++) {
          split[r] = (block_row)(block[2 * r].even, block[2 * r + 1].even);
          split[{{$n}} / 2 + r] = (block_row)(block[2 * r].odd, block[2 * r + 1].odd);
        }
        UNROLL for (int r = 0; r < {{$n}}; r++) block[r] = split[r];
      }
      UNROLL for (int r = 0; r < {{$n}}; r++) {{if eq $n $a.Width}}store_packed_b(block[r], {{else}}vstore{{$n}}(block[r], 0, {{end}}out + (k + r) * width);
    }
    NO_UNROLL for (; k < kc; k++)
      NO_UNROLL for (int r = 0; r < min({{$n}}L, count - i); r++) out[k * width + r] = load_num_b(from + (i + r) * ld + k);
  }
{{- else}}
  // A short run of K at a time keeps the lines of the panel in the L1 cache.
  for (long first = 0; first < count; first += width)
    for (long k0 = 0; k0 < kc; k0 += 32)
      for (long i = first; i < min(first + width, (long)count); i++)
        NO_UNROLL for (long k = k0; k < min(k0 + 32, (long)kc); k++) to[first * kc + k * width + i - first] = load_num_b(from + i * ld + k);
{{- end}}
{{- else}}
  for (long k0 = 0; k0 < kc; k0 += 8) {
    const long end = min(k0 + 8, (long)kc);
    for (long first = 0; first < in_whole_panels; first += width)
      NO_UNROLL for (long k = k0; k < end; k++) {
{{- if eq $x "b"}}
        UNROLL for (int i = 0; i < width; i += VW) store_packed_b(load_vec_b(from + k * ld + first + i), to + first * kc + k * width + i);
{{- else}}
        // All loads come first, so that the compiler can join them without restrict, which
        // Oclgrind cannot run in an inlined function.
        num column[{{.Width}}];
        UNROLL for (int i = 0; i < width; i++) column[i] = load_num_a(from + k * ld + first + i);
        UNROLL for (int i = 0; i < width; i++) to[first * kc + k * width + i] = column[i];
{{- end}}
      }
    NO_UNROLL for (long k = k0; k < end; k++) {
      {{.Space}} num* out = to + (long)in_whole_panels * kc + k * width - in_whole_panels;
      long i = in_whole_panels;
      NO_UNROLL for (; i + VW <= count; i += VW) store_packed_{{$x}}(load_vec_{{$x}}(from + k * ld + i), out + i);
      NO_UNROLL for (; i < count; i++) out[i] = {{$load}}(from + k * ld + i);
    }
  }
{{- end}}
{{- end}}
}
{{- if .Global}}

// pack_whole_{{$x}} packs the work-group's share of a batch, as [matrix][block of K][panel].
INLINE void pack_whole_{{$x}}(__global num* to, const __global elem_{{$x}}* from, long ld, long batch_stride, int batch, int count, int k, int block_k) {
  const long width = {{.Width}}, panels = CEIL_DIV(count, width), blocks = CEIL_DIV(k, block_k), all = batch * blocks * panels;
  for (long at = share_bound(all, 0), end = share_bound(all, 1), taken; at < end; at += taken) {
    const long matrix = at / panels / blocks, k0 = at / panels % blocks * block_k, first = at % panels * width;
    const int kc = min((long)block_k, k - k0);
    taken = min(end - at, panels - at % panels);
    pack_{{$x}}(to + ((matrix * k + k0) * panels * width + first * kc), from + (matrix * batch_stride + index_{{$x}}(first, k0, ld)), ld,
           min(taken * width, count - first), kc);
  }
}
{{- end}}
{{- end}}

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

// pack_{{$x}} copies `count` {{if eq $x "a"}}rows of op(A){{else}}columns of op(B){{end}}, kc long, into panels of {{.Width}}, and fills up the
// last panel with zeros. It reads the source in the order of its memory.
INLINE void pack_{{$x}}({{.Space}} num* restrict to, const __global elem_{{$x}}* restrict from, long ld, int count, int kc) {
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
  if (in_whole_panels < count)
    for (long e = 0; e < (long)width * kc; e++) to[(long)in_whole_panels * kc + e] = (num)(0);
{{- if .KMajor}}
  // Few rows of the source at a time, each for long, is what the hardware's prefetcher can follow.
  long i = 0;
{{- if .TransposesInRegisters}}
  typedef {{$a.Real}}4 real4_t;
  for (; i + 4 <= count; i += 4) {
    const __global elem_b* in = from + i * ld;
    {{.Space}} num* out = to + i / width * width * kc + i % width;
    long k = 0;
    _Pragma("unroll 4") for (; k + 4 <= kc; k += 4) {
{{- range $r := 4}}
      const real4_t r{{$r}} = {{if $a.Half}}vload_{{$a.Type.Codec}}4{{else}}vload4{{end}}(0, in + {{$r}} * ld + k);
{{- end}}
      const real4_t even01 = (real4_t)(r0.even, r1.even), odd01 = (real4_t)(r0.odd, r1.odd);
      const real4_t even23 = (real4_t)(r2.even, r3.even), odd23 = (real4_t)(r2.odd, r3.odd);
      vstore4((real4_t)(even01.even, even23.even), 0, out + k * width);
      vstore4((real4_t)(odd01.even, odd23.even), 0, out + (k + 1) * width);
      vstore4((real4_t)(even01.odd, even23.odd), 0, out + (k + 2) * width);
      vstore4((real4_t)(odd01.odd, odd23.odd), 0, out + (k + 3) * width);
    }
    NO_UNROLL for (; k < kc; k++)
      NO_UNROLL for (int r = 0; r < 4; r++) out[k * width + r] = load_num_b(in + r * ld + k);
  }
{{- end}}
  // The others go a short run of K at a time, which keeps the lines of the panel in the L1 cache.
  for (long end; i < count; i = end) {
    end = min((i / width + 1) * width, (long)count);
    {{.Space}} num* out = to + i / width * width * kc;
    for (long k0 = 0; k0 < kc; k0 += 32)
      for (long r = i; r < end; r++)
        NO_UNROLL for (long k = k0; k < min(k0 + 32, (long)kc); k++) out[k * width + r % width] = load_num_b(from + r * ld + k);
  }
{{- else}}
  for (long k0 = 0; k0 < kc; k0 += 8) {
    const long end = min(k0 + 8, (long)kc);
    for (long first = 0; first < in_whole_panels; first += width)
      NO_UNROLL for (long k = k0; k < end; k++) {
{{- if eq $x "b"}}
        UNROLL for (int i = 0; i < width; i += VW) store_packed_b(load_vec_b(from + k * ld + first + i), to + first * kc + k * width + i);
{{- else}}
        UNROLL for (int i = 0; i < width; i++) to[first * kc + k * width + i] = load_num_a(from + k * ld + first + i);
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

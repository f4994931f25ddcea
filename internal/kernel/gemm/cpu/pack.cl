{{- if not .InPlace}}
// pack_{{.Name}} copies lines into panels of {{.Width}}, each laid out as [depth][{{.Width}}], and
// fills up the last panel with zeros. It walks the source in the order of its memory.
INLINE void pack_{{.Name}}({{.Space}} num* restrict to, const __global elem* restrict from, long ld, int lines, int depth) {
  const int width = {{.Width}}, whole = lines / width * width;
{{- if .KMajor}}
  for (long first = 0; first < whole; first += width) {
    const __global elem* in = from + first * ld;
    {{.Space}} num* out = to + first * depth;
    // Few rows at a time, each for long, is what the hardware's prefetcher can follow.
    const int even = depth / 16 * 16;
{{- if .Quads}}
    for (long i = 0; i < width; i += 4)
      for (long top = 0; top < even; top += 16)
        UNROLL for (int step = 0; step < 16; step += 4) {
          const long d = top + step;
          {{- range $i := 4}}
          const real4_t r{{$i}} = vload4(0, in + (i + {{$i}}) * ld + d);
          {{- end}}
          const real4_t even01 = (real4_t)(r0.even, r1.even), odd01 = (real4_t)(r0.odd, r1.odd);
          const real4_t even23 = (real4_t)(r2.even, r3.even), odd23 = (real4_t)(r2.odd, r3.odd);
          vstore4((real4_t)(even01.even, even23.even), 0, out + d * width + i);
          vstore4((real4_t)(odd01.even, odd23.even), 0, out + (d + 1) * width + i);
          vstore4((real4_t)(even01.odd, even23.odd), 0, out + (d + 2) * width + i);
          vstore4((real4_t)(odd01.odd, odd23.odd), 0, out + (d + 3) * width + i);
        }
{{- else}}
    for (long top = 0; top < even; top += 16)
      for (int i = 0; i < width; i++)
        UNROLL for (int d = 0; d < 16; d++) out[(top + d) * width + i] = LOAD(in + i * ld + top + d);
{{- end}}
    for (long d = even; d < depth; d++)
      for (int i = 0; i < width; i++) out[d * width + i] = LOAD(in + i * ld + d);
  }
{{- else}}
  for (long top = 0; top < depth; top += 8)
    for (long first = 0; first < whole; first += width)
      for (long d = top; d < min(top + 8, (long)depth); d++)
        UNROLL for (int i = 0; i < width; i++) to[first * depth + d * width + i] = LOAD(from + d * ld + first + i);
{{- end}}
  if (whole == lines) return;
  to += (long)whole * depth;
  for (long d = 0; d < depth; d++) {
    UNROLL for (int i = 0; i < width; i++) to[d * width + i] = (num)(0);
    for (long i = whole; i < lines; i++) to[d * width + i - whole] = LOAD(from + {{if .KMajor}}i * ld + d{{else}}d * ld + i{{end}});
  }
}
{{- end}}

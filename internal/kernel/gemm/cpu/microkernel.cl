{{- $vectors := .Vectors}}{{$complex := .Arith.Complex}}{{$nextType := "elem_a"}}{{if .A.Global}}{{$nextType = "num"}}{{end}}
{{- $acrossA := and (ge .Prefetch 2) .A.InPlace (not .A.KMajor)}}
{{- if .HasNarrowTiles}}
// narrow_mainloop sums only the first `vectors` of each row of a tile, for the last panel of B.
// It is inlined once for each number, and so is kept short.
INLINE void narrow_mainloop(vec* sums, const int vectors, const {{.A.Space}} {{.A.PanelType}}* a, const long* rows, long a_step,
                            const {{.B.Space}} {{.B.PanelType}}* b, long b_step, int kc, const __global {{$nextType}}* next_a, int next_step) {
  vec c[MR][NR / VW];
  UNROLL for (int i = 0; i < MR; i++) UNROLL for (int j = 0; j < vectors; j++) c[i][j] = 0;
  _Pragma("unroll 2") for (int k = 0; k < kc; k++, a += a_step, b += b_step) {
{{- if $acrossA}}
    PREFETCH(a + 2 * CACHE_LINE, 2);
{{- else if ge .Prefetch 2}}
    PREFETCH(next_a + (uint)k / {{.Unroll}} * next_step, 2);
{{- end}}
    UNROLL for (int i = 0; i < MR; i++) {
      const num x = {{if .A.InPlace}}load_num_a{{else}}*{{end}}(a + rows[i]);
      UNROLL for (int j = 0; j < vectors; j++) c[i][j] += x * {{if .B.InPlace}}load_vec_b{{else}}load_packed_b{{end}}(b + j * VW);
    }
  }
  UNROLL for (int i = 0; i < MR; i++) UNROLL for (int j = 0; j < vectors; j++) sums[i * (NR / VW) + j] = c[i][j];
}
{{end}}
// microkernel adds the product of two panels, kc long, to the tile of C at (row, col). A panel
// of B in place may start `overlap` columns before that. Meanwhile it prefetches next_a[0],
// next_a[next_step] and so on.
INLINE void microkernel(const {{.A.Space}} {{.A.PanelType}}* a, long lda, const {{.B.Space}} {{.B.PanelType}}* b, long ldb, int kc,
                        output out, int row, int col, int overlap,
                        const __global {{$nextType}}* next_a, int next_step) {
  const long a_step = {{if .A.KMajor}}1{{else if .A.InPlace}}lda{{else}}MR{{end}}, b_step = {{if .B.InPlace}}ldb{{else}}NR{{end}};
{{- if .A.InPlace}}
  // Rows past the last repeat it, and their sums are dropped.
{{- end}}
{{- range $i := .A.Width}}
  const long row{{$i}} = {{if $.A.InPlace}}index_a(min({{$i}}, out.m - row - 1), 0, lda){{else if $.A.KMajor}}{{$i}}L * kc{{else}}{{$i}}{{end}};
{{- end}}
  vec sums[MR * NR / VW];
{{- if .HasNarrowTiles}}
  if (out.n - col <= NR - VW) {
    const long rows[MR] = { {{- range $i := .A.Width}}{{if $i}}, {{end}}row{{$i}}{{end -}} };
    UNROLL for (int vectors = 1; vectors < NR / VW; vectors++)
      if (vectors == CEIL_DIV(out.n - col, VW)) narrow_mainloop(sums, vectors, a, rows, a_step, b, b_step, kc, next_a, next_step);
    store_tile(out, sums, row, col - overlap, overlap);
    return;
  }
{{- end}}
{{- if $complex}}
  // A complex product is kept as two sums, c for A's real part and d for its imaginary
  // part, so that the loop holds no shuffle.
{{- end}}
{{- range $i := .A.Width}}
  vec {{range $j := $vectors}}{{if $j}}, {{end}}c{{$i}}_{{$j}} = 0{{if $complex}}, d{{$i}}_{{$j}} = 0{{end}}{{end}};
{{- end}}
  __global elem* c = address_in(out, row, col - overlap);
{{- if and .Prefetch (not .Transposed)}}
  UNROLL for (int i = 0; i < MR; i++) {
    UNROLL for (int j = 0; j < NR; j += CACHE_LINE) PREFETCH(c + i * out.ldc + j, 1);
    PREFETCH(c + i * out.ldc + NR - 1, 1);
  }
{{- end}}
  NO_UNROLL for (int left = kc / {{.Unroll}}; left > 0; left--, a += {{.Unroll}} * a_step, b += {{.Unroll}} * b_step) {
{{- if and (ge .Prefetch 2) (not $acrossA)}}
    PREFETCH(next_a, 2);
    next_a += next_step;
{{- end}}
{{- range $u := .Unroll}}
{{- if $acrossA}}
    PREFETCH(a + {{$u}} * a_step + 2 * CACHE_LINE, 2); // for the panels that follow
{{- end}}
{{- if eq $.Prefetch 3}}
    UNROLL for (int j = 0; j < NR; j += CACHE_LINE) PREFETCH(b + {{if $.B.InPlace}}{{$u}} * b_step + 2 * NR{{else}}({{$u}} + 8) * b_step{{end}} + j, 1);
{{- end}}
    {{template "outer-product" list $ $u}}
{{- end}}
  }
  NO_UNROLL for (int left = kc % {{.Unroll}}; left > 0; left--, a += a_step, b += b_step)
    {{template "outer-product" list . 0}}
{{- if $complex}}
{{- range $i := .A.Width}}{{range $j := $vectors}}
  c{{$i}}_{{$j}} = {{if $.B.Conj}}VCONJ{{end}}(c{{$i}}_{{$j}} {{if eq $.A.Conj $.B.Conj}}+{{else}}-{{end}} VTIMES_I(d{{$i}}_{{$j}}));
{{- end}}{{end}}
{{- end}}

{{- if not (or .Transposed .Epilogue.Fused)}}

  // A tile with all its columns goes straight from the registers.
  const int rows_inside = out.m - row;
  if (col + NR <= out.n && ALL_TOUCHED(row, col, MR, NR)) {
    if (IS_ZERO(out.beta)) {
{{- range $i := .A.Width}}{{template "return-below-last-row" $i}}{{range $j := $vectors}}
      store_vec(vmul(SPLAT(out.alpha), c{{$i}}_{{$j}}), c + {{$i}} * out.ldc + {{$j}} * VW);
{{- end}}{{end}}
    } else if (IS_ONE(out.beta)) { // as in every block of K but the first
{{- range $i := .A.Width}}{{template "return-below-last-row" $i}}{{range $j := $vectors}}
      add_to(out, c{{$i}}_{{$j}}, c + {{$i}} * out.ldc + {{$j}} * VW);
{{- end}}{{end}}
    } else {
{{- range $i := .A.Width}}{{template "return-below-last-row" $i}}{{range $j := $vectors}}
      scale_and_add_to(out, c{{$i}}_{{$j}}, c + {{$i}} * out.ldc + {{$j}} * VW);
{{- end}}{{end}}
    }
    return;
  }
{{- end}}
{{- range $i := .A.Width}}
 {{range $j := $vectors}} sums[{{$i}} * NR / VW + {{$j}}] = c{{$i}}_{{$j}};{{end}}
{{- end}}
  store_tile(out, sums, row, col - overlap, overlap);
}

{{- define "return-below-last-row"}}{{if .}}
      if (rows_inside == {{.}}) return;
{{- end}}{{end}}

{{- /* One step along K: the outer product of a column of A's panel and a row of B's. */}}
{{- define "outer-product"}}{{$s := index . 0}}{{$u := index . 1 -}}
    {
{{- range $j := $s.Vectors}}
      const vec b{{$j}} = {{if $s.B.InPlace}}load_vec_b{{else}}load_packed_b{{end}}(b + {{$u}} * b_step + {{$j}} * VW);
{{- end}}
{{- range $i := $s.A.Width}}
      const num a{{$i}} = {{if $s.A.InPlace}}load_num_a{{else}}*{{end}}(a + row{{$i}} + {{$u}} * a_step);
     {{range $j := $s.Vectors}}
{{- if $s.Arith.Complex}} c{{$i}}_{{$j}} += a{{$i}}.x * b{{$j}}; d{{$i}}_{{$j}} += a{{$i}}.y * b{{$j}};
{{- else}} c{{$i}}_{{$j}} += a{{$i}} * b{{$j}};{{end}}
{{- end}}
{{- end}}
    }
{{- end}}

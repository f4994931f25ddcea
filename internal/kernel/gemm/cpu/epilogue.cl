
// An output is one m×n matrix C, with the scalars for one block of K.
typedef struct {
  __global elem* c;
  long ldc;
  num alpha, beta;
  int m, n;
{{- if .Epilogue.Fused}}
  // The bias and the activation apply only with the last block of K, to the whole sum.
  int last_block;
{{- end}}
{{- if .Epilogue.Bias}}
  const __global elem* bias;
  long bias_inc;
{{- end}}
} output;

INLINE __global elem* address_in(output out, long row, long col) {
  return out.c + {{if .Transposed}}(col * out.ldc + row); // C is stored transposed{{else}}(row * out.ldc + col);{{end}}
}

// plus_scaled is alpha·sum + beta·old. A complex product with 1 would turn an infinity into NaN.
INLINE vec plus_scaled(output out, vec sum, vec old) {
  return vmadd(SPLAT(out.alpha), sum, {{if .Arith.Complex}}IS_ONE(out.beta) ? old : {{end}}vmul(SPLAT(out.beta), old));
}

INLINE void add_to(output out, vec sum, __global elem* p) { store_vec(vmadd(SPLAT(out.alpha), sum, load_vec(p)), p); }
INLINE void scale_and_add_to(output out, vec sum, __global elem* p) { store_vec(plus_scaled(out, sum, load_vec(p)), p); }

typedef union { vec all; num lane[VW]; } lanes;
{{- if .MasksLanes}}

// AVX-512 runs a loop over some of a vector's lanes as one masked load or store.
#ifdef __x86_64__
#define MASKED _Pragma("clang loop vectorize_width({{.Arith.Width}}) unroll(disable)")
#else
#define MASKED NO_UNROLL
#endif
{{- end}}

// load_lanes loads the lanes `from` to `to` of a vector whose elements lie inc apart. The others are 0.
INLINE vec load_lanes(const __global elem* p, long inc, int from, int to) {
  if (inc == 1 && to - from == VW) return load_vec(p);
  lanes v;
{{- if .MasksLanes}}
  if (inc == 1) {
    MASKED for (int l = 0; l < VW; l++) v.lane[l] = l >= from && l < to ? p[l] : 0;
    return v.all;
  }
{{- end}}
  v.all = 0;
  NO_UNROLL for (int l = from; l < to; l++) v.lane[l] = load_num(p + l * inc);
  return v.all;
}

INLINE void store_lanes(vec all, __global elem* p, long inc, int from, int to) {
  if (inc == 1 && to - from == VW) {
    store_vec(all, p);
  } else {
    lanes v;
    v.all = all;
{{- if .MasksLanes}}
    // Only C is stored, and inc is 1 as it is not transposed.
    MASKED for (int l = 0; l < VW; l++) if (l >= from && l < to) p[l] = v.lane[l];
{{- else}}
    NO_UNROLL for (int l = from; l < to; l++) STORE(v.lane[l], p + l * inc);
{{- end}}
  }
}

{{if .StoresColumns -}}
// store_columns is the epilogue for a tile with all its rows. Each of its columns lies along a stored row of C.
INLINE void store_columns(output out, const vec* sums, int row, int col, int overlap) {
  const num* from = (const num*)sums + overlap;
  __global elem* to = address_in(out, row, col + overlap);
  NO_UNROLL for (int left = min(NR, out.n - col) - overlap; left > 0; left--, from++, to += out.ldc) {
    num column[MR];
    UNROLL for (int i = 0; i < MR; i++) column[i] = out.alpha * from[i * NR];
    if (!IS_ZERO(out.beta)) UNROLL for (int i = 0; i < MR; i++) column[i] += out.beta * load_num(to + i);
    UNROLL for (int i = 0; i < MR; i++) STORE(column[i], to + i);
  }
}

{{end -}}
// store_tile is the epilogue for any tile. It leaves out the first `overlap` columns, and
// what lies outside the matrix or its triangle.
INLINE void store_tile(output out, const vec* sums, int row, int col, int overlap) {
{{- if .StoresColumns}}
  if (row + MR <= out.m) {
    store_columns(out, sums, row, col, overlap);
    return;
  }
{{- end}}
  const long inc = {{if .Transposed}}out.ldc{{else}}1{{end}};
  const int rows = min(MR, out.m - row), cols = min(NR, out.n - col);
  NO_UNROLL for (int j = 0; j < cols; j += VW) {
    const int first_lane = max(overlap - j, 0), end_lane = min(cols - j, VW);
{{- if .Epilogue.BiasPerCol}}
    const vec bias = load_lanes(out.bias + (col + j) * out.bias_inc, out.bias_inc, first_lane, end_lane);
{{- end}}
    NO_UNROLL for (int i = 0; i < rows; i++) {
      const int from = {{if .Triangle.Upper}}max(first_lane, row + i - (col + j)){{else}}first_lane{{end}};
      const int to = {{if .Triangle.Lower}}min(end_lane, row + i - (col + j) + 1){{else}}end_lane{{end}};
      __global elem* p = address_in(out, row + i, col + j);
      vec v = sums[i * (NR / VW) + j / VW];
      v = IS_ZERO(out.beta) ? vmul(SPLAT(out.alpha), v) : plus_scaled(out, v, load_lanes(p, inc, from, to));
{{- if .Epilogue.Fused}}
      if (out.last_block)
        v = vactivate(v{{if .Epilogue.BiasPerCol}} + bias{{else if .Epilogue.BiasPerRow}} + load_num(out.bias + (row + i) * out.bias_inc){{end}});
{{- end}}
      store_lanes(v, p, inc, from, to);
    }
  }
}

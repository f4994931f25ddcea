// The leaves of trsm and trmm. A work-group holds LEAF rows and BLOCK_COLS columns of b in local
// memory, and applies the leaf of a to them in panels of STEP columns. An upper triangle is
// read backwards, which makes it a lower one. Any size, offset and stride will do.
{{template "level3.cl" .Arith}}
#define LEAF {{.Leaf}}
#define BLOCK_COLS {{.BlockCols}}
#define STEP {{.Step}}
#define WORK_GROUP {{.WorkGroup}}
// THREADS_PER_ROW work-items share a row's vectors.
#define THREADS_PER_ROW (WORK_GROUP < BLOCK_COLS / VW ? WORK_GROUP : BLOCK_COLS / VW)
#define BARRIER {{if gt .WorkGroup 1}}barrier(CLK_LOCAL_MEM_FENCE){{end}}
// An infinite complex number times 1 would have a NaN part.
INLINE num scaled(num alpha, num v) { return {{if .Arith.Complex}}IS_ONE(alpha) ? v : {{end}}mul(alpha, v); }
INLINE vec vscaled(num alpha, vec v) { return {{if .Arith.Complex}}IS_ONE(alpha) ? v : {{end}}vmul(SPLAT(alpha), v); }

typedef union { vec vectors[BLOCK_COLS / VW + 1]; num nums[BLOCK_COLS + VW]; } b_tile_row;
typedef struct { num at[STEP + {{.Pad}}]; } __attribute__((aligned(16))) panel_row;

// A window is a leaf's part of a matrix. One of `row` and `col` is 1 or −1.
typedef struct { __global elem* first; long row, col; int rows, cols; } window;
#define PLACE(w, i, j) (w.first + ((i) * w.row + (j) * w.col))

// coefficient is an element of the leaf, which is filled up with zeros and a diagonal of ones.
INLINE num coefficient(window a, int i, int j, int unit) {
  num v = i == j ? ONE : (num)(0);
  if (i < a.rows && j + unit <= i) v = *PLACE(a, i, j);
  return v;
}
{{if eq .WorkGroup 1}}
INLINE void load(__local b_tile_row* x, window b, num alpha) {
  const int whole = b.col == 1 ? b.cols / VW : 0;
  for (int i = 0; i < CEIL_DIV(b.rows, STEP) * STEP; i++) {
    int j = 0;
    for (; j < (i < b.rows ? whole : 0); j++) x[i].vectors[j] = vscaled(alpha, VLOAD(PLACE(b, i, j * VW)));
    for (j = i < b.rows ? b.cols / VW : 0; j < CEIL_DIV(b.cols, VW); j++) x[i].vectors[j] = (vec)(0);
  }
  for (int j = whole * VW; j < b.cols; j++)
    for (int i = 0; i < b.rows; i++) x[i].nums[j] = scaled(alpha, *PLACE(b, i, j));
}

INLINE void store(const __local b_tile_row* x, window b) {
  const int whole = b.col == 1 ? b.cols / VW : 0;
  for (int i = 0; i < b.rows; i++)
    for (int j = 0; j < whole; j++) VSTORE(x[i].vectors[j], PLACE(b, i, j * VW));
  for (int j = whole * VW; j < b.cols; j++)
    for (int i = 0; i < b.rows; i++) *PLACE(b, i, j) = x[i].nums[j];
}
{{- else}}
// The block's elements are numbered along rows or down columns, whichever are adjacent in
// memory. Work-item t takes elements t, t + WORK_GROUP and so on, with IN_FLIGHT loads at once.
#define PER_THREAD (LEAF * BLOCK_COLS / WORK_GROUP)
#define IN_FLIGHT (PER_THREAD < 16 ? PER_THREAD : 16)
INLINE int row_of(bool by_rows, uint e) { return by_rows ? e / BLOCK_COLS : e % LEAF; }
INLINE int col_of(bool by_rows, uint e) { return by_rows ? e % BLOCK_COLS : e / LEAF; }

INLINE void load_by(bool by_rows, __local b_tile_row* x, window b, num alpha) {
  const int i = row_of(by_rows, LOCAL_ID % WORK_GROUP), j = col_of(by_rows, LOCAL_ID % WORK_GROUP);
  b.first = PLACE(b, i, j);
  _Pragma("nounroll") for (uint first = 0; first < PER_THREAD; first += IN_FLIGHT) {
    num fetched[IN_FLIGHT];
    UNROLL for (uint f = 0; f < IN_FLIGHT; f++) {
      const int di = row_of(by_rows, (first + f) * WORK_GROUP), dj = col_of(by_rows, (first + f) * WORK_GROUP);
      fetched[f] = di < b.rows - i && dj < b.cols - j ? *PLACE(b, di, dj) : (num)(0);
    }
    UNROLL for (uint f = 0; f < IN_FLIGHT; f++) {
      const int di = row_of(by_rows, (first + f) * WORK_GROUP), dj = col_of(by_rows, (first + f) * WORK_GROUP);
      x[i + di].nums[j + dj] = scaled(alpha, fetched[f]);
    }
  }
}

INLINE void store_by(bool by_rows, const __local b_tile_row* x, window b) {
  const int i = row_of(by_rows, LOCAL_ID % WORK_GROUP), j = col_of(by_rows, LOCAL_ID % WORK_GROUP);
  b.first = PLACE(b, i, j);
  _Pragma("nounroll") for (uint first = 0; first < PER_THREAD; first += IN_FLIGHT)
    UNROLL for (uint f = 0; f < IN_FLIGHT; f++) {
      const int di = row_of(by_rows, (first + f) * WORK_GROUP), dj = col_of(by_rows, (first + f) * WORK_GROUP);
      if (di < b.rows - i && dj < b.cols - j) *PLACE(b, di, dj) = x[i + di].nums[j + dj];
    }
}

INLINE void load(__local b_tile_row* x, window b, num alpha) {
  if (b.col == 1) load_by(true, x, b, alpha); else load_by(false, x, b, alpha);
}

INLINE void store(const __local b_tile_row* x, window b) {
  if (b.col == 1) store_by(true, x, b); else store_by(false, x, b);
}

// Each work-item prefetches PREFETCHED elements of the next panel into registers. 32 work-items
// take 8 rows and 4 columns, which suits both orders of a.
#define PREFETCHED (LEAF * STEP / WORK_GROUP)
INLINE int prefetched_row(int e) { return LOCAL_ID / 4 % 8 + (LOCAL_ID % WORK_GROUP + e * WORK_GROUP) / (8 * STEP) * 8; }
INLINE int prefetched_col(int e) { return LOCAL_ID % 4 + (LOCAL_ID % WORK_GROUP + e * WORK_GROUP) / 32 % (STEP / 4) * 4; }
{{- end}}

// divide scales a complex divisor by its larger part, so that no square overflows.
INLINE vec divide(vec v, num d) {
{{- if .Arith.Complex}}
  const bool wide = fabs(d.x) >= fabs(d.y);
  const real large = wide ? d.x : d.y, small = wide ? d.y : d.x, ratio = small / large;
  const num turn = wide ? (num)(1, -ratio) : (num)(ratio, -1);
  return vmul(SPLAT(turn), v) / (small * ratio + large);
{{- else}}
  return v / d;
{{- end}}
}

// diagonal_block multiplies or solves with the panel's first STEP rows.
INLINE void diagonal_block(bool solve, __local b_tile_row* x, const __local panel_row* panel, int vectors, int unit) {
  for (int j = LOCAL_ID; j < vectors; j += WORK_GROUP) {
    vec v[STEP];
    UNROLL for (int k = 0; k < STEP; k++) v[k] = x[k].vectors[j];
    if (solve) UNROLL for (int k = 0; k < STEP; k++) {
      v[k] = {{if .Arith.Complex}}unit ? v[k] : {{end}}divide(v[k], panel[k].at[k]);
      UNROLL for (int i = 0; i < STEP; i++) if (i > k) v[i] = vmadd(SPLAT(-panel[i].at[k]), v[k], v[i]);
    } else UNROLL for (int i = STEP - 1; i >= 0; i--) {
      v[i] = {{if .Arith.Complex}}unit ? v[i] : {{end}}vmul(SPLAT(panel[i].at[i]), v[i]);
      UNROLL for (int k = 0; k < STEP; k++) if (k < i) v[i] = vmadd(SPLAT(panel[i].at[k]), v[k], v[i]);
    }
    UNROLL for (int k = 0; k < STEP; k++) x[k].vectors[j] = v[k];
  }
}

// update_below adds the products of the panel's other rows, or for a solve subtracts them.
INLINE void update_below(bool solve, __local b_tile_row* x, const __local panel_row* panel, int rows, int vectors) {
  const int first = STEP + LOCAL_ID / THREADS_PER_ROW;
  for (int j = LOCAL_ID % THREADS_PER_ROW; j < (first < rows ? vectors : 0); j += THREADS_PER_ROW) {
    vec v[STEP];
    UNROLL for (int k = 0; k < STEP; k++) v[k] = solve ? -x[k].vectors[j] : x[k].vectors[j];
    _Pragma("unroll 2") for (int i = first; i < rows; i += WORK_GROUP / THREADS_PER_ROW) {
      vec sum = x[i].vectors[j];
      UNROLL for (int k = 0; k < STEP; k++) sum = vmadd(SPLAT(panel[i].at[k]), v[k], sum);
      x[i].vectors[j] = sum;
    }
  }
}

// panel_column is the first column of a step's panel. A solve walks forwards. A product
// walks backwards, so that it reads rows before it replaces them.
INLINE int panel_column(bool solve, int steps, int step) { return (solve ? step : steps - 1 - step) * STEP; }

{{- define "leaf-params" -}}
const __global STRIDED(a), __global STRIDED(b), __global STRIDED(copy),
    int order, int count, num alpha, int lower, int unit, int conj
{{- end}}

INLINE void leaf(bool solve, __local b_tile_row* x, __local panel_row* panel, {{template "leaf-params"}}) {
  const uint col_blocks = CEIL_DIV(count, BLOCK_COLS), group = get_group_id(0);
  const int row0 = group / col_blocks * LEAF, col0 = group % col_blocks * BLOCK_COLS, rows = min(LEAF, order - row0), cols = min(BLOCK_COLS, count - col0);
  const int start = lower ? row0 : row0 + rows - 1, sign = lower ? 1 : -1, steps = CEIL_DIV(rows, STEP), vectors = CEIL_DIV(cols, VW);
  const window of_a = {(__global elem*)AT(a, start, start), sign * a_row, sign * a_col, rows, rows};
  const window of_b = {AT(b, start, col0), sign * b_row, b_col, rows, cols};
{{- if gt .WorkGroup 1}}
  num prefetched[PREFETCHED];
  UNROLL for (int e = 0; e < PREFETCHED; e++) prefetched[e] = coefficient(of_a, prefetched_row(e), panel_column(solve, steps, 0) + prefetched_col(e), unit);
{{- end}}
  load(x, of_b, alpha);
  BARRIER;
  if (!solve && copy_row != 0) {
    const window of_copy = {AT(copy, start, col0), sign * copy_row, copy_col, rows, cols};
    store(x, of_copy);
  }
  for (int step = 0; step < steps; step++) {
    const int p = panel_column(solve, steps, step);
{{- if gt .WorkGroup 1}}
    UNROLL for (int e = 0; e < PREFETCHED; e++) panel[prefetched_row(e)].at[prefetched_col(e)] = conj_if(prefetched[e], conj);
    if (step + 1 < steps) UNROLL for (int e = 0; e < PREFETCHED; e++) prefetched[e] = coefficient(of_a, prefetched_row(e), panel_column(solve, steps, step + 1) + prefetched_col(e), unit);
{{- else}}
    _Pragma("nounroll") for (int i = p; i < p + STEP; i++)
      _Pragma("nounroll") for (int k = 0; k < STEP; k++) panel[i].at[k] = conj_if(coefficient(of_a, i, p + k, unit), conj);
    for (int i = p + STEP; i < rows; i++) UNROLL for (int k = 0; k < STEP; k++) panel[i].at[k] = conj_if(*PLACE(of_a, i, p + k), conj);
{{- end}}
    BARRIER;
    if (solve) diagonal_block(solve, x + p, panel + p, vectors, unit); else update_below(solve, x + p, panel + p, rows - p, vectors);
    BARRIER;
    if (solve) update_below(solve, x + p, panel + p, rows - p, vectors); else diagonal_block(solve, x + p, panel + p, vectors, unit);
    BARRIER;
  }
  store(x, of_b);
}
{{- range $name := list "trsm" "trmm"}}

__kernel GROUP_SIZE(WORK_GROUP) void {{$name}}({{template "leaf-params"}}) {
  __local b_tile_row x[LEAF];
  __local panel_row panel[LEAF];
  leaf({{eq $name "trsm"}}, x, panel, a, a_offset, a_row, a_col, b, b_offset, b_row, b_col, copy, copy_offset, copy_row, copy_col,
       order, count, alpha, lower, unit, conj);
}
{{- end}}

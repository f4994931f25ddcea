// The leaves of trsm and trmm. A work-group holds LEAF rows and BLOCK_COLS columns of b in local
// memory, and passes the leaf of a by them in panels of STEP columns. An upper diagonal_block is
// read backwards, which makes it a lower one. Any size, offset and stride will do.
{{template "level3.cl" .Arith}}
#define LEAF {{.Leaf}}
#define BLOCK_COLS {{.BlockCols}}
#define STEP {{.Step}}
#define WORK_GROUP {{.WorkGroup}}
#define PARAMS const __global STRIDED(a), __global STRIDED(b), __global STRIDED(copy), int order, int count, num alpha, \
    int lower, int unit, int conj
// ACROSS work-items share a row's vectors.
#define ACROSS (WORK_GROUP < BLOCK_COLS / VW ? WORK_GROUP : BLOCK_COLS / VW)
#define EACH_OF_STEP(k) UNROLL for (int k = 0; k < STEP; k++)
#define BARRIER {{if gt .WorkGroup 1}}barrier(CLK_LOCAL_MEM_FENCE){{end}}
// An infinite complex number times 1 would have a NaN part.
#define SCALED(times, factor, v) ({{if .Arith.Complex}}IS_ONE(alpha) ? (v) : {{end}}times(factor, v))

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
    for (; j < (i < b.rows ? whole : 0); j++) x[i].vectors[j] = SCALED(vmul, SPLAT(alpha), VLOAD(PLACE(b, i, j * VW)));
    for (j = i < b.rows ? b.cols / VW : 0; j < CEIL_DIV(b.cols, VW); j++) x[i].vectors[j] = (vec)(0);
  }
  for (int j = whole * VW; j < b.cols; j++)
    for (int i = 0; i < b.rows; i++) x[i].nums[j] = SCALED(mul, alpha, *PLACE(b, i, j));
}

INLINE void store(const __local b_tile_row* x, window b) {
  const int whole = b.col == 1 ? b.cols / VW : 0;
  for (int i = 0; i < b.rows; i++)
    for (int j = 0; j < whole; j++) VSTORE(x[i].vectors[j], PLACE(b, i, j * VW));
  for (int j = whole * VW; j < b.cols; j++)
    for (int i = 0; i < b.rows; i++) *PLACE(b, i, j) = x[i].nums[j];
}
{{- else}}
// Neighbouring items take elements that are adjacent in memory. An item's other elements
// lie DOWN and ALONG from its first, which is the same for all items.
#define SHARE (LEAF * BLOCK_COLS / WORK_GROUP)
#define FLIGHT (SHARE < 16 ? SHARE : 16)
#define ROW_OF(n) (by_rows ? (n) / BLOCK_COLS : (n) % LEAF)
#define COL_OF(n) (by_rows ? (n) % BLOCK_COLS : (n) / LEAF)
#define EACH_FLIGHT _Pragma("nounroll") for (uint first = 0; first < SHARE; first += FLIGHT)
#define EACH_IN_FLIGHT UNROLL for (uint f = 0; f < FLIGHT; f++)
#define DOWN ((int)ROW_OF((first + f) * WORK_GROUP))
#define ALONG ((int)COL_OF((first + f) * WORK_GROUP))
#define INSIDE (DOWN < b.rows - i && ALONG < b.cols - j)

INLINE void load_by(bool by_rows, __local b_tile_row* x, window b, num alpha) {
  const int i = ROW_OF(LOCAL_ID % WORK_GROUP), j = COL_OF(LOCAL_ID % WORK_GROUP);
  b.first = PLACE(b, i, j);
  EACH_FLIGHT {
    num fetched[FLIGHT];
    EACH_IN_FLIGHT fetched[f] = INSIDE ? *PLACE(b, DOWN, ALONG) : (num)(0);
    EACH_IN_FLIGHT x[i + DOWN].nums[j + ALONG] = SCALED(mul, alpha, fetched[f]);
  }
}

INLINE void store_by(bool by_rows, const __local b_tile_row* x, window b) {
  const int i = ROW_OF(LOCAL_ID % WORK_GROUP), j = COL_OF(LOCAL_ID % WORK_GROUP);
  b.first = PLACE(b, i, j);
  EACH_FLIGHT EACH_IN_FLIGHT if (INSIDE) *PLACE(b, DOWN, ALONG) = x[i + DOWN].nums[j + ALONG];
}

INLINE void load(__local b_tile_row* x, window b, num alpha) {
  if (b.col == 1) load_by(true, x, b, alpha); else load_by(false, x, b, alpha);
}

INLINE void store(const __local b_tile_row* x, window b) {
  if (b.col == 1) store_by(true, x, b); else store_by(false, x, b);
}

// 32 items fetch 8 rows and 4 columns of a panel, which suits both orders of a.
#define AHEAD (LEAF * STEP / WORK_GROUP)
#define EACH_AHEAD UNROLL for (int e = 0; e < AHEAD; e++)
#define PANEL_ROW ((int)(LOCAL_ID / 4 % 8 + (LOCAL_ID % WORK_GROUP + e * WORK_GROUP) / (8 * STEP) * 8))
#define PANEL_COL ((int)(LOCAL_ID % 4 + (LOCAL_ID % WORK_GROUP + e * WORK_GROUP) / 32 % (STEP / 4) * 4))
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
    EACH_OF_STEP(k) v[k] = x[k].vectors[j];
    if (solve) EACH_OF_STEP(k) {
      v[k] = {{if .Arith.Complex}}unit ? v[k] : {{end}}divide(v[k], panel[k].at[k]);
      EACH_OF_STEP(i) if (i > k) v[i] = vmadd(SPLAT(-panel[i].at[k]), v[k], v[i]);
    } else UNROLL for (int i = STEP - 1; i >= 0; i--) {
      v[i] = {{if .Arith.Complex}}unit ? v[i] : {{end}}vmul(SPLAT(panel[i].at[i]), v[i]);
      EACH_OF_STEP(k) if (k < i) v[i] = vmadd(SPLAT(panel[i].at[k]), v[k], v[i]);
    }
    EACH_OF_STEP(k) x[k].vectors[j] = v[k];
  }
}

// update_below adds the products of the panel's other rows, or for a solve subtracts them.
INLINE void update_below(bool solve, __local b_tile_row* x, const __local panel_row* panel, int rows, int vectors) {
  const int first = STEP + LOCAL_ID / ACROSS;
  for (int j = LOCAL_ID % ACROSS; j < (first < rows ? vectors : 0); j += ACROSS) {
    vec v[STEP];
    EACH_OF_STEP(k) v[k] = solve ? -x[k].vectors[j] : x[k].vectors[j];
    _Pragma("unroll 2") for (int i = first; i < rows; i += WORK_GROUP / ACROSS) {
      vec sum = x[i].vectors[j];
      EACH_OF_STEP(k) sum = vmadd(SPLAT(panel[i].at[k]), v[k], sum);
      x[i].vectors[j] = sum;
    }
  }
}

INLINE void leaf(bool solve, __local b_tile_row* x, __local panel_row* panel, PARAMS) {
  const uint col_blocks = CEIL_DIV(count, BLOCK_COLS), group = get_group_id(0);
  const int top = group / col_blocks * LEAF, left = group % col_blocks * BLOCK_COLS, rows = min(LEAF, order - top), cols = min(BLOCK_COLS, count - left);
  const int start = lower ? top : top + rows - 1, sign = lower ? 1 : -1, steps = CEIL_DIV(rows, STEP), vectors = CEIL_DIV(cols, VW);
  const window of_a = {(__global elem*)AT(a, start, start), sign * a_row, sign * a_col, rows, rows};
  const window of_b = {AT(b, start, left), sign * b_row, b_col, rows, cols};
  // A solve walks forwards. A product walks backwards, so that it reads rows before it replaces them.
#define COLUMN(step) ((solve ? (step) : steps - 1 - (step)) * STEP)
{{- if gt .WorkGroup 1}}
  num ahead[AHEAD];
  EACH_AHEAD ahead[e] = coefficient(of_a, PANEL_ROW, COLUMN(0) + PANEL_COL, unit);
{{- end}}
  load(x, of_b, alpha);
  BARRIER;
  if (!solve && copy_row != 0) {
    const window of_copy = {AT(copy, start, left), sign * copy_row, copy_col, rows, cols};
    store(x, of_copy);
  }
  for (int step = 0; step < steps; step++) {
    const int p = COLUMN(step);
{{- if gt .WorkGroup 1}}
    EACH_AHEAD panel[PANEL_ROW].at[PANEL_COL] = conj_if(ahead[e], conj);
    if (step + 1 < steps) EACH_AHEAD ahead[e] = coefficient(of_a, PANEL_ROW, COLUMN(step + 1) + PANEL_COL, unit);
{{- else}}
    _Pragma("nounroll") for (int i = p; i < p + STEP; i++)
      _Pragma("nounroll") for (int k = 0; k < STEP; k++) panel[i].at[k] = conj_if(coefficient(of_a, i, p + k, unit), conj);
    for (int i = p + STEP; i < rows; i++) EACH_OF_STEP(k) panel[i].at[k] = conj_if(*PLACE(of_a, i, p + k), conj);
{{- end}}
    BARRIER;
    if (solve) diagonal_block(solve, x + p, panel + p, vectors, unit); else update_below(solve, x + p, panel + p, rows - p, vectors);
    BARRIER;
    if (solve) update_below(solve, x + p, panel + p, rows - p, vectors); else diagonal_block(solve, x + p, panel + p, vectors, unit);
    BARRIER;
  }
  store(x, of_b);
}

#define KERNEL(name, solve) __kernel GROUP_SIZE(WORK_GROUP) void name(PARAMS) { \
  __local b_tile_row x[LEAF]; \
  __local panel_row panel[LEAF]; \
  leaf(solve, x, panel, a, a_offset, a_row, a_col, b, b_offset, b_row, b_col, copy, copy_offset, copy_row, copy_col, order, count, alpha, lower, unit, conj); \
}
KERNEL(trsm, true)
KERNEL(trmm, false)

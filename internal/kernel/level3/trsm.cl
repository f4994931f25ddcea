// The leaves of trsm and trmm. A work-group holds LEAF rows and STRIP columns of b in local
// memory, and passes the leaf of a by them in panels of STEP columns. An upper triangle is
// read backwards, which makes it a lower one. Any size, offset and stride will do.
{{template "level3.cl" .Arith}}
#define LEAF {{.Leaf}}
#define STRIP {{.Strip}}
#define STEP {{.Step}}
#define GROUP {{.WorkGroup}}
#define PARAMS const __global STRIDED(a), __global STRIDED(b), __global STRIDED(copy), int order, int count, num alpha, \
    int lower, int unit, int conj
// ACROSS work-items share a row's vectors.
#define ACROSS (GROUP < STRIP / VW ? GROUP : STRIP / VW)
#define EACH_OF_STEP(k) UNROLL for (int k = 0; k < STEP; k++)
#define BARRIER {{if gt .WorkGroup 1}}barrier(CLK_LOCAL_MEM_FENCE){{end}}
// An infinite complex number times 1 would have a NaN part.
#define SCALED(times, factor, v) ({{if .Arith.Complex}}IS_ONE(alpha) ? (v) : {{end}}times(factor, v))

typedef union { vec vectors[STRIP / VW + 1]; num nums[STRIP + VW]; } b_line;
typedef struct { num at[STEP + {{.Pad}}]; } __attribute__((aligned(16))) a_line;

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
INLINE void load(__local b_line* x, window b, num alpha) {
  const int whole = b.col == 1 ? b.cols / VW : 0;
  for (int i = 0; i < CEIL_DIV(b.rows, STEP) * STEP; i++) {
    int j = 0;
    for (; j < (i < b.rows ? whole : 0); j++) x[i].vectors[j] = SCALED(vmul, SPLAT(alpha), VLOAD(PLACE(b, i, j * VW)));
    for (j = i < b.rows ? b.cols / VW : 0; j < CEIL_DIV(b.cols, VW); j++) x[i].vectors[j] = (vec)(0);
  }
  for (int j = whole * VW; j < b.cols; j++)
    for (int i = 0; i < b.rows; i++) x[i].nums[j] = SCALED(mul, alpha, *PLACE(b, i, j));
}

INLINE void store(const __local b_line* x, window b) {
  const int whole = b.col == 1 ? b.cols / VW : 0;
  for (int i = 0; i < b.rows; i++)
    for (int j = 0; j < whole; j++) VSTORE(x[i].vectors[j], PLACE(b, i, j * VW));
  for (int j = whole * VW; j < b.cols; j++)
    for (int i = 0; i < b.rows; i++) *PLACE(b, i, j) = x[i].nums[j];
}
{{- else}}
// Neighbouring items take elements that are adjacent in memory. An item's other elements
// lie DOWN and ALONG from its first, which is the same for all items.
#define SHARE (LEAF * STRIP / GROUP)
#define FLIGHT (SHARE < 16 ? SHARE : 16)
#define ROW_OF(n) (by_rows ? (n) / STRIP : (n) % LEAF)
#define COL_OF(n) (by_rows ? (n) % STRIP : (n) / LEAF)
#define EACH_FLIGHT _Pragma("nounroll") for (uint first = 0; first < SHARE; first += FLIGHT)
#define EACH_IN_FLIGHT UNROLL for (uint f = 0; f < FLIGHT; f++)
#define DOWN ((int)ROW_OF((first + f) * GROUP))
#define ALONG ((int)COL_OF((first + f) * GROUP))
#define INSIDE (DOWN < b.rows - i && ALONG < b.cols - j)

INLINE void load_by(bool by_rows, __local b_line* x, window b, num alpha) {
  const int i = ROW_OF(ITEM % GROUP), j = COL_OF(ITEM % GROUP);
  b.first = PLACE(b, i, j);
  EACH_FLIGHT {
    num held[FLIGHT];
    EACH_IN_FLIGHT held[f] = INSIDE ? *PLACE(b, DOWN, ALONG) : (num)(0);
    EACH_IN_FLIGHT x[i + DOWN].nums[j + ALONG] = SCALED(mul, alpha, held[f]);
  }
}

INLINE void store_by(bool by_rows, const __local b_line* x, window b) {
  const int i = ROW_OF(ITEM % GROUP), j = COL_OF(ITEM % GROUP);
  b.first = PLACE(b, i, j);
  EACH_FLIGHT EACH_IN_FLIGHT if (INSIDE) *PLACE(b, DOWN, ALONG) = x[i + DOWN].nums[j + ALONG];
}

INLINE void load(__local b_line* x, window b, num alpha) {
  if (b.col == 1) load_by(true, x, b, alpha); else load_by(false, x, b, alpha);
}

INLINE void store(const __local b_line* x, window b) {
  if (b.col == 1) store_by(true, x, b); else store_by(false, x, b);
}

// 32 items fetch 8 rows and 4 columns of a panel, which suits both orders of a.
#define AHEAD (LEAF * STEP / GROUP)
#define EACH_AHEAD UNROLL for (int e = 0; e < AHEAD; e++)
#define PANEL_ROW ((int)(ITEM / 4 % 8 + (ITEM % GROUP + e * GROUP) / (8 * STEP) * 8))
#define PANEL_COL ((int)(ITEM % 4 + (ITEM % GROUP + e * GROUP) / 32 % (STEP / 4) * 4))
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

// triangle multiplies or solves with the panel's first STEP rows.
INLINE void triangle(bool solve, __local b_line* x, const __local a_line* panel, int vectors, int unit) {
  for (int j = ITEM; j < vectors; j += GROUP) {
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

// under adds the products of the panel's other rows, or for a solve subtracts them.
INLINE void under(bool solve, __local b_line* x, const __local a_line* panel, int rows, int vectors) {
  const int first = STEP + ITEM / ACROSS;
  for (int j = ITEM % ACROSS; j < (first < rows ? vectors : 0); j += ACROSS) {
    vec v[STEP];
    EACH_OF_STEP(k) v[k] = solve ? -x[k].vectors[j] : x[k].vectors[j];
    _Pragma("unroll 2") for (int i = first; i < rows; i += GROUP / ACROSS) {
      vec sum = x[i].vectors[j];
      EACH_OF_STEP(k) sum = vmadd(SPLAT(panel[i].at[k]), v[k], sum);
      x[i].vectors[j] = sum;
    }
  }
}

INLINE void leaf(bool solve, __local b_line* x, __local a_line* panel, PARAMS) {
  const uint strips = CEIL_DIV(count, STRIP), group = get_group_id(0);
  const int top = group / strips * LEAF, left = group % strips * STRIP, rows = min(LEAF, order - top), cols = min(STRIP, count - left);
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
    EACH_AHEAD panel[PANEL_ROW].at[PANEL_COL] = FLIP(ahead[e], conj);
    if (step + 1 < steps) EACH_AHEAD ahead[e] = coefficient(of_a, PANEL_ROW, COLUMN(step + 1) + PANEL_COL, unit);
{{- else}}
    _Pragma("nounroll") for (int i = p; i < p + STEP; i++)
      _Pragma("nounroll") for (int k = 0; k < STEP; k++) panel[i].at[k] = FLIP(coefficient(of_a, i, p + k, unit), conj);
    for (int i = p + STEP; i < rows; i++) EACH_OF_STEP(k) panel[i].at[k] = FLIP(*PLACE(of_a, i, p + k), conj);
{{- end}}
    BARRIER;
    if (solve) triangle(solve, x + p, panel + p, vectors, unit); else under(solve, x + p, panel + p, rows - p, vectors);
    BARRIER;
    if (solve) under(solve, x + p, panel + p, rows - p, vectors); else triangle(solve, x + p, panel + p, vectors, unit);
    BARRIER;
  }
  store(x, of_b);
}

#define KERNEL(name, solve) __kernel GROUP_SIZE(GROUP) void name(PARAMS) { \
  __local b_line x[LEAF]; \
  __local a_line panel[LEAF]; \
  leaf(solve, x, panel, a, a_at, a_row, a_col, b, b_at, b_row, b_col, copy, copy_at, copy_row, copy_col, order, count, alpha, lower, unit, conj); \
}
KERNEL(trsm, true)
KERNEL(trmm, false)

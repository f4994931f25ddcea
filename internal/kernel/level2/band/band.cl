{{template "vector.cl" .}}

// Row i of a band holds the columns from i − below to i + above. Its column 0 would lie at
// origin + i·pitch + curve·i(i+1)/2: curve is 0 for full and banded storage, and ±1 for packed.
typedef struct { __global elem* origin; long pitch; int curve, below, above; } band;
INLINE __global elem* row_of(band a, long i) { return a.origin + (i * a.pitch + a.curve * (i * (i + 1) >> 1)); }
// These clip a range of columns to row i's, or a range of rows to column j's.
INLINE int first_column(band a, long i, int from) { return i - a.below > from ? i - a.below : from; }
INLINE int end_column(band a, long i, int to) { return i + a.above < to ? i + a.above + 1 : to; }
INLINE int first_row(band a, long j, int from) { return j - a.above > from ? j - a.above : from; }
INLINE int end_row(band a, long j, int to) { return j + a.below < to ? j + a.below + 1 : to; }
INLINE int least(int a, int b) { return a < b ? a : b; }

// balanced_group_id numbers the groups from both ends in turn: 0, last, 1, last − 1 and so
// on. Consecutive groups then have equal shares of a triangle's work.
INLINE int balanced_group_id(void) { return get_group_id(0) % 2 ? get_num_groups(0) - 1 - get_group_id(0) / 2 : get_group_id(0) / 2; }

// `sides` says whether a product sums the band along its rows (A·x), down its columns
// (Aᵀ·x) or both (a symmetric A), and each may be conjugated. A triangle's diagonal is no
// part of its band: `diagonal` says what stands there.
enum { ALONG_ROWS = 1, DOWN_COLUMNS = 2 };
enum { NO_DIAGONAL, UNIT_DIAGONAL, STORED_DIAGONAL, REAL_DIAGONAL };

INLINE num times_diagonal(band a, int diagonal, int conj, long i, __global const elem* x, long inc) {
  if (diagonal == NO_DIAGONAL) return 0;
  if (diagonal == UNIT_DIAGONAL) return x[i * inc];
  const num d = row_of(a, i)[i];
  return {{if .Complex}}diagonal == REAL_DIAGONAL ? d.x * x[i * inc] : {{end}}mul(conj_if(d, conj), x[i * inc]);
}

// load_any loads a vector with any increment.
INLINE vec load_any(__global const elem* p, long inc) { return inc == 1 ? load_vec(p) : gather(p, inc); }

{{- if .Complex}}

// divide is Smith's quotient, which squares nothing and so keeps the exponent range.
INLINE num divide(num n, num d) {
  if (fabs(d.x) < fabs(d.y)) n = (num)(n.y, -n.x), d = (num)(d.y, -d.x);
  const real ratio = d.y / d.x;
  return (n + ratio * (num)(n.y, -n.x)) / (d.x + ratio * d.y);
}
{{- else}}
#define divide(n, d) ((n) / (d))
{{- end}}

{{- define "band-params"}}__global elem* a_buffer, long a_offset, long a_pitch, int a_curve, int a_below, int a_above{{end}}
{{- define "band"}}const band a = {a_buffer + a_offset, a_pitch, a_curve, a_below, a_above};{{end}}
{{- define "operator-params"}}{{template "band-params"}},
    int sides, int conj_rows, int conj_columns, int diagonal
{{- end}}

{{- /* y = alpha·op(A)·x + beta·y for the outputs from first to end, `block` for each work-group,
and the inputs from `from` to `to`. */}}
{{- define "product-params"}}{{template "operator-params"}},
    int first, int end, int block, int from, int to, CONST_VECTOR(x), num alpha, num beta, VECTOR(y)
{{- end}}

{{- /* A product or solve in place, with the triangle from `from` to `to`. It goes forward or
backward, so that it reads each element of x before or after that is replaced. */}}
{{- define "in-place-params"}}{{template "operator-params"}}, int from, int to, int forward, VECTOR(x){{end}}

{{template "vector.cl" .}}
// Row i of a band holds the columns from i − below to i + above, and starts where
// its column 0 would lie: a straight line for full and banded storage, a parabola
// for packed storage.
typedef struct { __global elem* at; long pitch; int curve, below, above; } band;
#define BAND __global elem* a_buffer, long a_offset, long a_pitch, int a_curve, int a_below, int a_above
#define TAKE_BAND const band a = {a_buffer + a_offset, a_pitch, a_curve, a_below, a_above}
INLINE __global elem* row_of(band a, long i) { return a.at + (i * a.pitch + a.curve * (i * (i + 1) >> 1)); }
INLINE int first_column(band a, long i, int from) { return i - a.below > from ? i - a.below : from; }
INLINE int end_column(band a, long i, int to) { return i + a.above < to ? i + a.above + 1 : to; }
INLINE int first_row(band a, long j, int from) { return j - a.above > from ? j - a.above : from; }
INLINE int end_row(band a, long j, int to) { return j + a.below < to ? j + a.below + 1 : to; }
INLINE int least(int a, int b) { return a < b ? a : b; }
// FOLDED takes groups from both ends in turn, so that any run of them has an even
// share of a triangle.
#define FOLDED ((int)(get_group_id(0) % 2 ? get_num_groups(0) - 1 - get_group_id(0) / 2 : get_group_id(0) / 2))

// An operator is a band that is summed along its rows, down its columns or both,
// each perhaps conjugated. A triangle's diagonal is no part of its band.
enum { ALONG_ROWS = 1, DOWN_COLUMNS = 2 };
enum { NO_DIAGONAL, UNIT_DIAGONAL, STORED_DIAGONAL, REAL_DIAGONAL };
#define OPERATOR BAND, int sides, int conj_rows, int conj_columns, int diagonal

INLINE num times_diagonal(band a, int diagonal, int conj, long i, __global const elem* x, long inc) {
  if (diagonal == NO_DIAGONAL) return 0;
  if (diagonal == UNIT_DIAGONAL) return x[i * inc];
  const num d = row_of(a, i)[i];
  return {{if .Complex}}diagonal == REAL_DIAGONAL ? d.x * x[i * inc] : {{end}}mul(conj_if(d, conj), x[i * inc]);
}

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

// PRODUCT is y = alpha·op(A)·x + beta·y for the outputs from first to end, `block`
// for each work-group, and the inputs from `from` to `to`.
#define PRODUCT OPERATOR, int first, int end, int block, int from, int to, CONST_VECTOR(x), num alpha, num beta, VECTOR(y)
// IN_PLACE multiplies or solves, in one work-group, with the triangle from `from` to
// `to`. It goes forward or backward, so that it reads x before or after it is replaced.
#define IN_PLACE OPERATOR, int from, int to, int forward, VECTOR(x)

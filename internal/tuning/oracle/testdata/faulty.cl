// A gemm in f32 on 4×4 work-groups, which commits the fault that its first argument
// names. The test defines the names. The missing barrier is a kernel of its own.
static float to_tf32(float v) { return as_float((as_uint(v) + 0x1000) & ~0x1fffu); }

static float to_half(float v) {
  ushort h;
  vstore_half(v, 0, (half*)&h);
  return vload_half(0, (half*)&h);
}

#define ARGUMENTS int fault, int m, int n, int k, float alpha, float beta, \
  __global float* a, int a_at, int lda, __global float* b, int b_at, int ldb, __global float* c, int c_at, int ldc

__kernel void gemm(ARGUMENTS) {
  const int i = get_global_id(0), j = get_global_id(1);
  const bool last = i == m - 1 && j == n - 1;
  if (i >= m + (fault == ROW_PAST_THE_END) || j >= n + (fault == COLUMN_PAST_THE_END)) return;
  if (fault == LAST_ELEMENT_DROPPED && last || fault == EDGE_TILE_DROPPED && i >= m / 4 * 4) return;
  if (fault == NOTHING_DONE || fault == EMPTY_DEPTH_SKIPPED && k == 0) return;
  a += fault == OFFSET_ROUNDED_DOWN ? a_at & ~3 : a_at;
  b += b_at;
  c += c_at;
  if (fault == LEADING_DIMENSION_IGNORED) lda = k;
  const int depth = fault == LAST_TERM_DROPPED ? k - 1 : fault == TERM_PAST_THE_END ? k + 1 : fault == REMAINDER_DROPPED ? k & ~7 : k;
  float sum = 0;
  for (int l = 0; l < depth && (alpha != 0 || fault == READS_INPUTS_AT_ZERO_ALPHA); l++) {
    float x = a[min(i, m - 1) * lda + l], y = b[l * ldb + min(j, n - 1)];
    if (fault == INDICES_SWAPPED && l < m && i < k) x = a[l * lda + i];
    if (fault == TF32_OPERANDS || fault == TF32_IN_ONE_COLUMN && j == 7) x = to_tf32(x), y = to_tf32(y);
    if (fault == HALF_OPERANDS) x = to_half(x), y = to_half(y);
    if (fault == ONE_TERM_TWICE && i == m / 2 && j == n / 3 && l == k / 2) sum += x * y;
    sum += x * y;
    if (fault == HALF_ACCUMULATION) sum = to_half(sum);
  }
  if (fault == PADDING_TIMES_ZERO && k > 0 && alpha != 0) sum += 0 * a[i * lda + k];
  if (fault == ALPHA_IGNORED) alpha = 1;
  if (fault == BETA_IGNORED && beta != 0) beta = 1;
  if (fault == BETA_TAKEN_AS_ZERO) beta = 0;
  __global float* out = c + i * ldc + (fault == NEIGHBOURS_SWAPPED && i == 1 && (j | 1) < n ? j ^ 1 : j);
  float v = alpha * sum;
  if (beta != 0 || fault == READS_OUTPUT_AT_ZERO_BETA) v += beta * (fault == BETA_TWICE ? beta : 1) * *out;
  if (fault == SIGN_FLIPPED_ONCE && last) v = -v;
  if (fault == WRONG_ONLY_AT_33_17_65 && m == 33 && n == 17 && k == 65 && last) v += 1;
  if (fault == SLIGHTLY_OFF) v *= 1.00002f;
  *out = fault == HALF_RESULT ? to_half(v) : v;
  if (!last) return;
  if (fault == WRITE_PAST_THE_END) out[1] = 0;
  if (fault == ADD_PAST_THE_END) out[1] += alpha;
  if (fault == WRITE_BEFORE_THE_START) c[-1] = 0;
  if (fault == WRITE_BETWEEN_ROWS && m > 1 && ldc > n) c[n] = 0;
  if (fault == WRITE_PAST_AN_INPUT && k > 0) a[i * lda + k] = 0;
}

__kernel void racy(ARGUMENTS) {
  __local float tile[4][4];
  const int i = get_global_id(0), j = get_global_id(1), row = get_local_id(0), col = get_local_id(1);
  float sum = 0;
  for (int from = 0; from < k; from += 4) {
    tile[row][col] = i < m && from + col < k ? a[a_at + i * lda + from + col] : 0;
    // A barrier belongs here.
    for (int l = 0; l < min(4, k - from) && j < n; l++) sum += tile[row][l] * b[b_at + (from + l) * ldb + j];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  __global float* out = c + c_at + i * ldc + j;
  if (i < m && j < n) *out = alpha * sum + (beta == 0 ? 0 : beta * *out);
}

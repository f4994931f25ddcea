// A work-group moves one TILE×TILE tile through local memory. Any size, offset and
// stride will do.
{{template "transpose.cl" .Arith}}
#define TILE {{.Tile}}
#define WORK_GROUP {{.WorkGroup}}
#define EACH (TILE * TILE / WORK_GROUP)
#define ACROSS (WORK_GROUP < TILE ? WORK_GROUP : TILE)
#define SLOW(e) ((int)(LOCAL_ID / ACROSS) + (e) * WORK_GROUP / TILE)
#define FAST(e) ((int)(LOCAL_ID % ACROSS) + (e) * WORK_GROUP % TILE)

__kernel GROUP_SIZE(WORK_GROUP) void transpose(COPY_PARAMS) {
  __local num tile[TILE][TILE + 1];
  const uint across = CEIL_DIV(cols, TILE), group = get_group_id(0);
  const int top = group / across * TILE, left = group % across * TILE;
  a += a_offset, b += b_offset;
  num fetched[EACH];
  UNROLL for (int e = 0; e < EACH; e++) {
    const int i = top + SLOW(e), j = left + FAST(e);
    fetched[e] = COPIED(i, j) ? a[i * lda + j] : (num)(0);
  }
  UNROLL for (int e = 0; e < EACH; e++) tile[SLOW(e)][FAST(e)] = fetched[e];
  if (straight) UNROLL for (int e = 0; e < EACH; e++) {
    const int i = top + SLOW(e), j = left + FAST(e);
    if (COPIED(i, j)) b[i * ldb + j] = STRAIGHT(fetched[e], i, j);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (transposed) UNROLL for (int e = 0; e < EACH; e++) {
    const int i = top + FAST(e), j = left + SLOW(e);
    if (COPIED(i, j) && TRANSPOSES(i, j)) b[j * ldb + i] = conj_if(tile[FAST(e)][SLOW(e)], transposed < 0);
  }
}

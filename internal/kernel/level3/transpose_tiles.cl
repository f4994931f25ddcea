// A work-group moves one TILE×TILE tile through local memory. Any size, offset and
// stride will do.
{{template "transpose.cl" .Arith}}
#define TILE {{.Tile}}
#define GROUP {{.WorkGroup}}
#define EACH (TILE * TILE / GROUP)
#define ACROSS (GROUP < TILE ? GROUP : TILE)
#define SLOW(e) ((int)(ITEM / ACROSS) + (e) * GROUP / TILE)
#define FAST(e) ((int)(ITEM % ACROSS) + (e) * GROUP % TILE)

__kernel GROUP_SIZE(GROUP) void transpose(MOVE_PARAMS) {
  __local num tile[TILE][TILE + 1];
  const uint across = CEIL_DIV(cols, TILE), group = get_group_id(0);
  const int top = group / across * TILE, left = group % across * TILE;
  a += a_at, b += b_at;
  num held[EACH];
  UNROLL for (int e = 0; e < EACH; e++) {
    const int i = top + SLOW(e), j = left + FAST(e);
    held[e] = MOVED(i, j) ? a[i * lda + j] : (num)(0);
  }
  UNROLL for (int e = 0; e < EACH; e++) tile[SLOW(e)][FAST(e)] = held[e];
  if (straight) UNROLL for (int e = 0; e < EACH; e++) {
    const int i = top + SLOW(e), j = left + FAST(e);
    if (MOVED(i, j)) b[i * ldb + j] = STRAIGHT(held[e], i, j);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (turned) UNROLL for (int e = 0; e < EACH; e++) {
    const int i = top + FAST(e), j = left + SLOW(e);
    if (MOVED(i, j) && TURNS(i, j)) b[j * ldb + i] = FLIP(tile[FAST(e)][SLOW(e)], turned < 0);
  }
}

// A work-group moves one TILE×TILE tile through local memory. Any size, offset and
// stride will do.
{{template "transpose.cl" .Arith}}
#define TILE {{.Tile}}
#define WORK_GROUP {{.WorkGroup}}
#define PER_THREAD (TILE * TILE / WORK_GROUP)
#define THREADS_PER_ROW (WORK_GROUP < TILE ? WORK_GROUP : TILE)
// The place in the tile of a work-item's e-th element. The transposed store exchanges the two.
#define TILE_ROW(e) ((int)(LOCAL_ID / THREADS_PER_ROW) + (e) * WORK_GROUP / TILE)
#define TILE_COL(e) ((int)(LOCAL_ID % THREADS_PER_ROW) + (e) * WORK_GROUP % TILE)

__kernel GROUP_SIZE(WORK_GROUP) void transpose({{template "copy-params"}}) {
  __local num tile[TILE][TILE + 1];
  const uint col_tiles = CEIL_DIV(cols, TILE), group = get_group_id(0);
  const int row0 = group / col_tiles * TILE, col0 = group % col_tiles * TILE;
  a += a_offset, b += b_offset;
  num fetched[PER_THREAD];
  UNROLL for (int e = 0; e < PER_THREAD; e++) {
    const int i = row0 + TILE_ROW(e), j = col0 + TILE_COL(e);
    fetched[e] = is_copied(i, j, rows, cols, side) ? a[i * lda + j] : (num)(0);
  }
  UNROLL for (int e = 0; e < PER_THREAD; e++) tile[TILE_ROW(e)][TILE_COL(e)] = fetched[e];
  if (straight) UNROLL for (int e = 0; e < PER_THREAD; e++) {
    const int i = row0 + TILE_ROW(e), j = col0 + TILE_COL(e);
    if (is_copied(i, j, rows, cols, side)) b[i * ldb + j] = straight_value(fetched[e], i, j, straight, transposed);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (transposed) UNROLL for (int e = 0; e < PER_THREAD; e++) {
    const int i = row0 + TILE_COL(e), j = col0 + TILE_ROW(e);
    if (is_copied(i, j, rows, cols, side) && is_transposed(i, j, straight, transposed)) b[j * ldb + i] = conj_if(tile[TILE_COL(e)][TILE_ROW(e)], transposed < 0);
  }
}

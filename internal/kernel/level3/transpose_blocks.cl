// A work-group is one work-item, and takes tiles in turn with the others. It transposes their
// VW×VW blocks in registers. Tiles are multiples of VW; any size, offset and stride will do.
{{template "transpose.cl" .Arith}}
// A streaming store writes a whole cache line without reading it first. It must be aligned.
#if defined(__x86_64__) && defined(__clang__)
#define STREAM(v, p) __builtin_nontemporal_store(v, (__global vec*)(p))
#define STREAM_FENCE __builtin_ia32_sfence()
#define PREFETCH(p) __builtin_prefetch(p, 0, 2)
#else
#define STREAM VSTORE
#define STREAM_FENCE
#define PREFETCH(p)
#endif

// store_block stores VW rows, conjugated if asked.
INLINE void store_block(const vec* block, bool conj, __global elem* b, long ldb, bool streams) {
  if (streams) UNROLL for (int r = 0; r < VW; r++) STREAM(vconj_if(block[r], conj), b + r * ldb);
  else UNROLL for (int r = 0; r < VW; r++) VSTORE(vconj_if(block[r], conj), b + r * ldb);
}

// transpose_block transposes a block by splitting its elements into even and odd ones, log₂ VW times.
INLINE void transpose_block(vec* block) {
{{- if gt .Arith.Width 1}}
  UNROLL for (int round = 1; round < VW; round *= 2) {
    vec split[VW];
    UNROLL for (int r = 0; r < VW / 2; r++) {
      split[r] = (vec)(block[2 * r]{{.Half 0}}, block[2 * r + 1]{{.Half 0}});
      split[VW / 2 + r] = (vec)(block[2 * r]{{.Half 1}}, block[2 * r + 1]{{.Half 1}});
    }
    UNROLL for (int r = 0; r < VW; r++) block[r] = split[r];
  }
{{- end}}
}

__kernel GROUP_SIZE(1) void transpose({{template "copy-params"}}, int tile_rows, int tile_cols, int stream) {
  const long col_tiles = CEIL_DIV(cols, tile_cols), tiles = col_tiles * CEIL_DIV(rows, tile_rows);
  a += a_offset, b += b_offset;
  const bool streams = stream && ((ulong)b | ldb * sizeof(elem)) % sizeof(vec) == 0;
  for (long tile = get_group_id(0); tile < tiles; tile += get_num_groups(0)) {
    const int row0 = tile / col_tiles * tile_rows, col0 = tile % col_tiles * tile_cols;
    for (int row = row0; row < min(rows, row0 + tile_rows); row += VW)
      for (int col = col0; col < min(cols, col0 + tile_cols); col += VW) {
        if (side * (col - row) < 0) continue;
        if (row + VW <= rows && col + VW <= cols && (side == 0 || row != col)) {
          vec block[VW];
          UNROLL for (int r = 0; r < VW; r++) block[r] = VLOAD(a + (row + r) * lda + col);
          UNROLL for (int r = 0; r < VW; r++) PREFETCH(a + (row + r) * lda + col + 4 * VW);
          if (straight) store_block(block, straight < 0, b + row * ldb + col, ldb, streams);
          if (!transposed) continue;
          transpose_block(block);
          store_block(block, transposed < 0, b + col * ldb + row, ldb, streams);
          continue;
        }
        _Pragma("nounroll") for (int i = row; i < min(rows, row + VW); i++)
          _Pragma("nounroll") for (int j = col; j < min(cols, col + VW); j++) {
            if (!is_copied(i, j, rows, cols, side)) continue;
            const num v = a[i * lda + j];
            if (straight) b[i * ldb + j] = straight_value(v, i, j, straight, transposed);
            if (is_transposed(i, j, straight, transposed)) b[j * ldb + i] = conj_if(v, transposed < 0);
          }
      }
  }
  STREAM_FENCE;
}

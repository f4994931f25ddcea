// A work-group is one work-item, and takes tiles in transpose_block with the others. It turns their
// VW×VW blocks in registers. Tiles are multiples of VW; any size, offset and stride will do.
{{template "transpose.cl" .Arith}}
#define EACH_ROW UNROLL for (int r = 0; r < VW; r++)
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
#define PUT(v, p) if (streams) EACH_ROW STREAM(v, p); else EACH_ROW VSTORE(v, p)

// transpose_block transposes a block by dealing its elements into even and odd ones, log₂ VW times.
INLINE void transpose_block(vec* block) {
{{- if gt .Arith.Width 1}}
  UNROLL for (int round = 1; round < VW; round *= 2) {
    vec split[VW];
    UNROLL for (int r = 0; r < VW / 2; r++) {
      split[r] = (vec)(block[2 * r]{{.Half 0}}, block[2 * r + 1]{{.Half 0}});
      split[VW / 2 + r] = (vec)(block[2 * r]{{.Half 1}}, block[2 * r + 1]{{.Half 1}});
    }
    EACH_ROW block[r] = split[r];
  }
{{- end}}
}

__kernel GROUP_SIZE(1) void transpose(COPY_PARAMS, int tile_rows, int tile_cols, int stream) {
  const long across = CEIL_DIV(cols, tile_cols), tiles = across * CEIL_DIV(rows, tile_rows);
  a += a_offset, b += b_offset;
  const bool streams = stream && ((ulong)b | ldb * sizeof(elem)) % sizeof(vec) == 0;
  for (long tile = get_group_id(0); tile < tiles; tile += get_num_groups(0)) {
    const int top = tile / across * tile_rows, left = tile % across * tile_cols;
    for (int row = top; row < min(rows, top + tile_rows); row += VW)
      for (int col = left; col < min(cols, left + tile_cols); col += VW) {
        if (side * (col - row) < 0) continue;
        if (row + VW <= rows && col + VW <= cols && (side == 0 || row != col)) {
          vec block[VW];
          EACH_ROW block[r] = VLOAD(a + (row + r) * lda + col);
          EACH_ROW PREFETCH(a + (row + r) * lda + col + 4 * VW);
          if (straight) { PUT(vconj_if(block[r], straight < 0), b + (row + r) * ldb + col); }
          if (!transposed) continue;
          transpose_block(block);
          PUT(vconj_if(block[r], transposed < 0), b + (col + r) * ldb + row);
          continue;
        }
        _Pragma("nounroll") for (int i = row; i < min(rows, row + VW); i++)
          _Pragma("nounroll") for (int j = col; j < min(cols, col + VW); j++) {
            if (!COPIED(i, j)) continue;
            const num v = a[i * lda + j];
            if (straight) b[i * ldb + j] = STRAIGHT(v, i, j);
            if (TRANSPOSES(i, j)) b[j * ldb + i] = conj_if(v, transposed < 0);
          }
      }
  }
  STREAM_FENCE;
}

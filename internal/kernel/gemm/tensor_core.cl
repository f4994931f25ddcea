
// A warp sums WARP_M × WARP_N elements of the tile, as blocks of 16 × 8. In each block a lane
// holds two fragments of two columns, eight rows apart:
//
//   columns   0 1   2 3   4 5   6 7
//   row 0    lane 0     1     2     3
//   row 1    lane 4     5     6     7
//    ...
//   row 7   lane 28    29    30    31      rows 8 to 15 likewise
//
// A lane's fragments are numbered along the warp's rows.
enum { WARP_M = {{.WarpM}}, WARP_N = {{.WarpN}}, BLOCKS_M = WARP_M / 16, BLOCKS_N = WARP_N / 8 };

INLINE position warp_corner(uint thread) {
  const position p = {thread / 32 % (TILE_M / WARP_M) * WARP_M, thread / 32 / (TILE_M / WARP_M) * WARP_N};
  return p;
}

INLINE position fragment_position(uint thread, int f) {
  position p = warp_corner(thread);
  p.row += thread % 32 / 4 + f / BLOCKS_N * 8, p.col += thread % 4 * 2 + f % BLOCKS_N * 8;
  return p;
}

// set_accumulator sets the e-th of the four values that a tensor core keeps for block (i, j).
INLINE void set_accumulator(fragment* acc, int i, int j, int e, num value) { acc[(2 * i + e / 2) * BLOCKS_N + j].at[e % 2] = value; }

INLINE uint shared_address(const __local char* p) { return (uint)(ulong)p; }
INLINE void warp_barrier(void) { asm volatile("bar.warp.sync 0xffffffff;" ::: "memory"); }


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
{{- if .Arith.Half}}

INLINE uint to_halves(fragment f) {
  uint halves;
  asm("cvt.rn.{{.Arith.Type.PTX}}x2.f32 %0, %1, %2;" : "=r"(halves) : "f"(f.at[1]), "f"(f.at[0]));
  return halves;
}

// store_half_fragments stores a lane's fragments of two adjacent blocks. `to` is the address of the first.
// A fragment of halves is 4 bytes, so a row's four lanes would write half a memory sector.
// Neighbouring lanes trade a fragment first: the even one then stores 8 bytes of the first block
// of 8 columns, and the odd one 8 bytes of the second.
INLINE void store_half_fragments(uint first, uint second, __global elem* to, bool wanted, uint thread) {
  const bool odd = thread % 2;
  uint traded = odd ? first : second;
  asm volatile("shfl.sync.bfly.b32 %0, %0, 1, 31, 0xffffffff;" : "+r"(traded));
  // An odd lane stores in the next block, 8 columns on, and starts at its neighbour's 2 columns.
  asm volatile("{.reg .pred p; setp.ne.s32 p, %3, 0; @p st.global.v2.b32 [%0], {%1, %2};}"
               :: "l"(to + (odd ? 8 - 2 : 0)), "r"(odd ? traded : first), "r"(odd ? second : traded), "r"((int)wanted) : "memory");
}
{{- end}}

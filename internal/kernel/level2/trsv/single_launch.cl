// A triangular solve in one launch. Each work-group draws a ticket for the next BLOCK
// unknowns, subtracts the earlier blocks from its equations as they are solved, solves its
// own block and publishes it. It waits only for earlier tickets, whose groups are running.
//
// The time is that of the chain from one block to the next, so that chain has no fence and
// no flag of its own. Unknowns are published in a mailbox, where each 32 bits share a
// 64-bit word with a mark that they are there. The first ticket clears the mailbox.
//
// The warps of a group take the earlier blocks in turn, a whole BLOCK×BLOCK tile each.
{{template "band.cl" .Arith}}
#define BLOCK 32
#define WARPS {{.Warps}}
#define WORDS {{.Words}}
// The substitution takes STEP unknowns for each round of shuffles.
#define STEP 4

// A test defines these four for a CPU.
#ifndef WITHOUT_PTX
INLINE uint acquire(__global uint* p) {
  uint v;
  asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(v) : "l"(p) : "memory");
  return v;
}
INLINE void device_fence(void) { asm volatile("membar.gl;" ::: "memory"); }
// The clobber keeps the compiler from moving a tile's loads to after the wait.
INLINE void sleep_for(int nanoseconds) { asm volatile("nanosleep.u32 %0;" :: "r"(nanoseconds) : "memory"); }
INLINE uint shuffle_word(uint word, int from_lane, __local uint* unused) {
  asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, 0xffffffff;" : "+r"(word) : "r"(from_lane));
  return word;
}
#endif

typedef union { num value; uint words[WORDS]; } num_words;

// from_lane is the v of another lane of the warp.
INLINE num from_lane(num v, int lane, __local uint* spare) {
  num_words u;
  u.value = v;
#pragma unroll
  for (int w = 0; w < WORDS; w++) u.words[w] = shuffle_word(u.words[w], lane, spare);
  return u.value;
}

// A block's part of the mailbox is [WORDS][BLOCK]; `slot` points at a lane's first word.
INLINE void publish(__global volatile ulong* slot, num v) {
  num_words u;
  u.value = v;
#pragma unroll
  for (int w = 0; w < WORDS; w++) slot[w * BLOCK] = 1UL << 32 | u.words[w];
}

INLINE num receive(__global const volatile ulong* slot, int pause) {
  for (;;) {
    num_words u;
    uint arrived = 1;
#pragma unroll
    for (int w = 0; w < WORDS; w++) {
      const ulong word = slot[w * BLOCK];
      u.words[w] = (uint)word, arrived &= (uint)(word >> 32);
    }
    if (arrived) return u.value;
    if (pause > 0) sleep_for(pause);
  }
}

INLINE bool stored(band a, int i, int j, int n) { return i < n && j >= first_column(a, i, 0) && j < end_column(a, i, n); }

__kernel GROUP_SIZE(WARPS * BLOCK) void trsv({{template "in-place-params"}},
    int backoff, __global uint* counters, long counters_offset, __global ulong* mailbox, long mailbox_offset) {
  // factors[e][u] belongs to equation e and unknown u of the diagonal block, both in the order of solving.
  __local num factors[BLOCK][BLOCK + 1], warp_sums[WARPS][BLOCK];
  __local uint spare[BLOCK];
  __local int drawn;
  {{template "band"}}
  x += x_offset, mailbox += mailbox_offset;
  __global uint* tickets = counters;
  __global uint* cleared = counters + 1;
  const int id = get_local_id(0), lane = id % BLOCK, warp = id / BLOCK, last = get_num_groups(0) - 1, n = to;
  const int bandwidth = a.below < 0 ? a.above : a.below;
  // A lane's place in the order of solving is lane ^ reverse.
  const int reverse = forward ? 0 : BLOCK - 1;
  if (id == 0) drawn = atomic_inc(tickets);
  barrier(CLK_LOCAL_MEM_FENCE);
  const int ticket = drawn, first = (forward ? ticket : last - ticket) * BLOCK, own = first + lane;
  if (ticket == 0)
    for (long i = id; i < (long)last * (WORDS * BLOCK); i += WARPS * BLOCK) mailbox[i] = 0;
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (ticket == 0 && id == 0) {
    device_fence();
    atomic_xchg(cleared, 1);
  }

  // Each equation is divided by its pivot beforehand, which keeps divisions out of the chain.
  const bool unit = diagonal == UNIT_DIAGONAL;
  const num pivot = own < n && !unit ? conj_if(row_of(a, own)[own], conj_rows) : (num)(1);
  const num rhs = own < n ? x[own * x_inc] : (num)(0);
{{- /* Unrolled complex divisions take seconds to compile. */}}
#pragma unroll {{if .Arith.Complex}}1{{else}}8{{end}}
  for (int r = warp; r < BLOCK; r += WARPS) {
    const int i = first + r;
    num v = 0;
    if (stored(a, i, own, n)) {
      v = conj_if(row_of(a, i)[own], conj_rows);
      if (!unit) v = divide(v, {{if .Transposed}}pivot{{else}}conj_if(row_of(a, i)[i], conj_rows){{end}});
    }
    factors{{if .Transposed}}[lane ^ reverse][r ^ reverse]{{else}}[r ^ reverse][lane ^ reverse]{{end}} = v;
  }
  if (id == 0)
    while (!acquire(cleared)) sleep_for(backoff);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  // Even without off-diagonals a group waits for the one before it, so the last ticket ends last.
  num sum = 0;
  for (int earlier = ticket - least(ticket, bandwidth / BLOCK + 1) + warp; earlier < ticket; earlier += WARPS) {
    const int unknowns = (forward ? earlier : last - earlier) * BLOCK;
    const int row0 = {{if .Transposed}}unknowns, col = own{{else}}first, col = unknowns + lane{{end}};
    // Bit r of `present` is set if tile[r] is an element of the matrix.
    const int from_r = clamp(first_row(a, col, 0) - row0, 0, BLOCK), to_r = col < n ? clamp(end_row(a, col, n) - row0, 0, BLOCK) : 0;
    const uint present = (uint)((1UL << to_r) - 1) & ~(uint)((1UL << from_r) - 1);
    num tile[BLOCK];
    __global const elem* p = row_of(a, row0) + col;
    long row_step = row_of(a, row0 + 1L) - row_of(a, row0);
#pragma unroll
    for (int r = 0; r < BLOCK; r++, p += row_step, row_step += a.curve) {
      tile[r] = 0;
      if (present >> r & 1) tile[r] = conj_if(*p, conj_rows);
    }
{{- if .Transposed}}
    // A copy that the compiler cannot see through. Otherwise it keeps the loads' 32 predicates
    // for the products, and NVIDIA's assembler runs out of predicate registers.
    const uint multiplied = shuffle_word(present, lane, spare);
{{- end}}
    // Groups far from their turn look seldom, which leaves the cache line to the next one.
    const num solved = receive(mailbox + (long)earlier * (WORDS * BLOCK) + lane, backoff * least(ticket - earlier - 2, 32));
{{- if .Transposed}}
    num sums[STEP] = {(num)(0), (num)(0), (num)(0), (num)(0)};
#pragma unroll
    for (int r = 0; r < BLOCK; r++) {
      const num unknown = from_lane(solved, r, spare);
      sums[r % STEP] = madd(tile[r], multiplied >> r & 1 ? unknown : (num)(0), sums[r % STEP]);
    }
    sum += (sums[0] + sums[1]) + (sums[2] + sums[3]);
{{- else}}
#pragma unroll
    for (int r = 0; r < BLOCK; r++)
      if (present >> r & 1) tile[r] = mul(tile[r], solved);
    // A butterfly reduce-scatter: each round halves the rows that a lane keeps, until lane r has row r's sum.
{{- range $half := list 16 8 4 2 1}}
#pragma unroll
    for (int r = 0; r < {{$half}}; r++) {
      // A choice between the array's elements themselves would become an index, and move it out of the registers.
      const num low = tile[r], high = tile[r + {{$half}}];
      const bool upper = lane & {{$half}};
      const num kept = upper ? high : low, sent = upper ? low : high;
      tile[r] = kept + from_lane(sent, lane ^ {{$half}}, spare);
    }
{{- end}}
    sum += tile[0];
{{- end}}
  }
  warp_sums[warp][lane] = sum;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
{{- if gt .Warps 1}}
  if (warp > 0) return;
{{- end}}

  // One warp solves the diagonal block by substitution, with a lane for each equation.
  num residual = rhs;
#pragma unroll
  for (int w = 0; w < WARPS; w++) residual -= warp_sums[w][lane];
  if (!unit) residual = divide(residual, pivot);
  const int place = lane ^ reverse;
#pragma unroll
  for (int k = 0; k < BLOCK; k += STEP) {
    // Every lane solves for the next STEP unknowns itself. Zeros outside the band are never multiplied.
    num unknown[STEP];
#pragma unroll
    for (int s = 0; s < STEP; s++) unknown[s] = from_lane(residual, (k + s) ^ reverse, spare);
#pragma unroll
    for (int s = 0; s < STEP; s++) {
#pragma unroll
      for (int later = s + 1; later < STEP; later++)
        if (later - s <= bandwidth) unknown[later] = madd(-factors[k + later][k + s], unknown[s], unknown[later]);
      const num factor = -factors[place][k + s];
      if (place > k + s && place - (k + s) <= bandwidth) residual = madd(factor, unknown[s], residual);
    }
  }
  if (ticket < last) publish(mailbox + (long)ticket * (WORDS * BLOCK) + lane, residual);
  if (own < n) x[own * x_inc] = residual;
  if (ticket == last && id == 0) {
    atomic_xchg(tickets, 0);
    atomic_xchg(cleared, 0);
  }
}

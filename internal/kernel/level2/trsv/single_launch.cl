// A triangular solve in one launch. Each work-group draws a ticket for the next BLOCK
// unknowns, takes the earlier blocks out of its equations as they are solved, solves its
// own and passes the word on. It waits only for earlier tickets, whose groups are already
// running. The counter's low half counts tickets, and its high half solved blocks.
{{template "band.cl" .Arith}}
#define BLOCK 32
#define ROWS {{.Rows}}

// A test defines these four for a CPU.
#ifndef WITHOUT_PTX
INLINE uint acquire(__global uint* p) {
  uint v;
  asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(v) : "l"(p) : "memory");
  return v;
}
#define FENCE() asm volatile("membar.gl;" ::: "memory")
#define NAP(nanoseconds) asm volatile("nanosleep.u32 %0;" :: "r"(nanoseconds))
#define SHUFFLE(to, from, lane) asm volatile("shfl.sync.idx.b32 %0, %1, %2, 31, 0xffffffff;" : "=r"(to) : "r"(from), "r"(lane))
#endif

// TILE loads a work-item's elements of the tile of a block of equations and one of
// unknowns: one column of ROWS stored rows.
#define TILE(equations, unknowns) \
  const int i = (along ? equations : unknowns) + top, j = (along ? unknowns : equations) + lane; \
{{- range $r := .Rows}}
  const bool has{{$r}} = i + {{$r}} < to && j >= first_column(a, i + {{$r}}, 0) && j < end_column(a, i + {{$r}}, to); \
  const num a{{$r}} = has{{$r}} ? conj_if(row_of(a, i + {{$r}})[j], conj_rows) : (num)(0); \
{{- end}}

// PLACE is the place [equation][unknown] of the r-th of those elements.
#define PLACE(r) [along ? top + (r) : lane][along ? lane : top + (r)]

__kernel GROUP_SIZE({{.WorkGroup}}) void trsv(IN_PLACE, int backoff, __global uint* counter, long counter_offset) {
  __local num corner[BLOCK][BLOCK + 1], terms[BLOCK][BLOCK + 1];
  __local int word;
  TAKE_BAND;
  const int id = get_local_id(0), lane = id % BLOCK, top = id / BLOCK * ROWS, last = get_num_groups(0) - 1;
  const int reach = a.below < 0 ? a.above : a.below;
  const bool along = sides == ALONG_ROWS;
  if (id == 0) word = atomic_inc(counter) & 0xffff;
  barrier(CLK_LOCAL_MEM_FENCE);
  const int ticket = word, first = (forward ? ticket : last - ticket) * BLOCK, own = first + lane;
  {
    TILE(first, first)
{{- range $r := .Rows}}
    corner PLACE({{$r}}) = a{{$r}};
{{- end}}
  }
  num rest = own < to ? *ITEM(x, own) : (num)(0);
  const num pivot = own < to && diagonal != UNIT_DIAGONAL ? conj_if(row_of(a, own)[own], conj_rows) : (num)(1);
  __global const volatile num* solved = x + x_offset;
{{- range $r := .Rows}}
  num sum{{$r}} = 0;
{{- end}}
  // Even without off-diagonals a group waits for the one before it, which keeps the count in order.
  for (int earlier = ticket - least(ticket, reach / BLOCK + 1), known = 0; earlier < ticket; earlier++) {
    const int unknowns = (forward ? earlier : last - earlier) * BLOCK;
    TILE(first, unknowns)
    if (known <= earlier) {
      barrier(CLK_LOCAL_MEM_FENCE);
      if (id == 0) {
        while ((known = acquire(counter) >> 16) <= earlier) {
          const int pause = backoff * least(ticket - known - 1, 32);
          if (pause > 0) NAP(pause);
        }
        word = known;
      }
      barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
      known = word;
    }
{{- range $r := .Rows}}
    num x{{$r}} = 0;
    if (has{{$r}}) x{{$r}} = solved[(along ? j : i + {{$r}}) * x_inc];
{{- end}}
{{- range $r := .Rows}}
    sum{{$r}} = madd(a{{$r}}, x{{$r}}, sum{{$r}});
{{- end}}
  }
{{- range $r := .Rows}}
  terms PLACE({{$r}}) = sum{{$r}};
{{- end}}
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  // Every warp solves the block, a lane for each unknown, so none needs a barrier.
#pragma unroll
  for (int k = 0; k < BLOCK; k += 4) rest -= (terms[lane][k] + terms[lane][k + 1]) + (terms[lane][k + 2] + terms[lane][k + 3]);
#pragma unroll 8
  for (int done = 0; done < BLOCK; done++) {
    const int k = forward ? done : BLOCK - 1 - done, past = forward ? lane - k : k - lane;
    const num factor = -corner[lane][k];
    union { num value; uint words[{{.Words}}]; } mine, unknown;
    mine.value = diagonal == UNIT_DIAGONAL ? rest : divide(rest, pivot);
{{- range $w := .Words}}
    SHUFFLE(unknown.words[{{$w}}], mine.words[{{$w}}], k);
{{- end}}
    if (past > 0 && past <= reach && first + k < to) rest = madd(factor, unknown.value, rest);
  }
  if (id < BLOCK && own < to) *ITEM(x, own) = diagonal == UNIT_DIAGONAL ? rest : divide(rest, pivot);
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (id == 0) {
    FENCE();
    if (ticket == last) atomic_xchg(counter, 0);
    else atomic_add(counter, 1 << 16);
  }
}

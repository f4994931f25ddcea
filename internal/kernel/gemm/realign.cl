// realign copies a batch of matrices to rows that lie ld_to apart. A work-group takes
// EACH·GROUP adjacent elements of one row.
#define GROUP {{.Group}}
#define EACH {{.Each}}
typedef {{.Bits}} bits;
__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void realign(uint rows, int cols, uint pieces, const __global bits* from, long from_at, long ld, long step,
             __global bits* to, long to_at, long ld_to) {
  const uint line = (uint)get_group_id(0) / pieces;
  const int first = (uint)get_group_id(0) % pieces * (EACH * GROUP) + get_local_id(0);
  from += from_at + line / rows * step + line % rows * ld + first, to += to_at + line * ld_to + first;
  bits held[EACH];
  _Pragma("unroll") for (int i = 0; i < EACH; i++) if (first + i * GROUP < cols) held[i] = from[i * GROUP];
  _Pragma("unroll") for (int i = 0; i < EACH; i++) if (first + i * GROUP < cols) to[i * GROUP] = held[i];
}

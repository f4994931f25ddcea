{{template "vector.cl" .Arith}}
// A work-group takes whole tiles: UNROLL vectors for each of its work-items. The
// elements past the last whole tile go, one by one, to the last group.
#define WORK_GROUP {{.WorkGroup}}
#define UNROLL {{.Unroll}}
#define TILE (WORK_GROUP * UNROLL * VW)
#define WALK long n, long run, long apart, long hop
#define EACH_TILE(t) \
  for (long t = get_group_id(0) * apart, end = min(t + run * hop, n / TILE); t < end; t += hop)
#define EACH_LEFTOVER(i) \
  if (get_group_id(0) == get_num_groups(0) - 1) \
    for (long i = n / TILE * TILE + get_local_id(0); i < n; i += WORK_GROUP)
// PLACE is the first element of a work-item's u-th vector in tile t.
#define PLACE(t, u) ((t) * TILE + (int)get_local_id(0) * VW + (u) * WORK_GROUP * VW)
#define ADJACENT_GET(x, i) VLOAD(x + x##_offset + (i))
#define ADJACENT_PUT(v, x, i) VSTORE(v, x + x##_offset + (i))
#define STRIDED_GET(x, i) GATHER(ITEM(x, i), x##_inc)
#define STRIDED_PUT(v, x, i) scatter(v, ITEM(x, i), x##_inc)

{{template "vector.cl" .Arith}}

// A tile is UNROLL vectors for each work-item of a group. Group g takes `tiles_per_group`
// whole tiles, `tile_step` apart, from tile g·group_step on. The last group also takes
// the elements past the last whole tile, one at a time.
#define WORK_GROUP {{.WorkGroup}}
#define UNROLL {{.Unroll}}
#define TILE (WORK_GROUP * UNROLL * VW)

// first_element is where a work-item's u-th vector of a tile starts.
INLINE long first_element(long tile, int u) { return tile * TILE + (int)get_local_id(0) * VW + u * WORK_GROUP * VW; }

// first_leftover is a work-item's first element past the whole tiles, or n if it has none.
INLINE long first_leftover(long n) { return get_group_id(0) == get_num_groups(0) - 1 ? n / TILE * TILE + (long)get_local_id(0) : n; }

{{- define "stream-params"}}long n, long tiles_per_group, long group_step, long tile_step{{end}}

{{- define "stream-range" -}}
const long first_tile = get_group_id(0) * group_step, end_tile = min(first_tile + tiles_per_group * tile_step, n / TILE);
{{- end}}

// A work-group reads one square tile of a stored triangle, and sums it both along
// its rows and down its columns. Tile (I, J) writes the first to row J of the
// partial sums and the second to row I, so that each of those is written once.
{{template "band.cl" .Arith}}
#define WORK_GROUP {{.Params.WorkGroup}}
#define TILE {{.Params.Tile}}
#define ROWS {{.Params.Rows}}
#define LANES 32
#define LINES (WORK_GROUP / LANES)

__kernel GROUP_SIZE(WORK_GROUP) void symv(OPERATOR, int n, int tiles, __global num* partials, long partials_offset, CONST_VECTOR(x)) {
  __local num along[TILE][LANES + 1], down[LINES][TILE];
  TAKE_BAND;
  // Going round, each tile of the diagonal is paired with the half that follow it.
  const int one = (uint)get_group_id(0) % tiles, other = (one + (uint)get_group_id(0) / tiles) % tiles;
  const int tile_row = (a.below < 0) == (one < other) ? one : other, tile_column = one + other - tile_row;
  const int top = tile_row * TILE, left = tile_column * TILE;
  const int id = get_local_id(0), lane = id % LANES, j = left + lane;
{{- range $c := .Columns}}
  const num x{{$c}} = j + {{$c}} * LANES < n ? conj_if(*ITEM(x, j + {{$c}} * LANES), conj_rows) : (num)(0);
  num down{{$c}} = 0;
{{- end}}
  for (int r = id / LANES * ROWS; r < TILE; r += LINES * ROWS) {
{{- range $r := .Params.Rows}}
    const int i{{$r}} = top + r + {{$r}}, from{{$r}} = first_column(a, i{{$r}}, 0), to{{$r}} = i{{$r}} < n ? end_column(a, i{{$r}}, n) : 0;
    __global const elem* p{{$r}} = row_of(a, i{{$r}}) + j;
    const num factor{{$r}} = conj_if(*ITEM(x, least(i{{$r}}, n - 1)), conj_columns);
{{- range $c := $.Columns}}
    const bool has{{$r}}_{{$c}} = j + {{$c}} * LANES >= from{{$r}} && j + {{$c}} * LANES < to{{$r}};
    const num a{{$r}}_{{$c}} = has{{$r}}_{{$c}} ? p{{$r}}[{{$c}} * LANES] : (num)(0);
{{- end}}
{{- end}}
{{- range $r := .Params.Rows}}
    num sum{{$r}} = 0;
{{- range $c := $.Columns}}
    if (has{{$r}}_{{$c}}) sum{{$r}} = madd(a{{$r}}_{{$c}}, x{{$c}}, sum{{$r}}), down{{$c}} = madd(a{{$r}}_{{$c}}, factor{{$r}}, down{{$c}});
{{- end}}
    along[r + {{$r}}][lane] = sum{{$r}};
{{- end}}
  }
{{- range $c := .Columns}}
  down[id / LANES][lane + {{$c}} * LANES] = down{{$c}};
{{- end}}
  barrier(CLK_LOCAL_MEM_FENCE);
  partials += partials_offset;
  for (int k = id; k < TILE; k += WORK_GROUP) {
    num row_sum = 0, column_sum = 0;
    for (int l = 0; l < LANES; l++) row_sum += along[k][l];
    for (int l = 0; l < LINES; l++) column_sum += down[l][k];
    row_sum = conj_if(row_sum, conj_rows), column_sum = conj_if(column_sum, conj_columns);
    if (top != left && left + k < n) partials[(long)tile_row * n + left + k] = column_sum;
    if (top + k < n) {
      if (top == left) row_sum += column_sum + times_diagonal(a, diagonal, conj_rows, top + k, x + x_offset, x_inc);
      partials[(long)tile_column * n + top + k] = row_sum;
    }
  }
}

// A work-group reads one square tile of a stored triangle, and sums it both along
// its rows and down its columns. Tile (I, J) writes the first to row J of the
// partial sums and the second to row I, so that each of those is written once.
{{template "band.cl" .Arith}}
#define WORK_GROUP {{.Params.WorkGroup}}
#define TILE {{.Params.Tile}}
#define ROWS {{.Params.Rows}}
#define THREADS_PER_ROW 32
#define GROUP_ROWS (WORK_GROUP / THREADS_PER_ROW)

__kernel GROUP_SIZE(WORK_GROUP) void symv({{template "operator-params"}}, int n, int tiles, __global num* partials, long partials_offset, CONST_VECTOR(x)) {
  __local num row_sums[TILE][THREADS_PER_ROW + 1], column_sums[GROUP_ROWS][TILE];
  {{template "band"}}
  x += x_offset;
  // Group g pairs block g % tiles with the block g / tiles further on, cyclically. That meets each pair once.
  const int one = (uint)get_group_id(0) % tiles, other = (one + (uint)get_group_id(0) / tiles) % tiles;
  const int tile_row = (a.below < 0) == (one < other) ? one : other, tile_column = one + other - tile_row;
  const int row0 = tile_row * TILE, col0 = tile_column * TILE;
  const int id = get_local_id(0), lane = id % THREADS_PER_ROW, j = col0 + lane;
{{- range $c := .Columns}}
  const num x{{$c}} = j + {{$c}} * THREADS_PER_ROW < n ? conj_if(x[(j + {{$c}} * THREADS_PER_ROW) * x_inc], conj_rows) : (num)(0);
  num column_sum{{$c}} = 0;
{{- end}}
  for (int r = id / THREADS_PER_ROW * ROWS; r < TILE; r += GROUP_ROWS * ROWS) {
{{- range $r := .Params.Rows}}
    const int i{{$r}} = row0 + r + {{$r}}, from{{$r}} = first_column(a, i{{$r}}, 0), to{{$r}} = i{{$r}} < n ? end_column(a, i{{$r}}, n) : 0;
    __global const elem* p{{$r}} = row_of(a, i{{$r}}) + j;
    const num factor{{$r}} = conj_if(x[least(i{{$r}}, n - 1) * x_inc], conj_columns);
{{- range $c := $.Columns}}
    const bool has{{$r}}_{{$c}} = j + {{$c}} * THREADS_PER_ROW >= from{{$r}} && j + {{$c}} * THREADS_PER_ROW < to{{$r}};
    const num a{{$r}}_{{$c}} = has{{$r}}_{{$c}} ? p{{$r}}[{{$c}} * THREADS_PER_ROW] : (num)(0);
{{- end}}
{{- end}}
{{- range $r := .Params.Rows}}
    num sum{{$r}} = 0;
{{- range $c := $.Columns}}
    if (has{{$r}}_{{$c}}) sum{{$r}} = madd(a{{$r}}_{{$c}}, x{{$c}}, sum{{$r}}), column_sum{{$c}} = madd(a{{$r}}_{{$c}}, factor{{$r}}, column_sum{{$c}});
{{- end}}
    row_sums[r + {{$r}}][lane] = sum{{$r}};
{{- end}}
  }
{{- range $c := .Columns}}
  column_sums[id / THREADS_PER_ROW][lane + {{$c}} * THREADS_PER_ROW] = column_sum{{$c}};
{{- end}}
  barrier(CLK_LOCAL_MEM_FENCE);
  partials += partials_offset;
  for (int k = id; k < TILE; k += WORK_GROUP) {
    num row_sum = 0, column_sum = 0;
    for (int l = 0; l < THREADS_PER_ROW; l++) row_sum += row_sums[k][l];
    for (int l = 0; l < GROUP_ROWS; l++) column_sum += column_sums[l][k];
    row_sum = conj_if(row_sum, conj_rows), column_sum = conj_if(column_sum, conj_columns);
    if (row0 != col0 && col0 + k < n) partials[(long)tile_row * n + col0 + k] = column_sum;
    if (row0 + k < n) {
      if (row0 == col0) row_sum += column_sum + times_diagonal(a, diagonal, conj_rows, row0 + k, x, x_inc);
      partials[(long)tile_column * n + row0 + k] = row_sum;
    }
  }
}

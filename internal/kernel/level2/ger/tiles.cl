// Outer products on a GPU. A work-item loads all its elements of the group's block,
// THREADS_PER_ROW apart along each of its rows, before it stores any.
{{template "ger.cl" .Arith}}
#define THREADS_PER_ROW {{.Params.ThreadsPerRow}}
#define ROWS {{.Params.Rows}}

__kernel GROUP_SIZE({{.Params.WorkGroup}}) void ger({{template "ger-params"}}) {
  {{template "band"}}
  x += x_offset, y += y_offset;
  const int row0 = (uint)get_group_id(0) / col_blocks * height, col0 = (uint)get_group_id(0) % col_blocks * width;
  if (first_column(a, row0, 0) >= col0 + width || end_column(a, row0 + height - 1, n) <= col0) return;
  const int i = row0 + (int)get_local_id(0) / THREADS_PER_ROW * ROWS, j = col0 + (int)get_local_id(0) % THREADS_PER_ROW;
{{- range $r := .Params.Rows}}
  const int from{{$r}} = first_column(a, i + {{$r}}, 0) - j, to{{$r}} = (i + {{$r}} < m ? end_column(a, i + {{$r}}, n) : 0) - j;
  __global elem* p{{$r}} = row_of(a, i + {{$r}}) + j;
{{- range $c := $.Params.Columns}}
  const bool has{{$r}}_{{$c}} = {{$c}} * THREADS_PER_ROW >= from{{$r}} && {{$c}} * THREADS_PER_ROW < to{{$r}};
  num a{{$r}}_{{$c}} = has{{$r}}_{{$c}} ? p{{$r}}[{{$c}} * THREADS_PER_ROW] : (num)(0);
{{- end}}
  const num x_left{{$r}} = mul(alpha, element(x, x_inc, least(i + {{$r}}, m - 1), conj_left)){{if $.Rank2}}, y_left{{$r}} = mul(conj_if(alpha, hermitian), element(y, y_inc, least(i + {{$r}}, m - 1), conj_left)){{end}};
{{- end}}
{{- range $c := .Params.Columns}}
  const int j{{$c}} = least(j + {{$c}} * THREADS_PER_ROW, n - 1);
  const num y_right{{$c}} = element(y, y_inc, j{{$c}}, conj_right){{if $.Rank2}}, x_right{{$c}} = element(x, x_inc, j{{$c}}, conj_right){{end}};
{{- end}}
{{- range $r := .Params.Rows}}{{range $c := $.Params.Columns}}
  a{{$r}}_{{$c}} = madd(x_left{{$r}}, y_right{{$c}}, a{{$r}}_{{$c}});
{{- if $.Rank2}}
  a{{$r}}_{{$c}} = madd(y_left{{$r}}, x_right{{$c}}, a{{$r}}_{{$c}});
{{- end}}
{{- if $.Arith.Complex}}
  if (hermitian && i + {{$r}} == j{{$c}}) a{{$r}}_{{$c}}.y = 0;
{{- end}}
  if (has{{$r}}_{{$c}}) p{{$r}}[{{$c}} * THREADS_PER_ROW] = a{{$r}}_{{$c}};
{{- end}}{{end}}
}

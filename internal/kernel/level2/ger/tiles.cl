// Outer products on a GPU. A work-item loads all its elements of the group's block,
// THREADS_PER_ROW apart along each of its rows, before it stores any.
{{template "ger.cl" .Arith}}
#define THREADS_PER_ROW {{.Params.ThreadsPerRow}}
#define ROWS {{.Params.Rows}}

__kernel GROUP_SIZE({{.Params.WorkGroup}}) void ger(GER_PARAMS) {
  TAKE_BAND;
  const int top = (uint)get_group_id(0) / across * height, left = (uint)get_group_id(0) % across * width;
  if (first_column(a, top, 0) >= left + width || end_column(a, top + height - 1, n) <= left) return;
  const int i = top + (int)get_local_id(0) / THREADS_PER_ROW * ROWS, j = left + (int)get_local_id(0) % THREADS_PER_ROW;
{{- range $r := .Params.Rows}}
  const int from{{$r}} = first_column(a, i + {{$r}}, 0) - j, to{{$r}} = (i + {{$r}} < m ? end_column(a, i + {{$r}}, n) : 0) - j;
  __global elem* p{{$r}} = row_of(a, i + {{$r}}) + j;
{{- range $c := $.Params.Columns}}
  const bool has{{$r}}_{{$c}} = {{$c}} * THREADS_PER_ROW >= from{{$r}} && {{$c}} * THREADS_PER_ROW < to{{$r}};
  num a{{$r}}_{{$c}} = has{{$r}}_{{$c}} ? p{{$r}}[{{$c}} * THREADS_PER_ROW] : (num)(0);
{{- end}}
  const num x_left{{$r}} = X_LEFT(least(i + {{$r}}, m - 1)){{if $.Two}}, y_left{{$r}} = Y_LEFT(least(i + {{$r}}, m - 1)){{end}};
{{- end}}
{{- range $c := .Params.Columns}}
  const int j{{$c}} = least(j + {{$c}} * THREADS_PER_ROW, n - 1);
  const num y_right{{$c}} = RIGHT(y, j{{$c}}){{if $.Two}}, x_right{{$c}} = RIGHT(x, j{{$c}}){{end}};
{{- end}}
{{- range $r := .Params.Rows}}{{range $c := $.Params.Columns}}
  a{{$r}}_{{$c}} = madd(x_left{{$r}}, y_right{{$c}}, a{{$r}}_{{$c}});
{{- if $.Two}}
  a{{$r}}_{{$c}} = madd(y_left{{$r}}, x_right{{$c}}, a{{$r}}_{{$c}});
{{- end}}
{{- if $.Arith.Complex}}
  if (hermitian && i + {{$r}} == j{{$c}}) a{{$r}}_{{$c}}.y = 0;
{{- end}}
  if (has{{$r}}_{{$c}}) p{{$r}}[{{$c}} * THREADS_PER_ROW] = a{{$r}}_{{$c}};
{{- end}}{{end}}
}

{{- define "tiled operand"}}
// An item's share of one step of {{.Name}} goes from global memory to held, and from there to a
// stage. What lies outside the matrix becomes 0.
#define {{.Name}}_ROW (ITEM / {{.Across}})
#define {{.Name}}_COL (ITEM % {{.Across}} * VW)
#define {{.Name}}_LINES ({{.Lines}} + PAD)
#define {{.Name}}_EACH_COPY UNROLL for (int i = 0; i < {{.PassesDown}}; i++) UNROLL for (int j = 0; j < {{.PassesAcross}}; j++)
typedef copy {{.Name}}_share[{{.PassesDown}}][{{.PassesAcross}}];

INLINE void fetch_{{.Name}}({{.Name}}_share held, const __global elem* from, long ld, int lines, int depth) {
  const int rows = min({{if .Deep}}lines{{else}}depth{{end}}, {{.Rows}}) - (int){{.Name}}_ROW, cols = {{if .Deep}}depth{{else}}lines{{end}} - (int){{.Name}}_COL;
  if (rows > {{.PassesDown}} * {{.Down}} - {{.Down}} && cols >= ({{.PassesAcross}} - 1) * {{.Across}} * VW + VW) {
    {{.Name}}_EACH_COPY held[i][j].all = VLOAD(from + (i * {{.Down}} * ld + j * {{.Across}} * VW));
  } else {{.Name}}_EACH_COPY UNROLL for (int e = 0; e < VW; e++) {
    const int row = i * {{.Down}}, col = j * {{.Across}} * VW + e;
    held[i][j].at[e] = row < rows && col < cols ? LOAD(from + (row * ld + col)) : (num)(0);
  }
}

INLINE void stash_{{.Name}}({{.Name}}_share held, __local num* stage) {
  {{- if gt .Down .Rows}}
  if ({{.Name}}_ROW >= {{.Rows}}) return;
  {{- end}}
  {{.Name}}_EACH_COPY {
    const uint row = {{.Name}}_ROW + i * {{.Down}}, col = {{.Name}}_COL + j * {{.Across}} * VW;
    {{- if .Conj}}
    held[i][j].all = VCONJ(held[i][j].all);
    {{- end}}
    {{- if .Deep}}
    UNROLL for (int e = 0; e < VW; e++) stage[(col + e) * {{.Name}}_LINES + row] = held[i][j].at[e];
    {{- else}}
    *(__local vec*)(stage + row * {{.Name}}_LINES + col) = held[i][j].all;
    {{- end}}
  }
}
{{- end -}}

// Portable GPU gemm. A work-group multiplies TM×TK by TK×TN steps from local memory,
// where both lie as [depth][line], while the next step is on its way into registers.
// An item sums IM×IN elements, in runs that are spread so that reads do not conflict.
// Rows of A and B are aligned to VW elements; any size will do.
{{template "tile macros" .}}
#define IM {{.ItemM}}
#define IN {{.ItemN}}
#define ROOM {{.Room}}
#define PAD (16 / sizeof(num))
#define COLUMN {{.Column.Width}}
typedef {{.Arith.Real}}{{.Column.Suffix}} column_vector;
typedef union { column_vector all; num at[COLUMN]; } column;
typedef union { vec all; num at[VW]; } copy;
#define ITEM_X (ITEM % {{.LanesN}} + ITEM / {{mul .LanesM .LanesN}} % (TN / IN / {{.LanesN}}) * {{.LanesN}})
#define ITEM_Y (ITEM / {{.LanesN}} % {{.LanesM}} + ITEM / (TN / IN * {{.LanesM}}) * {{.LanesM}})
#define ROW_OF(i) ((int)ITEM_Y * COLUMN + (i) / COLUMN * (TM / IM * COLUMN) + (i) % COLUMN)
#define COL_OF(j) ((int)ITEM_X * RUN + (j) * (TN / IN * RUN))
#define RUNS (IM * IN / RUN)
#define RUN_ROW(r) ROW_OF((r) / (IN / RUN))
#define RUN_COL(r) COL_OF((r) % (IN / RUN))
{{template "tiled operand" .A}}
{{template "tiled operand" .B}}

INLINE void product(run* sums, __local char* room, const __global elem* a, long lda, const __global elem* b, long ldb,
                    int rows, int cols, int depth) {
  __local num* const stages = (__local num*)room;
  const uint b_offset = TK * a_LINES, stage_size = TK * (a_LINES + b_LINES);
  uint stage = 0;
  num acc[IM][IN];
  UNROLL for (int i = 0; i < IM; i++) UNROLL for (int j = 0; j < IN; j++) acc[i][j] = (num)(0);
  a_share held_a;
  b_share held_b;
  a += a_ROW * lda + a_COL, b += b_ROW * ldb + b_COL;
  fetch_a(held_a, a, lda, rows, depth);
  fetch_b(held_b, b, ldb, cols, depth);
  do {
    stash_a(held_a, stages + stage);
    stash_b(held_b, stages + stage + b_offset);
    barrier(CLK_LOCAL_MEM_FENCE);
    depth -= TK, a += A_AT(0, TK), b += B_AT(0, TK);
    fetch_a(held_a, a, lda, rows, depth);
    fetch_b(held_b, b, ldb, cols, depth);
    const __local num* from_a = stages + stage + ROW_OF(0);
    const __local num* from_b = stages + stage + b_offset + COL_OF(0);
    _Pragma("unroll {{.Unroll}}") for (int d = 0; d < TK; d++) {
      column of_a[IM / COLUMN];
      run of_b[IN / RUN];
      UNROLL for (int i = 0; i < IM / COLUMN; i++) of_a[i].all = *(const __local column_vector*)(from_a + d * a_LINES + i * (TM / IM * COLUMN));
      UNROLL for (int j = 0; j < IN / RUN; j++) of_b[j].all = *(const __local run_vector*)(from_b + d * b_LINES + j * (TN / IN * RUN));
      UNROLL for (int i = 0; i < IM; i++)
        UNROLL for (int j = 0; j < IN; j++) acc[i][j] = madd(of_a[i / COLUMN].at[i % COLUMN], of_b[j / RUN].at[j % RUN], acc[i][j]);
    }
    {{- if eq .Stages 2}}
    stage = stage_size - stage;
    {{- else}}
    barrier(CLK_LOCAL_MEM_FENCE);
    {{- end}}
  } while (depth > 0);
  UNROLL for (int i = 0; i < IM; i++) UNROLL for (int j = 0; j < IN; j++) sums[(i * IN + j) / RUN].at[j % RUN] = acc[i][j];
}
{{template "tile kernels" .}}

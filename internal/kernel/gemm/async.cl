{{- define "async operand"}}
#define {{.Name}}_ROW (ITEM / {{.Across}})
#define {{.Name}}_COL (ITEM % {{.Across}} * VW)
#define {{.Name}}_PLACE(row, col) PLACE(row, col, {{.Rows}}, {{.Cols}}, {{.Deep}})
#define {{.Name}}_BYTES ({{.Lines}} * TK * SIZE)

// copy_{{.Name}} starts the copy of an item's share of one step. Lines outside the matrix are
// left as they are, or filled from the aligned vector that holds the last line, since no
// sum that is kept sees them. If ragged, what lies past the depth becomes 0.
INLINE void copy_{{.Name}}(uint stage, const __global char* from, long ld, int lines, bool ragged, int depth) {
  {{- if gt .Down .Rows}}
  if ({{.Name}}_ROW >= {{.Rows}}) lines = 0;
  {{- end}}
  UNROLL for (int i = 0; i < {{.Rows}}; i += {{.Down}})
    UNROLL for (int j = 0; j < {{.Cols}}; j += {{.Across}} * VW) {
      const uint to = stage + {{.Name}}_PLACE({{.Name}}_ROW + i % 8, {{.Name}}_COL) + {{.Name}}_PLACE(i / 8 * 8, j);
      const __global char* p = from + (i * ld + j) * (long)SIZE;
      {{- if .Deep}}
      const int line = i, lines_left = lines - (int){{.Name}}_ROW, at = {{.Name}}_COL + j;
      {{- else}}
      const int line = j, lines_left = lines - (int){{.Name}}_COL, at = {{.Name}}_ROW + i;
      {{- end}}
      if (ragged)
        asm volatile("{.reg .pred p; setp.lt.s32 p, %2, %3; @p " COPY ", %4;}"
                     :: "r"(to), "l"(p), "r"(line), "r"(lines_left), "r"({{if .Deep}}clamp(depth - at, 0, VW){{else}}(at < depth) * VW{{end}} * SIZE) : "memory");
      else
        asm volatile("{.reg .pred p; setp.lt.s32 p, %2, %3; @p " COPY ";}" :: "r"(to), "l"(p), "r"(line), "r"(lines_left) : "memory");
    }
}
{{- end}}

{{- define "async copies"}}
// Steps pass through STAGES stages of local memory by cp.async, as they are stored.
#define STAGES {{.Stages}}
#define ROOM {{.Room}}
#define SIZE {{.Arith.Precision.Size}}
#define COPY "cp.async.{{if eq .CopyBytes 16}}cg{{else}}ca{{end}}.shared.global.L2::128B [%0], [%1], {{.CopyBytes}}"
#define WAIT_COPIES(pending) asm volatile("cp.async.wait_group %0;" :: "n"(pending) : "memory")
{{- if .Arith.Half}}
// Blocks of 64 columns, whose 16-byte parts are swizzled as the tensor cores expect.
#define PLACE(row, col, rows, cols, deep) ((col) / 64 * ((rows) * 128) + (row) * 128 + ((col) % 64 * 2 ^ (row) % 8 * 16))
{{- else}}
// A warp reads SPAN bytes from each of several rows at once. Within 128 bytes, the spans of
// a row are permuted so that those reads fall into different banks.
#define SPAN(deep) (deep ? 4 * SIZE : 32)
#define SWIZZLE(row, width, span) ((row) / (width < 128 ? 128 / width : 1) % ((width < 128 ? width : 128) / span) * span)
#define PLACE(row, col, rows, cols, deep) ((row) * (cols) * SIZE + ((col) * SIZE ^ SWIZZLE(row, ((cols) * SIZE), SPAN(deep))))
{{- end}}
{{template "async operand" .A}}
{{template "async operand" .B}}
#define STAGE_BYTES (a_BYTES + b_BYTES)
#define NEXT_STAGE(stage) ((stage) == (STAGES - 1) * STAGE_BYTES ? 0 : (stage) + STAGE_BYTES)

// A feed copies the steps of a tile into one stage after another.
typedef struct {
  const __global char *a, *b;
  long lda, ldb;
  int rows, cols, left;
  uint base, stage;
} feed;

// feed_step starts the next step's copies, if a step is left, as one group.
INLINE void feed_step(feed* f) {
  const long lda = f->lda, ldb = f->ldb;
  copy_a(f->base + f->stage, f->a, lda, f->left > 0 ? f->rows : 0, false, 0);
  copy_b(f->base + f->stage + a_BYTES, f->b, ldb, f->left > 0 ? f->cols : 0, false, 0);
  asm volatile("cp.async.commit_group;" ::: "memory");
  f->a += A_AT(0, TK) * SIZE, f->b += B_AT(0, TK) * SIZE;
  f->left--, f->stage = NEXT_STAGE(f->stage);
}

// start_feed starts the first `ahead` steps. The step that the depth may cut short goes
// first, which keeps its checks out of the main loop.
INLINE void start_feed(feed* f, uint base, const __global elem* a, long lda, const __global elem* b, long ldb,
                       int rows, int cols, int depth, int ahead) {
  f->a = (const __global char*)(a + (a_ROW * lda + a_COL)), f->b = (const __global char*)(b + (b_ROW * ldb + b_COL));
  f->lda = lda, f->ldb = ldb, f->rows = rows, f->cols = cols, f->left = (depth - 1) / TK;
  f->base = base, f->stage = STAGE_BYTES;
  const int top = f->left * TK;
  copy_a(base, f->a + A_AT(0, top) * SIZE, lda, rows, true, depth - top);
  copy_b(base + a_BYTES, f->b + B_AT(0, top) * SIZE, ldb, cols, true, depth - top);
  asm volatile("cp.async.commit_group;" ::: "memory");
  _Pragma("nounroll") for (int i = 1; i < ahead; i++) feed_step(f);
}

// A warp sums WM×WN elements, as FM×FN fragments of 16×8. In each, a lane holds two runs
// of 2, eight rows apart.
#define WM {{.WarpM}}
#define WN {{.WarpN}}
#define FM (WM / 16)
#define FN (WN / 8)
#define LANE (ITEM % 32)
#define WARP_ROW (ITEM / 32 % (TM / WM) * WM)
#define WARP_COL (ITEM / 32 / (TM / WM) * WN)
#define RUNS (2 * FM * FN)
#define RUN_ROW(r) ((int)(WARP_ROW + LANE / 4) + (r) / FN * 8)
#define RUN_COL(r) ((int)(WARP_COL + LANE % 4 * 2) + (r) % FN * 8)
#define SUM(i, j, e) sums[(2 * (i) + (e) / 2) * FN + (j)].at[(e) % 2]
#define EACH_FRAGMENT UNROLL for (int i = 0; i < FM; i++) UNROLL for (int j = 0; j < FN; j++)
#define EACH_OF_4 UNROLL for (int e = 0; e < 4; e++)
{{- end}}

{{- /* "step operands" needs the stages' pitches. Its data is a qualifier for its reads of local memory. */ -}}
{{- define "step operands" -}}
// A step is one k. Its operands are a work-item's part of a column of op(A) and of a row of op(B).
typedef struct { column a[ITEM_M / COLUMN_SIZE]; fragment b[FRAGMENTS_ACROSS]; } step_operands;

// In read_step, a and b point at this work-item's first elements in a stage.
INLINE void read_step(step_operands* x, const {{.}}__local num* a, const {{.}}__local num* b, int k) {
  UNROLL for (int i = 0; i < ITEM_M / COLUMN_SIZE; i++)
    x->a[i].all = *(const {{.}}__local column_vector*)(a + k * PITCH_A + i * ITEMS_DOWN * COLUMN_SIZE);
  UNROLL for (int j = 0; j < FRAGMENTS_ACROSS; j++)
    x->b[j].all = *(const {{.}}__local fragment_vector*)(b + k * PITCH_B + j * ITEMS_ACROSS * FRAGMENT_SIZE);
}
{{- end -}}

// A work-item sums ITEM_M × ITEM_N elements, in blocks of COLUMN_SIZE × FRAGMENT_SIZE
// that are spread over the tile, so that neighbours read adjacent vectors:
//
//   +----+----+----+----+
//   | 0  | 1  | 0  | 1  |    work-items 0 to 3, with 2 × 2 blocks each
//   | 2  | 3  | 2  | 3  |
//   | 0  | 1  | 0  | 1  |
//   | 2  | 3  | 2  | 3  |
//   +----+----+----+----+
enum { ITEM_M = {{.ItemM}}, ITEM_N = {{.ItemN}}, COLUMN_SIZE = {{.Column.Width}}, SLICES = {{.Slices}} };
enum { ITEMS_DOWN = TILE_M / ITEM_M, ITEMS_ACROSS = TILE_N / ITEM_N, FRAGMENTS_ACROSS = ITEM_N / FRAGMENT_SIZE };
// Neighbouring work-items form a block of LANES_M × LANES_N, so that a warp's reads are broadcasts. They
// zigzag through pairs of rows, as local memory serves a vector faster to neighbours that read the same one:
//
//    0  2  4  6  8 10 12 14
//    1  3  5  7  9 11 13 15
//   16 18 ...
enum { LANES_M = {{.LanesM}}, LANES_N = {{.LanesN}}, ZIGZAG = LANES_M < 2 ? 1 : 2 };
typedef {{.Arith.Real}}{{.Column.Suffix}} column_vector;
typedef union { column_vector all; num at[COLUMN_SIZE]; } column;

INLINE position fragment_position(uint thread, int f) {
  const int x = thread / ZIGZAG % LANES_N + thread / (LANES_M * LANES_N) % (ITEMS_ACROSS / LANES_N) * LANES_N;
  const int y = thread % ZIGZAG + thread / (ZIGZAG * LANES_N) % (LANES_M / ZIGZAG) * ZIGZAG + thread / (ITEMS_ACROSS * LANES_M) * LANES_M;
  const int i = f / FRAGMENTS_ACROSS, j = f % FRAGMENTS_ACROSS;
  const position p = {(y + i / COLUMN_SIZE * ITEMS_DOWN) * COLUMN_SIZE + i % COLUMN_SIZE, (x + j * ITEMS_ACROSS) * FRAGMENT_SIZE};
  return p;
}

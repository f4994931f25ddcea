
// ---- Epilogue: C = activate(alpha·acc + bias + beta·C) ----
//
// An output is a tile of C. Positions count from its origin, and rows × cols of C lie beyond that.
// C is not read if beta is 0. Otherwise the loads of a step all precede its stores, so that they overlap.
typedef struct {
  __global elem* data;
  long ld;
  position origin;
  int rows, cols;
  num alpha, beta;
  bool aligned;
  {{- if .Epilogue.Bias}}
  const __global elem* bias;
  long bias_inc;
  {{- end}}
  {{- if .Scaled}}
  const __global uint *row_maxima, *col_maxima;
  {{- end}}
} output;
{{if .Scaled}}{{template "scaling"}}
{{end}}
enum { FRAGMENTS_PER_STEP = FRAGMENTS < 8 ? FRAGMENTS : 8 };

INLINE bool inside(const output* c, position p) {
  return p.row < c->rows && p.col < c->cols && TOUCHED(c->origin.row + p.row, c->origin.col + p.col);
}

INLINE __global elem* address(const output* c, position p) { return c->data + (p.row * c->ld + p.col); }

// Column parameters are what all elements of a column of C share: the bias{{if .Scaled}} and the scale{{end}}.
typedef struct { num bias;{{if .Scaled}} int exponent;{{end}} } column_params;

INLINE column_params load_column_params(const output* c, int col) {
  column_params params;
  params.bias = {{if .Epilogue.BiasPerCol}}LOAD(c->bias + min(col, c->cols - 1) * c->bias_inc){{else}}0{{end}};
  {{- if .Scaled}}
  params.exponent = scale_exponent(c->col_maxima[min(col, c->cols - 1)]);
  {{- end}}
  return params;
}

// scaled is alpha·sum{{if .Epilogue.Bias}} + bias{{end}}. The store functions do the rest.
INLINE num scaled(num sum, const output* c, int row, column_params params) {
  {{- if .Scaled}}
  sum = times_power_of_two(sum, -scale_exponent(c->row_maxima[min(row, c->rows - 1)]) - params.exponent);
  {{- end}}
  return mul(c->alpha, sum){{if .Epilogue.BiasPerRow}} + LOAD(c->bias + min(row, c->rows - 1) * c->bias_inc){{else if .Epilogue.Bias}} + params.bias{{end}};
}

INLINE void scale_fragment(fragment* f, const output* c, position first) {
  UNROLL for (int e = 0; e < FRAGMENT_SIZE; e++) f->at[e] = scaled(f->at[e], c, first.row, load_column_params(c, first.col + e));
}

// store_elements updates C one element at a time: `count` of them, from `first` in steps of `step`.
INLINE void store_elements(const output* c, num* accum, int count, position first, position step) {
  const long stride = step.row * c->ld + step.col;
  if (!IS_ZERO(c->beta)) {
    const __global elem* from = address(c, first);
    UNROLL for (int i = 0; i < count; i++, from += stride)
      if (inside(c, moved(first, step, i))) accum[i] = add_scaled(c->beta, LOAD(from), accum[i]);
  }
  {{- if .Epilogue.Activation}}
  // Outside the condition below, the elements' activations overlap.
  UNROLL for (int i = 0; i < count; i++) accum[i] = activate(accum[i]);
  {{- end}}
  __global elem* to = address(c, first);
  UNROLL for (int i = 0; i < count; i++, to += stride)
    if (inside(c, moved(first, step, i))) STORE(accum[i], to);
}

// can_store_aligned reports whether the tile's first `cols` columns can be stored in whole fragments.
INLINE bool can_store_aligned(const output* c, int cols) {
  return c->aligned && cols <= c->cols && ALL_TOUCHED(c->origin.row, c->origin.col, TILE_M, TILE_N);
}

INLINE fragment_vector load_fragment(const __global elem* from) {
  return {{if .Arith.Half}}vload{{.Fragment.VectorCodec}}(0, from){{else}}*(const __global fragment_vector*)from{{end}};
}
{{if and .EpilogueStaging.Cols .Arith.Half}}
INLINE void store_fragments(const fragment* f, __global elem* const* to, const bool* wanted, uint thread) {
  UNROLL for (int i = 0; i < FRAGMENTS_PER_STEP; i += 2) store_half_fragments(to_halves(f[i]), to_halves(f[i + 1]), to[i], wanted[i], thread);
}
{{- else}}
INLINE void store_fragments(const fragment* f, __global elem* const* to, const bool* wanted, uint thread) {
  UNROLL for (int i = 0; i < FRAGMENTS_PER_STEP; i++)
    if (wanted[i]) {{if .Arith.Half}}vstore{{.Fragment.VectorCodec}}(f[i].all, 0, to[i]){{else}}*(__global fragment_vector*)to[i] = f[i].all{{end}};
}
{{- end}}

// store_aligned updates C straight from a work-item's fragments, whose columns all lie inside it.
INLINE void store_aligned(fragment* acc, const output* c, uint thread) {
  const position first = fragment_position(thread, 0);
  __global elem* const first_address = address(c, first);
  UNROLL for (int step = 0; step < FRAGMENTS; step += FRAGMENTS_PER_STEP) {
    fragment* const f = acc + step;
    __global elem* to[FRAGMENTS_PER_STEP];
    bool wanted[FRAGMENTS_PER_STEP];
    UNROLL for (int i = 0; i < FRAGMENTS_PER_STEP; i++) {
      // All threads' fragments lie at the same distances from their first.
      const position distance = fragment_position(0, step + i);
      to[i] = first_address + distance.row * c->ld + distance.col, wanted[i] = distance.row < c->rows - first.row;
    }
    if (!IS_ZERO(c->beta)) {
      fragment_vector old[FRAGMENTS_PER_STEP];
      // Loads without a condition all start at once. For a row outside C, any fragment inside will do.
      const __global elem* const spare = first.row < c->rows ? first_address : c->data;
      UNROLL for (int i = 0; i < FRAGMENTS_PER_STEP; i++) old[i] = load_fragment(wanted[i] ? to[i] : spare);
      UNROLL for (int i = 0; i < FRAGMENTS_PER_STEP; i++) {
        {{- range $e := .Fragment.Width}}
        f[i].at[{{$e}}] = add_scaled(c->beta, old[i]{{$.Fragment.Lane $e}}, f[i].at[{{$e}}]);
        {{- end}}
      }
    }
    {{- if .Epilogue.Activation}}
    UNROLL for (int i = 0; i < FRAGMENTS_PER_STEP; i++) UNROLL for (int e = 0; e < FRAGMENT_SIZE; e++) f[i].at[e] = activate(f[i].at[e]);
    {{- end}}
    store_fragments(f, to, wanted, thread);
  }
}
{{if .EpilogueStaging.Cols}}
// Single elements of fragments would fill few bytes of each memory transaction. So at an edge, or if C is
// not aligned, a warp passes 8 rows of STAGED_COLS at a time through local memory, and stores along rows.
enum { STAGED_COLS = {{.EpilogueStaging.Cols}}, STAGED_PITCH = {{.EpilogueStaging.Pitch}} };
enum { LANES_ACROSS = STAGED_COLS < 32 ? STAGED_COLS : 32, LANES_DOWN = 32 / LANES_ACROSS };

INLINE void store_staged(const fragment* acc, const output* c, __local num* staged, uint warp, uint lane) {
  UNROLL for (int first = 0; first < FRAGMENTS; first += STAGED_COLS / 8) {
    const position corner = fragment_position(warp * 32, first);
    if (corner.row >= c->rows || corner.col >= c->cols) continue;
    UNROLL for (int f = 0; f < STAGED_COLS / 8; f++)
      *(__local fragment_vector*)(staged + lane / 4 * STAGED_PITCH + 8 * f + lane % 4 * 2) = acc[first + f].all;
    warp_barrier();
    _Pragma("nounroll") for (int pass = 0; pass < STAGED_COLS / LANES_ACROSS; pass++) {
      const position own = {lane / LANES_ACROSS, lane % LANES_ACROSS + pass * LANES_ACROSS}, down = {LANES_DOWN, 0};
      num column[8 / LANES_DOWN];
      UNROLL for (int i = 0; i < 8 / LANES_DOWN; i++) column[i] = staged[(own.row + i * LANES_DOWN) * STAGED_PITCH + own.col];
      store_elements(c, column, 8 / LANES_DOWN, moved(corner, own, 1), down);
    }
    warp_barrier();
  }
}

{{if or .Epilogue.BiasPerCol .Scaled -}}
// A lane holds two columns in every eight, too many to load the parameters of each by itself. So the warp
// loads every column's once, and shares them through the memory that store_staged uses afterwards.
INLINE void scale_by_columns(fragment* acc, const output* c, __local column_params* params, uint thread) {
  const int lane = thread % 32;
  UNROLL for (int j = 0; j < WARP_N; j += 32) params[j + lane] = load_column_params(c, warp_corner(thread).col + j + lane);
  warp_barrier();
  UNROLL for (int block = 0; block < BLOCKS_N; block++)
    UNROLL for (int e = 0; e < FRAGMENT_SIZE; e++) {
      const column_params own = params[8 * block + lane % 4 * 2 + e];
      UNROLL for (int f = block; f < FRAGMENTS; f += BLOCKS_N) acc[f].at[e] = scaled(acc[f].at[e], c, fragment_position(thread, f).row, own);
    }
  warp_barrier();
}

{{end -}}
INLINE void epilogue(fragment* acc, const output* c, __local char* shared{{if .DefersStores}}, deferred_store* deferred, uint next_iterations{{end}}) {
  const uint thread = late_thread_id(), warp = thread / 32;
  __local num* const staged = (__local num*)shared + warp * 8 * STAGED_PITCH;
  {{- if or .Epilogue.BiasPerCol .Scaled}}
  scale_by_columns(acc, c, (__local column_params*)staged, thread);
  {{- else}}
  UNROLL for (int f = 0; f < FRAGMENTS; f++) scale_fragment(acc + f, c, fragment_position(thread, f));
  {{- end}}
  {{- if .DefersStores}}
  if (next_iterations >= DEFERRED_ITERATIONS && IS_ZERO(c->beta) && can_store_aligned(c, TILE_N) && c->rows >= TILE_M) {
    defer(deferred, acc, address(c, fragment_position(thread, 0)), c->ld);
    return;
  }
  {{- end}}
  if (can_store_aligned(c, warp_corner(thread).col + WARP_N)) store_aligned(acc, c, thread);
  else store_staged(acc, c, staged, warp, thread % 32);
}
{{- else}}
INLINE void epilogue(fragment* acc, const output* c, __local char* shared) {
  const uint thread = late_thread_id();
  if (thread >= ACC_THREADS || fragment_position(thread, 0).row >= c->rows) return;
  UNROLL for (int f = 0; f < FRAGMENTS; f++) scale_fragment(acc + f, c, fragment_position(thread, f));
  const position across = {0, 1};
  if (can_store_aligned(c, TILE_N)) store_aligned(acc, c, thread);
  else UNROLL for (int f = 0; f < FRAGMENTS; f++) store_elements(c, acc[f].at, FRAGMENT_SIZE, fragment_position(thread, f), across);
}
{{- end}}

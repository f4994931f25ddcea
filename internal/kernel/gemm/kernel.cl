{{- /* kernel.cl joins a mainloop with the tile scheduler and the epilogue. A mainloop's
template includes "prelude" first and "kernel" last; doc.go has the contract. */ -}}

{{- define "prelude"}}
{{- template "arith.cl" .Arith}}
{{template "loads.cl" .A.Loads .Arith}}
{{template "loads.cl" .B.Loads .Arith}}
{{template "activation.cl" .Epilogue}}
{{template "triangle.cl" .Triangle}}
#define UNROLL _Pragma("unroll")
#define CEIL_DIV(a, b) (((a) + (b) - 1) / (b))
enum {
  TILE_M = {{.A.Extent}}, TILE_N = {{.B.Extent}}, TILE_K = {{.TileK}},
  // The first ACC_THREADS work-items each hold FRAGMENTS fragments of the tile of C.
  ACC_THREADS = {{.AccThreads}}, FRAGMENTS = {{.Fragments}}, FRAGMENT_SIZE = {{.Fragment.Width}}
};

// A fragment is a few adjacent elements of one row of the tile.
typedef {{.Arith.Real}}{{.Fragment.Suffix}} {{if gt (mul .Fragment.Width .Fragment.Precision.Size) 16}}__attribute__((aligned(16))) {{end}}fragment_vector;
typedef union { fragment_vector all; num at[FRAGMENT_SIZE]; } fragment;
typedef union { vec all; num at[VW]; } elements;
typedef struct { int row, col; } position;

INLINE position moved(position from, position step, int steps) {
  const position p = {from.row + steps * step.row, from.col + steps * step.col};
  return p;
}

// An operand is the part of A or B that a tile reads. Its extent counts the rows of op(A), or
// the columns of op(B), that are inside the matrix. If it is aligned, so is every stored row, to 16 bytes.
typedef struct { const __global elem_a* data; long ld; int extent; bool aligned; } operand_a;
typedef struct { const __global elem_b* data; long ld; int extent; bool aligned; } operand_b;

INLINE uint thread_id(void) { return get_local_id(0); }

// late_thread_id is for the code after the mainloop. It hides the id from the optimiser, which would
// otherwise hoist the epilogue's addresses above the mainloop and spend registers on them.
INLINE uint late_thread_id(void) {
  uint id = thread_id();
  {{- if .PTX}}
  asm volatile("" : "+r"(id));
  {{- end}}
  return id;
}

// offset_a places element (row, k) of op(A), and offset_b element (k, col) of op(B).
INLINE long offset_a(int row, int k, long ld) { return {{if .A.KMajor}}row * ld + k{{else}}k * ld + row{{end}}; }
INLINE long offset_b(int col, int k, long ld) { return {{if .B.KMajor}}col * ld + k{{else}}k * ld + col{{end}}; }
{{template "scheduler.cl" .}}
{{- end}}

{{- define "parameters" -}}
int16 sizes, long8 strides, num alpha, num beta,
    const __global elem_a* a, long a_offset, const __global elem_b* b, long b_offset, __global elem* c, long c_offset,
    {{- if .Epilogue.Bias}}
    const __global elem* bias, long bias_offset,
    {{- end}}
    {{- if .RunsIf}}
    // The kernel runs only if A and B are {{.RunsIf}}.
    const __global uint* nonfinite, long nonfinite_offset,
    {{- end}}
    {{- if .Scaled}}
    const __global uint* row_maxima, long row_maxima_offset, const __global uint* col_maxima, long col_maxima_offset,
    {{- end}}
    __global fragment_vector* partials, long partials_offset
{{- end}}

{{- define "unpack" -}}
// Each argument adds to the cost of a launch, so the integers come in two vectors, which call.args fills.
  const int m = sizes.s0, n = sizes.s1, k = sizes.s2, batch = sizes.s3;
  // Bits 0, 1 and 2 are set if the rows of A, B and C are aligned to 16 bytes.
  const uint aligned = sizes.s4;
  const schedule s = {.tiles_m = CEIL_DIV(m, TILE_M), .tiles_n = CEIL_DIV(n, TILE_N), .iterations = CEIL_DIV(k, TILE_K),
                      .raster_group = sizes.s5, .data_parallel_tiles = sizes.s6, .data_parallel_groups = sizes.s7, .first_split_group = sizes.s8,
                      .split_tiles = sizes.s9, .padded_iterations = sizes.sa, .iterations_per_group = sizes.sb};
  // Each matrix has a leading dimension, and the stride of its batch.
  const long lda = strides.s0, ldb = strides.s1, ldc = strides.s2, a_stride = strides.s3, b_stride = strides.s4, c_stride = strides.s5;
  const long bias_inc = strides.s6, maxima_stride = strides.s7;
{{- end}}

{{- define "output" -}}
const output out = {c + (c_offset + at.matrix * c_stride + at.row * ldc + at.col), ldc, {at.row, at.col},
                        m - at.row, n - at.col, alpha, beta, aligned & 4
                        {{- if .Epilogue.Bias}}, bias + (bias_offset + at.{{if .Epilogue.BiasPerRow}}row{{else}}col{{end}} * bias_inc), bias_inc{{end}}
                        {{- if .Scaled}},
                        row_maxima + (row_maxima_offset + at.matrix * maxima_stride + at.row),
                        col_maxima + (col_maxima_offset + at.matrix * maxima_stride + at.col){{end}}};
{{- end}}

{{- define "kernel"}}
{{template "epilogue.cl" .}}
{{template "split_k.cl" .}}

__kernel {{if not .Capped}}GROUP_SIZE({{.Threads}}) {{end}}void gemm({{template "parameters" .}}
    {{- if .ReducesInLaunch}},
    __global uint* counters, long counters_offset{{end}}
    {{- if .Persistent}},
    __global char* tensor_maps, long tensor_maps_offset{{end}}) {
  __local uint4 local_vectors[{{.LocalBytes}} / 16] __attribute__((aligned(128)));
  __local char* const shared = (__local char*)local_vectors;
  {{- if .ReducesInLaunch}}
  __local uint arrival;
  {{- end}}
  {{- if .RunsIf}}
  if ({{if not .RunsIfFinite}}!{{end}}nonfinite[nonfinite_offset]) return;
  {{- end}}
  {{template "unpack"}}
  a += a_offset, b += b_offset, partials += partials_offset;
  work w = first_work(&s);
  {{- if .Persistent}}
  pipeline ring = start_pipeline(shared);
  __global char* const maps = tensor_maps + tensor_maps_offset + get_group_id(0) * 2 * TENSOR_MAP_BYTES;
  // Consumer warps 1 and 2 write the tensor maps of A and B at once.
  // A batch that repeats one matrix is described as that matrix alone.
  if (thread_id() / 32 == 1) describe_a(maps, &ring, a, m, k, lda, a_stride ? batch * TERMS : 1, a_stride);
  if (thread_id() / 32 == 2) describe_b(maps + TENSOR_MAP_BYTES, &ring, b, n, k, ldb, b_stride ? batch * TERMS : 1, b_stride);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (thread_id() >= ACC_THREADS) {
    {{- with .Registers.Producer}}
    // The producer's warpgroup gives up the registers that the consumers then take.
    asm volatile("//sm_90a setmaxnreg.dec.sync.aligned.u32 {{.}};");
    {{- end}}
    if (is_producer()) produce(&ring, &s, w, maps, m, n, a_stride != 0, b_stride != 0);
    return;
  }
  {{- with .Registers.Consumer}}
  asm volatile("//sm_90a setmaxnreg.inc.sync.aligned.u32 {{.}};");
  {{- end}}
  {{- end}}
  {{- if .DefersStores}}
  deferred_store deferred;
  clear_deferred(&deferred);
  {{- end}}
  {{if .Loops}}do {{end}}{
    const tile_place at = place_tile(&s, w.tile);
    {{- if and .PTX (or .Triangle.Upper .Triangle.Lower)}}
    if (!ANY_TOUCHED(at.row, at.col, TILE_M, TILE_N)) {{if .Loops}}{
      w = next_work(&s, w);
      continue;
    }{{else}}return;{{end}}
    {{- end}}
    fragment acc[FRAGMENTS];
    {{- if .DefersStores}}
    mainloop(acc, &ring, w.iterations, &deferred);
    clear_deferred(&deferred);
    {{- else if .Persistent}}
    mainloop(acc, &ring, w.iterations);
    {{- else}}
    const int k0 = w.first_iteration * TILE_K;
    const operand_a tile_a = {a + (at.matrix * a_stride + offset_a(at.row, k0, lda)), lda, min(m - at.row, (int)TILE_M), aligned & 1};
    const operand_b tile_b = {b + (at.matrix * b_stride + offset_b(at.col, k0, ldb)), ldb, min(n - at.col, (int)TILE_N), aligned & 2};
    // PoCL miscompiles a return before a barrier, so a portable kernel skips a tile by summing no k.
    mainloop(acc, shared, tile_a, tile_b, ANY_TOUCHED(at.row, at.col, TILE_M, TILE_N) ? min(k - k0, (int)w.iterations * TILE_K) : 0);
    {{- end}}
    {{template "output" .}}
    {{- if .ReducesInLaunch}}
    if (w.tile < s.data_parallel_tiles || reduce_partials(acc, partials_of(&s, w.tile), split_group(&s), out.rows, partials, counters + counters_offset, &arrival))
      epilogue(acc, &out, shared{{if .DefersStores}}, &deferred, next_work(&s, w).iterations{{end}});
    {{- else}}
    if (w.tile < s.data_parallel_tiles) epilogue(acc, &out, shared);
    else store_partial(acc, partials, slot_of(partials_of(&s, w.tile), split_group(&s)), out.rows);
    {{- end}}
    {{- if and .Loops .BarrierBeforeNextWork}}
    // The barrier comes first, or the compiler would join the epilogue's branches with those of next_work.
    barrier(CLK_LOCAL_MEM_FENCE);
    {{- end}}
    {{- if .Loops}}
    w = next_work(&s, w);
    {{- end}}
    {{- if and .Loops (not .Persistent) (not .BarrierBeforeNextWork)}}
    barrier(CLK_LOCAL_MEM_FENCE);
    {{- end}}
  }{{if .Loops}} while (w.iterations > 0);{{end}}
}
{{- if .MayRealign}}
{{template "realign.cl" .}}
{{- end}}
{{- if not .ReducesInLaunch}}

// reduce_split_k is the second launch, which adds up the partial sums of the split tiles in a fixed
// order and updates C. `lanes` work-items share the partial sums of each fragment.
__kernel void reduce_split_k({{template "parameters" .}}, uint lanes) {
  __local fragment_vector lane_sums[{{.MaxReduceGroup}}];
  {{template "unpack"}}
  const uint across = get_local_size(0) / lanes, lane = thread_id() / across, groups_per_tile = FRAGMENTS * ACC_THREADS / across;
  const uint tile = s.data_parallel_tiles + (uint)get_group_id(0) / groups_per_tile;
  const uint index = (uint)get_group_id(0) % groups_per_tile * across + thread_id() % across;
  const tile_place at = place_tile(&s, tile);
  const tile_partials parts = partials_of(&s, tile);
  const position first = fragment_position(index % ACC_THREADS, index / ACC_THREADS);
  fragment sum;
  sum.all = 0;
  if (first.row < m - at.row)
    _Pragma("unroll 4") for (uint part = lane; part < parts.count; part += lanes)
      sum.all += partials[partials_offset + (long)(parts.first_slot + part) * (FRAGMENTS * ACC_THREADS) + index];
  lane_sums[thread_id()] = sum.all;
  barrier(CLK_LOCAL_MEM_FENCE);
  // All lanes run this loop, since PoCL 5 miscompiles one that only some of them enter.
  sum.all = 0;
  for (uint other = 0; other < lanes; other++) sum.all += lane_sums[thread_id() % across + other * across];
  if (lane > 0) return;
  {{template "output" .}}
  scale_fragment(&sum, &out, first);
  const position along_row = {0, 1};
  store_elements(&out, sum.at, FRAGMENT_SIZE, first, along_row);
}
{{- end}}
{{- end}}

{{- define "tma operand"}}
{{- if .KMajor}}
// A box has no more rows than the matrix, as TMA takes long to clear them. No sum that is kept sees the rest of the stage.
{{- end}}
INLINE int box_rows_{{.Name}}(int extent) { return {{if .KMajor}}min(extent, {{.Rows}}){{else}}TILE_K{{end}}; }
INLINE uint loaded_bytes_{{.Name}}(int extent) { return {{if .KMajor}}box_rows_{{.Name}}(extent){{else}}{{.Extent}}{{end}} * ROW_BYTES; }

INLINE void describe_{{.Name}}(__global char* map, const pipeline* ring, const __global elem_{{.Name}}* data, int extent, int k, long ld, int batch, long stride) {
  write_tensor_map(map, ring->maps{{if eq .Name "b"}} + TENSOR_MAP_BYTES{{end}}, data, {{if .KMajor}}k, extent{{else}}extent, k{{end}}, ld, batch, stride, box_rows_{{.Name}}(extent));
}

INLINE void load_{{.Name}}(uint to, const __global char* map, int first, int k0, int matrix, uint full) {
  {{- if .KMajor}}
  if (producer_id() == {{if eq .Name "a"}}0{{else}}PRODUCERS - 1{{end}}) load_box(to, map, k0, first, matrix, full);
  {{- else}}
  UNROLL for (int box = 0; box < {{.Extent}} / BOX_COLS; box += PRODUCERS) {
    const int col = (box + producer_id()) * BOX_COLS;
    load_box(to + col * ROW_BYTES, map, first + col, k0, matrix, full);
  }
  {{- end}}
}
{{- end}}

// The copy pipeline is a ring of STAGES stages. Lane 0 of each of the PRODUCERS producer warps fills them by TMA, and
// the consumer warps empty them. Each stage has two mbarriers: `full` counts the bytes that TMA has
// written, and `empty` the warps that have read them.
//
// TMA copies boxes of BOX_COLS columns as they are stored, and makes what lies outside the matrix 0. A box's
// rows take 128 bytes, whose 16-byte chunks are swizzled, which spreads a column over the banks:
//
//   address bits   9 8 7   6 5 4   3 2 1 0
//                  row % 8  chunk   byte          chunk ^= row % 8
//
// A stage holds A and then B, for each of an element's TERMS. Split-f16 has two, high and low. To TMA they are matrices of a batch.
enum { ROW_BYTES = TILE_K * {{.A.Precision.Size}}, MBARRIER_BYTES = 8 };
enum { STAGES = {{.Stages}}, TERMS = {{.Terms}}, BYTES_A = TILE_M * ROW_BYTES, TERM_BYTES = (TILE_M + TILE_N) * ROW_BYTES, STAGE_BYTES = TERMS * TERM_BYTES };
// A box is one swizzled row wide, as TILE_K is.
enum { BOX_COLS = {{.TileK}}, SWIZZLE_ALIGNMENT = 1024, TENSOR_MAP_BYTES = 128, PRODUCERS = {{.Producers}} };

INLINE bool is_producer(void) { return PRODUCERS == 1 ? thread_id() == ACC_THREADS : thread_id() % 32 == 0 && thread_id() < ACC_THREADS + 32 * PRODUCERS; }
INLINE uint producer_id(void) { return PRODUCERS == 1 ? 0 : (thread_id() - ACC_THREADS) / 32; }

// A pipeline is one thread's place in the ring. `stage` is an index, and `phase` flips with each lap.
// The rest are addresses in local memory.
typedef struct { uint stages, maps, full, empty, stage, phase; } pipeline;

// start_pipeline must be followed by a barrier.
INLINE pipeline start_pipeline(__local char* shared) {
  pipeline ring;
  // The epilogue's staging area comes first.
  ring.stages = (shared_address(shared) + {{.EpilogueStaging.Bytes}} + SWIZZLE_ALIGNMENT - 1) & ~(SWIZZLE_ALIGNMENT - 1);
  ring.maps = ring.stages + STAGES * STAGE_BYTES;
  ring.full = ring.maps + 2 * TENSOR_MAP_BYTES, ring.empty = ring.full + MBARRIER_BYTES * STAGES;
  ring.stage = 0, ring.phase = 0;
  if (thread_id() < STAGES) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" :: "r"(ring.full + MBARRIER_BYTES * thread_id()) : "memory");
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" :: "r"(ring.empty + MBARRIER_BYTES * thread_id()), "n"(ACC_THREADS / 32) : "memory");
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  }
  return ring;
}

INLINE void advance(pipeline* ring) {
  if (++ring->stage == STAGES) ring->stage = 0, ring->phase ^= 1;
}

INLINE void await_phase(uint mbarrier, uint phase) {
  uint done;
  do {
    asm volatile("{.reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2; selp.u32 %0, 1, 0, p;}"
                 : "=r"(done) : "r"(mbarrier), "r"(phase) : "memory");
  } while (!done);
}

// release_stage hands a stage back to the producer, on behalf of one warp.
INLINE void release_stage(const pipeline* ring, uint stage) {
  if (thread_id() % 32 == 0) asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" :: "r"(ring->empty + MBARRIER_BYTES * stage) : "memory");
}

// write_tensor_map describes a batch of matrices to TMA. OpenCL has no host call for that, so a whole warp
// drafts the map in local memory, and then publishes it in global memory.
INLINE void write_tensor_map(__global char* map, uint draft, const __global void* data, int cols, int rows, long ld,
                             int batch, long stride, int box_rows) {
  asm volatile("st.shared.b32 [%0], 0;" :: "r"(draft + thread_id() % 32 * 4) : "memory");
  warp_barrier();
  if (thread_id() % 32 == 0)
    asm volatile(
      "//sm_90a tensormap.replace.tile.global_address.shared::cta.b1024.b64 [%0], %1;\n"
      "//sm_90a tensormap.replace.tile.rank.shared::cta.b1024.b32 [%0], 2;\n" // one less than the dimensions
      "//sm_90a tensormap.replace.tile.global_dim.shared::cta.b1024.b32 [%0], 0, %2;\n"
      "//sm_90a tensormap.replace.tile.global_dim.shared::cta.b1024.b32 [%0], 1, %3;\n"
      "//sm_90a tensormap.replace.tile.global_dim.shared::cta.b1024.b32 [%0], 2, %4;\n"
      "//sm_90a tensormap.replace.tile.global_stride.shared::cta.b1024.b64 [%0], 0, %5;\n"
      "//sm_90a tensormap.replace.tile.global_stride.shared::cta.b1024.b64 [%0], 1, %6;\n"
      "//sm_90a tensormap.replace.tile.box_dim.shared::cta.b1024.b32 [%0], 0, %7;\n"
      "//sm_90a tensormap.replace.tile.box_dim.shared::cta.b1024.b32 [%0], 1, %8;\n"
      "//sm_90a tensormap.replace.tile.box_dim.shared::cta.b1024.b32 [%0], 2, %9;\n"
      "//sm_90a tensormap.replace.tile.element_stride.shared::cta.b1024.b32 [%0], 0, %9;\n"
      "//sm_90a tensormap.replace.tile.element_stride.shared::cta.b1024.b32 [%0], 1, %9;\n"
      "//sm_90a tensormap.replace.tile.element_stride.shared::cta.b1024.b32 [%0], 2, %9;\n"
      "//sm_90a tensormap.replace.tile.elemtype.shared::cta.b1024.b32 [%0], {{.ElementType}};\n"
      "//sm_90a tensormap.replace.tile.swizzle_mode.shared::cta.b1024.b32 [%0], 3;\n" // 128 bytes
      "//sm_90a tensormap.replace.tile.interleave_layout.shared::cta.b1024.b32 [%0], 0;\n"
      "//sm_90a tensormap.replace.tile.fill_mode.shared::cta.b1024.b32 [%0], 0;"
      :: "r"(draft), "l"(data), "r"(cols), "r"(rows), "r"(batch), "l"({{.A.Precision.Size}} * ld), "l"({{.A.Precision.Size}} * stride),
         "r"((int)BOX_COLS), "r"(box_rows), "r"(1) : "memory");
  warp_barrier();
  asm volatile("//sm_90a tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned [%0], [%1], 128;"
               :: "l"(map), "r"(draft) : "memory");
}

INLINE void load_box(uint to, const __global char* map, int col, int row, int matrix, uint full) {
  asm volatile("cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3, %4}], [%5];"
               :: "r"(to), "l"(map), "r"(col), "r"(row), "r"(matrix), "r"(full) : "memory");
}
{{- template "tma operand" .A}}
{{- template "tma operand" .B}}

// produce follows the same schedule as the consumers, up to STAGES iterations ahead of them. So the
// next tile's operands arrive during the epilogue.
INLINE void produce(pipeline* ring, const schedule* s, work w, const __global char* maps, int m, int n, bool batched_a, bool batched_b) {
  // TMA may have cached the maps that an earlier launch left at these addresses.
  asm volatile("//sm_90a fence.proxy.tensormap::generic.acquire.gpu [%0], 128;\n"
               "//sm_90a fence.proxy.tensormap::generic.acquire.gpu [%1], 128;\n"
               // These two hold the loads back until the fences have taken effect.
               "cp.async.bulk.commit_group;\n"
               "cp.async.bulk.wait_group.read 0;" :: "l"(maps), "l"(maps + TENSOR_MAP_BYTES) : "memory");
  for (; w.iterations > 0; w = next_work(s, w)) {
    const tile_place at = place_tile(s, w.tile);
    if (!ANY_TOUCHED(at.row, at.col, TILE_M, TILE_N)) continue;
    // Every other wave of whole tiles takes K backwards, and so starts with what the wave before left in the L2 cache.
    const bool backwards = w.tile < s->data_parallel_tiles && w.tile / s->data_parallel_groups % 2;
    _Pragma("nounroll") for (uint i = w.first_iteration; i < w.first_iteration + w.iterations; i++) {
      const int k0 = (backwards ? w.iterations - 1 - i : i) * TILE_K;
      const uint full = ring->full + MBARRIER_BYTES * ring->stage, stage = ring->stages + ring->stage * STAGE_BYTES;
      // On the first lap this asks for the phase before the first, which counts as complete.
      await_phase(ring->empty + MBARRIER_BYTES * ring->stage, ring->phase ^ 1);
      // Other producers' bytes may land before the expect_tx, but the phase cannot complete before this arrival.
      if (producer_id() == 0)
        asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" :: "r"(full), "r"(TERMS * (loaded_bytes_a(m) + loaded_bytes_b(n))) : "memory");
      UNROLL for (int term = 0; term < TERMS; term++) {
        const int matrix = at.matrix * TERMS + term;
        load_a(stage + term * TERM_BYTES, maps, at.row, k0, batched_a ? matrix : 0, full);
        load_b(stage + term * TERM_BYTES + BYTES_A, maps + TENSOR_MAP_BYTES, at.col, k0, batched_b ? matrix : 0, full);
      }
      advance(ring);
    }
  }
}


// ---- Split-K reduction: adding up the partial sums of a split tile ----
//
// A slot holds one partial sum as it lies in registers, fragment by fragment, so that accesses coalesce.
INLINE __global fragment_vector* own_fragments(__global fragment_vector* partials, uint slot) {
  return partials + (long)slot * (FRAGMENTS * ACC_THREADS) + late_thread_id();
}

// holds_result reports whether this work-item holds any of the tile's first `rows` rows.
INLINE bool holds_result(int rows) { return thread_id() < ACC_THREADS && fragment_position(thread_id(), 0).row < rows; }

INLINE void store_partial(const fragment* acc, __global fragment_vector* partials, uint slot, int rows) {
  __global fragment_vector* const to = own_fragments(partials, slot);
  if (holds_result(rows)) UNROLL for (int f = 0; f < FRAGMENTS; f++) to[f * ACC_THREADS] = acc[f].all;
}
{{- if .ReducesInLaunch}}

// FAN_IN partial sums are added at each node of the tree, PARTIALS_IN_FLIGHT loads at a time.
enum { FAN_IN = {{.FanIn}}, PARTIALS_IN_FLIGHT = {{.PartialsInFlight}} };

INLINE void consumer_barrier(void) {
  {{- if .Persistent}}
  asm volatile("bar.sync 1, %0;" :: "n"(ACC_THREADS) : "memory");
  {{- else}}
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  {{- end}}
}

// arrives_last publishes this group's stores, and reports whether the other count - 1 groups have
// published theirs. The last arrival takes the counter back to 0.
INLINE bool arrives_last(__global uint* counter, uint count, __local uint* arrival) {
  consumer_barrier();
  if (thread_id() == 0) {
    uint earlier;
    asm volatile("atom.acq_rel.gpu.global.inc.u32 %0, [%1], %2;" : "=r"(earlier) : "l"(counter), "r"(count - 1) : "memory");
    *arrival = earlier;
  }
  consumer_barrier();
  return *arrival == count - 1;
}

// reduce_partials adds a tile's partial sums inside the launch, in a fixed tree. At each node the last group to
// arrive adds the children in index order and goes on, and the others are done: none waits, and the
// sum does not depend on who came last. It reports whether acc now holds the whole sum.
INLINE bool reduce_partials(fragment* acc, tile_partials parts, uint group, int rows, __global fragment_vector* partials,
                         __global uint* counters, __local uint* arrival) {
  uint part = group - parts.first_group;
  _Pragma("nounroll") for (uint spacing = 1; spacing < parts.count; spacing *= FAN_IN) {
    const uint first = part & ~(spacing * FAN_IN - 1), children = min((uint)FAN_IN, CEIL_DIV(parts.count - first, spacing));
    if (children > 1) {
      store_partial(acc, partials, parts.first_slot + part, rows);
      // A node uses the counter of its second child's slot, which no other node does.
      if (!arrives_last(counters + parts.first_slot + first + spacing, children, arrival)) return false;
      UNROLL for (int f = 0; f < FRAGMENTS; f++) acc[f].all = 0;
      const __global fragment_vector* const first_child = own_fragments(partials, parts.first_slot + first);
      if (holds_result(rows))
        _Pragma("nounroll") for (uint child = 0; child < children; child += PARTIALS_IN_FLIGHT)
          UNROLL for (uint i = 0; i < PARTIALS_IN_FLIGHT; i++) {
            const __global fragment_vector* from = first_child + min(child + i, children - 1) * spacing * (FRAGMENTS * ACC_THREADS);
            UNROLL for (int f = 0; f < FRAGMENTS; f++) {
              // Loading without a condition lets all the loads start before the first sum.
              const fragment_vector loaded = from[f * ACC_THREADS];
              acc[f].all += i == 0 || child + i < children ? loaded : 0;
            }
          }
    }
    part = first;
  }
  return true;
}
{{- end}}


// If all work-groups store their tiles at once, the stores stall on the L2 cache and the tensor cores idle. So a
// warp may keep its part of C in registers, as halves, and store FRAGMENTS_PER_ITERATION fragments
// in each of the first iterations of its next mainloop.
enum { DEFERRED_ITERATIONS = {{.DeferredIterations}}, FRAGMENTS_PER_ITERATION = FRAGMENTS / DEFERRED_ITERATIONS };

// `halves` holds each fragment as a pair of 16-bit numbers.
// `first` is the address in C of this lane's first fragment, or null if nothing is deferred.
typedef struct { uint halves[FRAGMENTS]; __global elem* first; long ld; } deferred_store;

// clear_deferred also ends the values' live range, which frees their registers.
INLINE void clear_deferred(deferred_store* d) {
  UNROLL for (int f = 0; f < FRAGMENTS; f++) d->halves[f] = 0;
  d->first = 0, d->ld = 0;
}

INLINE void defer(deferred_store* d, const fragment* acc, __global elem* first, long ld) {
  UNROLL for (int f = 0; f < FRAGMENTS; f++) d->halves[f] = to_halves(acc[f]);
  d->first = first, d->ld = ld;
}

INLINE void store_fragments_from(const deferred_store* d, int first_fragment) {
  UNROLL for (int i = 0; i < FRAGMENTS_PER_ITERATION; i += 2) {
    const int f = first_fragment + i;
    const position distance = fragment_position(0, f);
    store_half_fragments(d->halves[f], d->halves[f + 1], d->first + distance.row * d->ld + distance.col, true, thread_id());
  }
}

// store_deferred has a case for each iteration, as registers cannot be indexed at run time.
INLINE void store_deferred(const deferred_store* d, uint iteration) {
  if (!d->first || iteration >= DEFERRED_ITERATIONS) return;
  switch (iteration) {
    {{- range $i := .DeferredIterations}}
    case {{$i}}: store_fragments_from(d, {{$i}} * FRAGMENTS_PER_ITERATION); break;
    {{- end}}
  }
}

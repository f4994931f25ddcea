
// ---- Tile scheduler: which tiles of C, and which part of K, a work-group computes ----
//
// An iteration is one step of TILE_K along K. The first data_parallel_tiles tiles are data-parallel: one
// work-group runs all their iterations. The split_tiles after them are laid end to end,
// each padded_iterations long, and each split group takes iterations_per_group of that line.
//
//   split tiles   |   tile 0   |   tile 1   |   tile 2   |
//   split-K       | g0  | g1   | g2  | g3   | g4  | g5   |    no group crosses a border
//   stream-K      |   g0    |    g1    |    g2   |  g3   |
typedef struct {
  uint tiles_m, tiles_n, iterations, raster_group;
  // Group g < data_parallel_groups takes the tiles g, g + data_parallel_groups, and so on.
  uint data_parallel_tiles, data_parallel_groups;
  uint first_split_group, split_tiles, padded_iterations, iterations_per_group;
} schedule;

// Work is a range of one tile's iterations.
typedef struct { uint tile, first_iteration, iterations; } work;

INLINE uint split_group(const schedule* s) { return (uint)get_group_id(0) - s->first_split_group; }

// split_work is the piece of this group's range that ends at `end` on the line of split tiles. It has no
// iterations if `end` is at or before the range's start.
//
// A group takes its pieces from the last to the first. So the groups that cross a tile's border all start
// at k = 0 and all end at the last k, and share their operands in the L2 cache.
INLINE work split_work(const schedule* s, uint end) {
  const uint begin = split_group(s) * s->iterations_per_group, tile = (end - 1) / s->padded_iterations, tile_begin = tile * s->padded_iterations;
  const uint first = max(begin, tile_begin) - tile_begin;
  const work w = {s->data_parallel_tiles + tile, first, begin < end ? min(end - tile_begin, s->iterations) - first : 0};
  return w;
}

INLINE work first_split_work(const schedule* s) {
  return split_work(s, min((split_group(s) + 1) * s->iterations_per_group, s->split_tiles * s->padded_iterations));
}

INLINE work first_work(const schedule* s) {
  const work unsplit = {get_group_id(0), 0, s->iterations};
  return unsplit.tile < s->data_parallel_groups ? unsplit : first_split_work(s);
}

// next_work is this group's work after w. When there is none, it has no iterations.
INLINE work next_work(const schedule* s, work w) {
  if (w.tile >= s->data_parallel_tiles) return split_work(s, (w.tile - s->data_parallel_tiles) * s->padded_iterations);
  w.tile += s->data_parallel_groups;
  if (w.tile < s->data_parallel_tiles) return w;
  if (get_group_id(0) >= s->first_split_group) return first_split_work(s);
  w.iterations = 0;
  return w;
}

// A split tile has one partial sum from each of `count` consecutive split groups, kept in consecutive slots.
typedef struct { uint first_group, count, first_slot; } tile_partials;

INLINE tile_partials partials_of(const schedule* s, uint tile) {
  const uint split = tile - s->data_parallel_tiles, begin = split * s->padded_iterations, first = begin / s->iterations_per_group;
  const tile_partials p = {first, (begin + s->iterations - 1) / s->iterations_per_group - first + 1, first + split};
  return p;
}

INLINE uint slot_of(tile_partials parts, uint group) { return parts.first_slot + group - parts.first_group; }

typedef struct { int matrix, row, col; } tile_place;

// place_tile numbers tiles down the columns of each raster group of tile rows, so that tiles
// that run together share their operands in the L2 cache. With a raster group of 2:
//
//   0 2 4
//   1 3 5
//   6 7 8
INLINE tile_place place_tile(const schedule* s, uint tile) {
  const uint per_matrix = s->tiles_m * s->tiles_n, in_matrix = tile % per_matrix;
  const uint first_row = in_matrix / (s->raster_group * s->tiles_n) * s->raster_group;
  const uint rows = min(s->raster_group, s->tiles_m - first_row), in_group = in_matrix - first_row * s->tiles_n;
  const tile_place at = {tile / per_matrix, (first_row + in_group % rows) * TILE_M, in_group / rows * TILE_N};
  return at;
}

{{- define "async operand"}}

// As stored, an iteration of {{.Name}} has {{.Rows}} rows of {{.Cols}}. The group copies {{.Down}} rows of {{.Across}} chunks in each pass.
enum { SIZE_{{.Upper}} = {{.Precision.Size}}, PITCH_{{.Upper}} = {{.Pitch}}, BYTES_{{.Upper}} = {{.Rows}} * PITCH_{{.Upper}} };

INLINE int row_shift_{{.Name}}(operand_{{.Name}} x, int row) { return {{if .AlwaysAligned}}0{{else}}((uint)(ulong)x.data + row * (uint)x.ld * SIZE_{{.Upper}}) % 16{{end}}; }
INLINE const __global char* row_start_{{.Name}}(operand_{{.Name}} x, int row) {
  return (const __global char*)(x.data + row * x.ld) - row_shift_{{.Name}}(x, row);
}
{{- if .Swizzled}}

enum { ROW_BYTES_{{.Upper}} = {{.Cols}} * SIZE_{{.Upper}}, ATOM_ROWS_{{.Upper}} = LINE_BYTES / (PITCH_{{.Upper}} - ROW_BYTES_{{.Upper}}) };

// chunk_address_{{.Name}} is where a stage holds the chunk that lies i rows and j bytes after a work-item's first. The layouts
// both repeat after a swizzle atom's rows and after a line, so most of that distance is a constant.
INLINE uint chunk_address_{{.Name}}(const copier* c, uint stage, int i, int j) {
  const int row_in_atom = i % ATOM_ROWS_{{.Upper}}, in_line = j % LINE_BYTES;
  const uint row = thread_id() / {{.Across}} + row_in_atom, col_bytes = thread_id() % {{.Across}} * 16 + in_line;
  const uint first = c->aligned ? swizzled(row, col_bytes, ROW_BYTES_{{.Upper}}, PITCH_{{.Upper}}) : row * PITCH_{{.Upper}} + col_bytes;
  return stage + first + ((i - row_in_atom) * PITCH_{{.Upper}} + j - in_line);
}
{{- end}}

INLINE copier start_copier_{{.Name}}(operand_{{.Name}} x) {
  const int t = thread_id(), row = thread_id() / {{.Across}}, col_bytes = thread_id() % {{.Across}} * 16;
  copier c;
  c.aligned = {{if .AlwaysAligned}}true{{else}}x.aligned{{end}};
  c.chunk = row_start_{{.Name}}(x, row) + col_bytes, c.overhang = row_start_{{.Name}}(x, t) + {{.Cols}} * SIZE_{{.Upper}};
  c.row_bytes = x.ld * SIZE_{{.Upper}};
  c.first_byte = col_bytes - row_shift_{{.Name}}(x, row), c.overhang_byte = {{.Cols}} * SIZE_{{.Upper}} - row_shift_{{.Name}}(x, t);
  {{- if .KMajor}}
  c.inside = x.extent - row;
  c.overhang_inside = row_shift_{{.Name}}(x, t) > 0 ? x.extent - t : 0;
  {{- else}}
  c.inside = row < {{.Rows}} ? x.extent * SIZE_{{.Upper}} - c.first_byte : 0;
  c.overhang_inside = c.overhang_byte < x.extent * SIZE_{{.Upper}} ? {{.Rows}} - t : 0;
  {{- end}}
  return c;
}

// copy_{{.Name}} starts this work-item's copies of the iteration that lies `ahead` bytes on, unless it is not
// `wanted`. In the residue iteration, only k_left along K exist, and the rest becomes 0.
INLINE void copy_{{.Name}}(const copier* c, uint stage, long ahead, bool wanted, bool residue, int k_left) {
  const int t = thread_id(), row = thread_id() / {{.Across}}, inside = wanted ? c->inside : 0, overhang_inside = wanted ? c->overhang_inside : 0;
  {{- if not .Swizzled}}
  const uint to = stage + row * PITCH_{{.Upper}} + thread_id() % {{.Across}} * 16;
  {{- end}}
  UNROLL for (int i = 0; i < {{.Rows}}; i += {{.Down}})
    UNROLL for (int j = 0; j < {{.Cols}} * SIZE_{{.Upper}}; j += {{.Across}} * 16)
      copy_chunk({{if .Swizzled}}chunk_address_{{.Name}}(c, stage, i, j){{else}}to + i * PITCH_{{.Upper}} + j{{end}}, c->chunk + ahead + i * c->row_bytes + j, {{if .KMajor}}i{{else}}j{{end}} < inside,
                 residue, {{if .KMajor}}clamp(k_left * SIZE_{{.Upper}} - c->first_byte - j, 0, 16){{else}}row + i < k_left ? 16 : 0{{end}});
  {{- if not .AlwaysAligned}}
  UNROLL for (int i = 0; i < {{.Rows}}; i += ACC_THREADS)
    copy_chunk(stage + (t + i) * PITCH_{{.Upper}} + {{.Cols}} * SIZE_{{.Upper}}, c->overhang + ahead + i * c->row_bytes, i < overhang_inside,
               residue, {{if .KMajor}}clamp(k_left * SIZE_{{.Upper}} - c->overhang_byte, 0, 16){{else}}t + i < k_left ? 16 : 0{{end}});
  {{- end}}
}
{{- end}}

// The copy pipeline moves iterations through STAGES stages of local memory by cp.async, as they are
// stored. It copies aligned chunks of 16 bytes whatever the operands' alignment. A row that starts
// inside a chunk keeps that shift in the stage, and overhangs into the row's padding:
//
//   global memory   |....xxxx|xxxxxxxx|xxxx....|      x: the row's elements
//   stage           |....xxxx|xxxxxxxx|xxxx....|      the last chunk is the padding, which also
//                    <-->  shift                      spreads rows over the banks
//
// Rows that lie a chunk's number of elements apart have the same shift, so a reader adds it to its address once.
// Chunks wholly outside the matrix along M or N are not copied: no sum that is kept sees them.
enum { STAGES = {{.Stages}} };
{{- if or .CopyA.Swizzled .CopyB.Swizzled}}

// Padding puts rows across the borders of local memory's 128-byte lines, and copies to such rows are slower.
// An aligned operand has no overhang, so it is swizzled instead: a row is cut into spans of the padding's size, and
// an XOR with the row's number moves those to other banks. The pattern repeats after as many rows as a line
// has spans: a swizzle atom. An atom keeps its rows' padding, one line in all, at its end, so it starts at the
// same address in both layouts. This is one atom, with four spans to a line:
//
//   padded     |0 1 2 3|. 0 1 2|3 . 0 1|2 3 . 0|1 2 3 .|
//   swizzled   |0 1 2 3|1 0 3 2|2 3 0 1|3 2 1 0|. . . .|
enum { LINE_BYTES = 128 };

INLINE uint swizzled(uint row, uint col_bytes, uint row_bytes, uint pitch) {
  const uint span = pitch - row_bytes, row_in_atom = row % (LINE_BYTES / span), rows_per_line = CEIL_DIV(LINE_BYTES, row_bytes);
  return (row - row_in_atom) * pitch + row_in_atom * row_bytes + (col_bytes ^ row_in_atom / rows_per_line * span);
}
{{- end}}

// copy_chunk starts one copy, if it is wanted. In the residue iteration it reads only `bytes` and clears the rest.
INLINE void copy_chunk(uint to, const __global char* from, bool wanted, bool residue, int bytes) {
  if (residue)
    asm volatile("{.reg .pred p; setp.ne.s32 p, %2, 0; @p cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %3;}"
                 :: "r"(to), "l"(from), "r"((int)wanted), "r"(bytes) : "memory");
  else
    asm volatile("{.reg .pred p; setp.ne.s32 p, %2, 0; @p cp.async.cg.shared.global.L2::128B [%0], [%1], 16;}"
                 :: "r"(to), "l"(from), "r"((int)wanted) : "memory");
}

// A copier is one work-item's part in copying an operand: a chunk in each pass, and the overhang of
// the row with its own number. The *_byte fields place those chunks in their rows. `inside` counts the
// rows (K-major) or bytes (otherwise) from its first chunk to the matrix's edge.
typedef struct {
  const __global char *chunk, *overhang;
  long row_bytes;
  bool aligned;
  int first_byte, overhang_byte, inside, overhang_inside;
} copier;
{{- template "async operand" .CopyA}}
{{- template "async operand" .CopyB}}

enum { STAGE_BYTES = BYTES_A + BYTES_B };
INLINE uint next_stage(uint stage) { return stage == (STAGES - 1) * STAGE_BYTES ? 0 : stage + STAGE_BYTES; }

typedef struct { copier a, b; long a_step, b_step; int iterations_left; uint base, stage_offset; } pipeline;

INLINE void commit_copies(void) { asm volatile("cp.async.commit_group;" ::: "memory"); }

// await_stage returns when all of the oldest stage has arrived, and the stage before it is free.
INLINE void await_stage(void) {
  asm volatile("cp.async.wait_group %0;" :: "n"(STAGES - 2) : "memory");
  barrier(CLK_LOCAL_MEM_FENCE);
}

// copy_iteration starts the copies of the next iteration, if one is left.
INLINE void copy_iteration(pipeline* p) {
  copy_a(&p->a, p->base + p->stage_offset, 0, p->iterations_left > 0, false, 0);
  copy_b(&p->b, p->base + p->stage_offset + BYTES_A, 0, p->iterations_left > 0, false, 0);
  commit_copies();
  p->a.chunk += p->a_step, p->a.overhang += p->a_step, p->b.chunk += p->b_step, p->b.overhang += p->b_step;
  p->iterations_left--, p->stage_offset = next_stage(p->stage_offset);
}

// start_pipeline fills all stages but one. The residue, which is the last iteration and may be short, goes first:
// that keeps its checks out of the loop.
INLINE void start_pipeline(pipeline* p, const __local char* shared, operand_a a, operand_b b, int k) {
  p->a = start_copier_a(a), p->b = start_copier_b(b);
  p->a_step = offset_a(0, TILE_K, a.ld) * SIZE_A, p->b_step = offset_b(0, TILE_K, b.ld) * SIZE_B;
  p->iterations_left = (k - 1) / TILE_K, p->base = shared_address(shared), p->stage_offset = STAGE_BYTES;
  const int k_left = k - p->iterations_left * TILE_K;
  copy_a(&p->a, p->base, p->iterations_left * p->a_step, true, true, k_left);
  copy_b(&p->b, p->base + BYTES_A, p->iterations_left * p->b_step, true, true, k_left);
  commit_copies();
  _Pragma("nounroll") for (int i = 1; i < STAGES - 1; i++) copy_iteration(p);
}

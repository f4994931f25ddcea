{{- define "tiled operand"}}
// A work-item's share of one iteration of {{.Name}} goes from global memory to registers, and from there
// to a stage. As stored, an iteration has {{.Rows}} rows of {{.Cols}}. The group covers {{.Down}} rows of {{.ColsPerPass}} in each pass.
enum { PITCH_{{.Upper}} = {{.Pitch}} };
typedef struct { elements pass[{{.PassesDown}}][{{.PassesAcross}}]; } share_{{.Name}};

INLINE position first_copy_{{.Name}}(void) {
  const uint t = thread_id();
  const position first = {t / {{.Across}} % {{.Down}}, (t % {{.Across}} + t / ({{.Across}} * {{.Down}}) * {{.Across}}) * VW};
  return first;
}

// fetch_{{.Name}} loads the share at x.data, of which k_left along K exist. What lies outside becomes 0.
INLINE void fetch_{{.Name}}(share_{{.Name}}* share, operand_{{.Name}} x, int k_left) {
  const position first = first_copy_{{.Name}}();
  const int k = min(k_left, (int)TILE_K);
  const int rows = {{if .KMajor}}x.extent{{else}}k{{end}} - first.row, cols = {{if .KMajor}}k{{else}}x.extent{{end}} - first.col;
  if (x.aligned && rows > {{.Rows}} - {{.Down}} && cols >= ({{.PassesAcross}} - 1) * {{.ColsPerPass}} + VW) {
    UNROLL for (int i = 0; i < {{.PassesDown}}; i++)
      UNROLL for (int j = 0; j < {{.PassesAcross}}; j++) share->pass[i][j].all = load_vec_{{.Name}}(x.data + (i * {{.Down}} * x.ld + j * {{.ColsPerPass}}));
    return;
  }
  UNROLL for (int i = 0; i < {{.PassesDown}}; i++)
    UNROLL for (int j = 0; j < {{.PassesAcross}}; j++)
      UNROLL for (int e = 0; e < VW; e++) {
        const int row = i * {{.Down}}, col = j * {{.ColsPerPass}} + e;
        share->pass[i][j].at[e] = row < rows && col < cols ? load_num_{{.Name}}(x.data + (row * x.ld + col)) : (num)(0);
      }
}

INLINE void stage_{{.Name}}(const share_{{.Name}}* share, __local num* stage) {
  const position first = first_copy_{{.Name}}();
  {{- if gt .ColsPerPass .Cols}}
  if (first.col >= {{.Cols}}) return;
  {{- end}}
  UNROLL for (int i = 0; i < {{.PassesDown}}; i++)
    UNROLL for (int j = 0; j < {{.PassesAcross}}; j++) {
      const uint row = first.row + i * {{.Down}}, col = first.col + j * {{.ColsPerPass}};
      elements v;
      v.all = {{if .Conj}}VCONJ(share->pass[i][j].all){{else}}share->pass[i][j].all{{end}};
      {{- if .KMajor}}
      UNROLL for (int e = 0; e < VW; e++) stage[(col + e) * PITCH_{{.Upper}} + row] = v.at[e];
      {{- else}}
      *(__local vec*)(stage + row * PITCH_{{.Upper}} + col) = v.all;
      {{- end}}
    }
}
{{- end -}}

// Gemm in plain OpenCL C, for any GPU, at any size, offset and stride.
{{template "prelude" .}}

// ---- Mainloop: register tiles, fed through local memory ----
//
// A stage holds one iteration as [k][row of op(A)] and [k][column of op(B)], while the next is on its
// way into registers.
//
// A small tile would leave the group few work-items. With SLICES > 1 (sliced-K), that many sets of
// ACC_THREADS work-items sum every SLICES-th k, and add up their sums at the end.
//
{{template "register_tile.cl" .}}
{{template "tiled operand" .CopyA}}
{{template "tiled operand" .CopyB}}

{{template "step operands" ""}}

// multiply_step takes every other row backwards (serpentine order), so that each multiply-add shares an
// operand with the one before, which a GPU then need not read from its register file again.
INLINE void multiply_step(num accum[ITEM_M][ITEM_N], const step_operands* x) {
  UNROLL for (int i = 0; i < ITEM_M; i++)
    UNROLL for (int n = 0; n < ITEM_N; n++) {
      const int j = i % 2 ? ITEM_N - 1 - n : n;
      accum[i][j] = madd(x->a[i / COLUMN_SIZE].at[i % COLUMN_SIZE], x->b[j / FRAGMENT_SIZE].at[j % FRAGMENT_SIZE], accum[i][j]);
    }
}
{{- if gt .Slices 1}}

// add_slices leaves the sum over the slices in the first. Each round folds the upper half onto the lower.
INLINE void add_slices(fragment* acc, __local fragment_vector* exchange) {
  const uint t = thread_id();
  _Pragma("nounroll") for (uint kept = SLICES / 2 * ACC_THREADS; kept >= ACC_THREADS; kept /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (t >= kept && t < 2 * kept) UNROLL for (int f = 0; f < FRAGMENTS; f++) exchange[f * kept + t - kept] = acc[f].all;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (t < kept) UNROLL for (int f = 0; f < FRAGMENTS; f++) acc[f].all += exchange[f * kept + t];
  }
}
{{- end}}

INLINE void mainloop(fragment* acc, __local char* shared, operand_a a, operand_b b, int k) {
  enum { B_OFFSET = TILE_K * PITCH_A, STAGE_SIZE = TILE_K * (PITCH_A + PITCH_B) };
  __local num* const stages = (__local num*)shared;
  const uint slice = {{if gt .Slices 1}}thread_id() / ACC_THREADS{{else}}0{{end}};
  const position first = fragment_position(thread_id() - slice * ACC_THREADS, 0);
  num accum[ITEM_M][ITEM_N];
  UNROLL for (int i = 0; i < ITEM_M; i++) UNROLL for (int j = 0; j < ITEM_N; j++) accum[i][j] = (num)(0);
  a.data += first_copy_a().row * a.ld + first_copy_a().col;
  b.data += first_copy_b().row * b.ld + first_copy_b().col;
  share_a next_a;
  share_b next_b;
  fetch_a(&next_a, a, k);
  fetch_b(&next_b, b, k);
  const __local num *const own_a = stages + slice * PITCH_A + first.row, *const own_b = stages + B_OFFSET + slice * PITCH_B + first.col;
  uint stage_offset = 0;
  {{- if .Prefetch}}
  // Operands are read one step ahead, across the barrier too.
  step_operands now, next;
  stage_a(&next_a, stages);
  stage_b(&next_b, stages + B_OFFSET);
  barrier(CLK_LOCAL_MEM_FENCE);
  read_step(&next, own_a, own_b, 0);
  do {
    k -= TILE_K, a.data += offset_a(0, TILE_K, a.ld), b.data += offset_b(0, TILE_K, b.ld);
    fetch_a(&next_a, a, k);
    fetch_b(&next_b, b, k);
    UNROLL for (int step = SLICES; step < TILE_K; step += SLICES) {
      now = next;
      read_step(&next, own_a + stage_offset, own_b + stage_offset, step);
      multiply_step(accum, &now);
    }
    now = next, stage_offset = STAGE_SIZE - stage_offset;
    stage_a(&next_a, stages + stage_offset);
    stage_b(&next_b, stages + stage_offset + B_OFFSET);
    barrier(CLK_LOCAL_MEM_FENCE);
    read_step(&next, own_a + stage_offset, own_b + stage_offset, 0);
    multiply_step(accum, &now);
  } while (k > 0);
  {{- else}}
  do {
    stage_a(&next_a, stages + stage_offset);
    stage_b(&next_b, stages + stage_offset + B_OFFSET);
    barrier(CLK_LOCAL_MEM_FENCE);
    k -= TILE_K, a.data += offset_a(0, TILE_K, a.ld), b.data += offset_b(0, TILE_K, b.ld);
    fetch_a(&next_a, a, k);
    fetch_b(&next_b, b, k);
    _Pragma("unroll {{.Unroll}}") for (int step = 0; step < TILE_K; step += SLICES) {
      step_operands now;
      read_step(&now, own_a + stage_offset, own_b + stage_offset, step);
      multiply_step(accum, &now);
    }
    {{- if eq .Stages 2}}
    stage_offset = STAGE_SIZE - stage_offset;
    {{- else}}
    barrier(CLK_LOCAL_MEM_FENCE);
    {{- end}}
  } while (k > 0);
  {{- end}}
  UNROLL for (int i = 0; i < ITEM_M; i++)
    UNROLL for (int j = 0; j < ITEM_N; j++) acc[i * FRAGMENTS_ACROSS + j / FRAGMENT_SIZE].at[j % FRAGMENT_SIZE] = accum[i][j];
  {{- if gt .Slices 1}}
  add_slices(acc, (__local fragment_vector*)shared);
  {{- end}}
}
{{template "kernel" .}}

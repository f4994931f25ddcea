{{- define "pipelined operand"}}
// A copy takes a work-item's share of each iteration of {{.Name}} from global memory to registers, and from there to a
// stage. As stored, an iteration has {{.Rows}} rows of {{.Cols}}. The group covers {{.Down}} rows of {{.ColsPerPass}} in each pass.
// The pointers are incremented, since computing each address anew would take cycles from the multiply-adds.
enum { PITCH_{{.Upper}} = {{.Pitch}} };
typedef struct {
  const __global num* from[{{.PassesDown}}];
  __local num* to;
  elements share[{{.PassesDown}}][{{.PassesAcross}}];
} copy_{{.Name}};

INLINE position first_copy_{{.Name}}(void) {
  const position first = {thread_id() / {{.Across}}, thread_id() % {{.Across}} * VW};
  return first;
}

INLINE void start_copy_{{.Name}}(copy_{{.Name}}* copy, operand_{{.Name}} x, __local num* stage) {
  const position first = first_copy_{{.Name}}();
  UNROLL for (int i = 0; i < {{.PassesDown}}; i++) copy->from[i] = x.data + (first.row * x.ld + first.col) + i * {{.Down}} * x.ld;
  copy->to = stage + {{if .KMajor}}first.col * PITCH_{{.Upper}} + first.row{{else}}first.row * PITCH_{{.Upper}} + first.col{{end}};
}

INLINE void advance_{{.Name}}(copy_{{.Name}}* copy, long ld) {
  {{- if .KMajor}}
  UNROLL for (int i = 0; i < {{.PassesDown}}; i++) copy->from[i] += TILE_K;
  {{- else}}
  // ld is never negative. The comparison keeps the compiler from reloading ld and multiplying it in every iteration.
  const long bytes = ld < 0 ? 0 : ld * (TILE_K * (long)sizeof(num));
  UNROLL for (int i = 0; i < {{.PassesDown}}; i++) copy->from[i] = (const __global num*)((const __global char*)copy->from[i] + bytes);
  {{- end}}
}

// fetch_full_{{.Name}} is for an aligned iteration that lies wholly inside the matrix.
INLINE void fetch_full_{{.Name}}(copy_{{.Name}}* copy) {
  UNROLL for (int i = 0; i < {{.PassesDown}}; i++)
    UNROLL for (int j = 0; j < {{.PassesAcross}}; j++) copy->share[i][j].all = load_vec_{{.Name}}(copy->from[i] + j * {{.ColsPerPass}});
}

// fetch_predicated_{{.Name}} is for any iteration, of which k_left along K exist. What lies outside becomes 0.
INLINE void fetch_predicated_{{.Name}}(copy_{{.Name}}* copy, int extent, int k_left) {
  const position first = first_copy_{{.Name}}();
  const int rows = {{if .KMajor}}extent{{else}}k_left{{end}}, cols = {{if .KMajor}}k_left{{else}}extent{{end}};
  UNROLL for (int i = 0; i < {{.PassesDown}}; i++)
    UNROLL for (int j = 0; j < {{.PassesAcross}}; j++)
      UNROLL for (int e = 0; e < VW; e++) {
        const int row = i * {{.Down}}, col = j * {{.ColsPerPass}} + e;
        copy->share[i][j].at[e] = row < rows - first.row && col < cols - first.col ? copy->from[i][col] : 0;
      }
}

INLINE void stage_{{.Name}}(const copy_{{.Name}}* copy) {
  UNROLL for (int i = 0; i < {{.PassesDown}}; i++)
    UNROLL for (int j = 0; j < {{.PassesAcross}}; j++) {
      const int row = i * {{.Down}}, col = j * {{.ColsPerPass}};
      {{- if .KMajor}}
      UNROLL for (int e = 0; e < VW; e++) copy->to[(col + e) * PITCH_{{.Upper}} + row] = copy->share[i][j].at[e];
      {{- else}}
      *(__local vec*)(copy->to + row * PITCH_{{.Upper}} + col) = copy->share[i][j].all;
      {{- end}}
    }
}
{{- end}}

{{- /* "pipelined iteration" is the body of a loop in mainloop. Its data is a list of steps. The order of the last
step's statements was found by measurement: others compute the same, but compile to loops that are several percent slower.
On Hopper it was no faster in NN to move the global loads or the barrier to an earlier step, to run the last iterations in the
first loop, or to keep the stage's offset in a uniform register. The search was not exhaustive. */}}
{{- define "pipelined iteration"}}
    {{- range .}}
    now = next;
    {{- if .StoresStage}}
    stage_a(&next_a);
    stage_b(&next_b);
    {{- end}}
    {{- if .Last}}
    {{- if .FetchesFull}}
    fetch_full_a(&next_a);
    fetch_full_b(&next_b);
    {{- else}}
    fetch_predicated_a(&next_a, a.extent, k - 2 * TILE_K);
    fetch_predicated_b(&next_b, b.extent, k - 2 * TILE_K);
    {{- end}}
    {{- if .AdvancesAfterLoads}}
    advance_a(&next_a, a.ld);
    {{- end}}
    own_b = byte_offset(own_b, to_other_stage), own_a = byte_offset(own_a, to_other_stage);
    barrier(CLK_LOCAL_MEM_FENCE);
    {{- end}}
    read_step(&next, own_a, own_b, {{.Next}});
    {{- if .AdvancesAfterLoads}}
    advance_b(&next_b, b.ld);
    {{- end}}
    {{- if .Last}}
    next_b.to = byte_offset(next_b.to, -to_other_stage), next_a.to = byte_offset(next_a.to, -to_other_stage);
    {{- end}}
    multiply_step(accum, &now);
    {{- if .AdvancesBeforeLoads}}
    advance_a(&next_a, a.ld);
    advance_b(&next_b, b.ld);
    {{- end}}
    UNROLL for (int i = 0; i < {{.Filler}}; i++) filler[i % CHAINS] *= filler[i % CHAINS];
    {{- if and .AdvancesBeforeLoads .FetchesFull}}
    // This branch is never taken. Without its use of the pointers, the compiler would sink their increments to the last step.
    if (total_k <= {{.Next}}) {
      fetch_full_a(&next_a);
      fetch_full_b(&next_b);
      stage_a(&next_a);
      stage_b(&next_b);
      goto done;
    }
{{else if not .Last}}
    if ({{if .FetchesFull}}total_k{{else}}k{{end}} <= {{.Next}}) goto done;
{{end}}
    {{- end}}
    to_other_stage = -to_other_stage;
    k -= TILE_K;
{{- end -}}

// Gemm in f64 in plain OpenCL C, for a GPU that is bound by the reads of its register file. Any size, offset and stride will do.
{{template "prelude" .}}

// ---- Mainloop: register tiles, software-pipelined step by step ----
//
// A step is one k. While it multiplies, the next step's operands are read from local memory. That has two stages,
// which each hold an iteration as [k][row of op(A)] and [k][column of op(B)]. A further iteration is on its way into registers.
//
// On Hopper a multiply-add takes three cycles to read its operands, but two if it reuses one from the instruction before.
// The loop is arranged so that nearly all do:
//
//   - The multiply-adds are in serpentine order.
//   - Each step ends in a branch and its reads are volatile, so the compiler cannot mix the steps and spoil that order.
//   - NVIDIA's assembler lets another warp run after every sixth multiply-add, which forfeits the reuse, unless another
//     instruction follows in the next cycle. The filler supplies such instructions. Its values are the same in all
//     work-items, so it runs on the uniform (scalar) unit and leaves the register file alone. NVIDIA uses that
//     unit only where it can prove that a warp has not diverged, so all work-items take the same branches.
//   - Full iterations have a loop of their own, so that no branch or predicate delays the loads before the barrier.
//
{{template "register_tile.cl" .}}
{{template "pipelined operand" .CopyA}}
{{template "pipelined operand" .CopyB}}

{{template "step operands" "volatile "}}

// multiply_step goes down and up the columns in turn, from the corner that the variant chooses.
INLINE void multiply_step(num accum[ITEM_M][ITEM_N], const step_operands* x) {
  UNROLL for (int n = 0; n < ITEM_N; n++)
    UNROLL for (int m = 0; m < ITEM_M; m++) {
      const int i = n % 2 == {{if .FromBottom}}0{{else}}1{{end}} ? ITEM_M - 1 - m : m, j = {{if .FromRight}}ITEM_N - 1 - {{end}}n;
      accum[i][j] = madd(x->a[i / COLUMN_SIZE].at[i % COLUMN_SIZE], x->b[j / FRAGMENT_SIZE].at[j % FRAGMENT_SIZE], accum[i][j]);
    }
}

// byte_offset adds bytes to a pointer. An offset in elements would cost the loop a multiplication.
INLINE __local num* byte_offset(__local num* p, int bytes) { return (__local num*)((__local char*)p + bytes); }

// The filler is several independent dependency chains, so that no instruction stalls on the one before.
enum { CHAINS = {{.FillerChains}} };

INLINE void mainloop(fragment* acc, __local char* shared, operand_a a, operand_b b, int k) {
  enum { B_OFFSET = TILE_K * PITCH_A, STAGE_SIZE = TILE_K * (PITCH_A + PITCH_B) };
  __local num* const stages = (__local num*)shared;
  num accum[ITEM_M][ITEM_N];
  UNROLL for (int i = 0; i < ITEM_M; i++) UNROLL for (int j = 0; j < ITEM_N; j++) accum[i][j] = 0;
  uint filler[CHAINS];
  UNROLL for (int i = 0; i < CHAINS; i++) filler[i] = (uint)k + i;

  copy_a next_a;
  copy_b next_b;
  start_copy_a(&next_a, a, stages);
  start_copy_b(&next_b, b, stages + B_OFFSET);
  fetch_predicated_a(&next_a, a.extent, k);
  fetch_predicated_b(&next_b, b.extent, k);
  stage_a(&next_a);
  stage_b(&next_b);
  next_a.to += STAGE_SIZE, next_b.to += STAGE_SIZE;
  advance_a(&next_a, a.ld);
  advance_b(&next_b, b.ld);
  fetch_predicated_a(&next_a, a.extent, k - TILE_K);
  fetch_predicated_b(&next_b, b.extent, k - TILE_K);
  {{- if not .PreIncrements}}
  advance_a(&next_a, a.ld);
  advance_b(&next_b, b.ld);
  {{- end}}
  barrier(CLK_LOCAL_MEM_FENCE);

  const position first = fragment_position(thread_id(), 0);
  __local num *own_a = stages + first.row, *own_b = stages + B_OFFSET + first.col;
  int to_other_stage = STAGE_SIZE * sizeof(num);
  step_operands now, next;
  read_step(&next, own_a, own_b, 0);

  enum { K_IN_FLIGHT = 3 * TILE_K };
  // k counts down what is left. Each iteration prefetches the one two ahead, and the first loop runs while that needs no predicates.
  // That loop's branches on total_k are never taken. They only make each step a basic block of its own.
  // A bool in place of min_k_for_full would give the same results, but another register allocation than the one that was measured.
  const int total_k = k;
  const int min_k_for_full = a.aligned && b.aligned && a.extent == TILE_M && b.extent == TILE_N ? K_IN_FLIGHT : INT_MAX;
  if (min_k_for_full != INT_MAX && k >= min_k_for_full) do {
    {{- template "pipelined iteration" (.Steps true)}}
  } while (k >= K_IN_FLIGHT);

  // The second loop takes the last iterations, and all those of a tile that is unaligned or at an edge.
  do {
    {{- template "pipelined iteration" (.Steps false)}}
  } while (k > 0);
done:;

  // No leading dimension is negative. The compiler cannot know that, and so has to keep the filler.
  uint filler_sum = 0;
  UNROLL for (int i = 0; i < CHAINS; i++) filler_sum += filler[i];
  if (a.ld < 0) *(volatile __local uint*)shared = filler_sum;
  UNROLL for (int i = 0; i < ITEM_M; i++)
    UNROLL for (int j = 0; j < ITEM_N; j++) acc[i * FRAGMENTS_ACROSS + j / FRAGMENT_SIZE].at[j % FRAGMENT_SIZE] = accum[i][j];
}
{{template "kernel" .}}

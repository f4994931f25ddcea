{{- /* How a warp of mma.cl reads the operands of mma.sync from a stage that mma_copy.cl has filled. */ -}}

{{- define "staged offset"}}
// staged_{{.Name}} is the distance in a stage to the element that is `mn` further along {{if eq .Name "a"}}M{{else}}N{{end}} and k along K.
INLINE uint staged_{{.Name}}(uint mn, uint k) { return {{if .KMajor}}mn * PITCH_{{.Upper}} + k * SIZE_{{.Upper}}{{else}}k * PITCH_{{.Upper}} + mn * SIZE_{{.Upper}}{{end}}; }
INLINE uint shifted_{{.Name}}(operand_{{.Name}} x, uint mn, uint k) { return staged_{{.Name}}(mn, k) + row_shift_{{.Name}}(x, {{if .KMajor}}mn{{else}}k{{end}}); }
{{- if .Swizzled}}
INLINE uint swizzled_{{.Name}}(uint mn, uint k) { return swizzled({{if .KMajor}}mn, k{{else}}k, mn{{end}} * SIZE_{{.Upper}}, ROW_BYTES_{{.Upper}}, PITCH_{{.Upper}}); }
{{- end}}
{{- end}}

{{- define "padded scalar operand"}}

// A reader knows where a lane's first element lies in a stage. The lane's next lies 4 further along K,
// which for 16-bit elements may be a row with another shift.
enum { SHIFTS_{{.Upper}} = {{if and (not .KMajor) (eq .Precision.Size 2)}}2{{else}}1{{end}} };
typedef struct { uint first[SHIFTS_{{.Upper}}]; } reader_{{.Name}};

INLINE reader_{{.Name}} start_reader_{{.Name}}(operand_{{.Name}} x, uint first_mn) {
  reader_{{.Name}} r;
  UNROLL for (int i = 0; i < SHIFTS_{{.Upper}}; i++)
    r.first[i] = shifted_{{.Name}}(x, first_mn + thread_id() % 32 / 4, thread_id() % 4 + 4 * i) - staged_{{.Name}}(0, 4 * i);
  return r;
}

INLINE num read_{{.Name}}(const reader_{{.Name}}* r, const __local char* stage, int mn, int k) {
  const __local elem_{{.Name}}* const at = (const __local elem_{{.Name}}*)(stage + r->first[k / 4 % SHIFTS_{{.Upper}}] + staged_{{.Name}}(mn, k));
  return {{with .Type.Codec}}vload_{{.}}(0, at){{else}}*at{{end}};
}
{{- end}}

{{- define "swizzled scalar operand"}}

// A reader knows where each of a lane's elements lies in the first line of its row. They are
// {{if .KMajor}}4 apart along K{{else}}8 apart along the row{{end}}, and all others lie a constant distance from one of them. So the loop is the same for both layouts.
enum { SPACING_{{.Upper}} = {{if .KMajor}}4{{else}}8{{end}}, PER_LINE_{{.Upper}} = LINE_BYTES / (SPACING_{{.Upper}} * SIZE_{{.Upper}}) };
typedef struct { int first[PER_LINE_{{.Upper}}]; } reader_{{.Name}};

INLINE reader_{{.Name}} start_reader_{{.Name}}(operand_{{.Name}} x, uint first_mn) {
  reader_{{.Name}} r;
  UNROLL for (int i = 0; i < PER_LINE_{{.Upper}}; i++) {
    const uint along = i * SPACING_{{.Upper}}, mn = first_mn + thread_id() % 32 / 4{{if not .KMajor}} + along{{end}}, k = thread_id() % 4{{if .KMajor}} + along{{end}};
    r.first[i] = (x.aligned ? swizzled_{{.Name}}(mn, k) : shifted_{{.Name}}(x, mn, k)) - along * SIZE_{{.Upper}};
  }
  return r;
}

INLINE num read_{{.Name}}(const reader_{{.Name}}* r, const __local char* stage, int mn, int k) {
  return *(const __local num*)(stage + r->first[{{if .KMajor}}k{{else}}mn{{end}} / SPACING_{{.Upper}} % PER_LINE_{{.Upper}}] + staged_{{.Name}}(mn, k));
}
{{- end}}

{{- define "ldmatrix operand"}}

// ldmatrix takes 8 rows of 16 bytes for each register, and gives every lane 4 of those bytes. For a K-major
// operand in f32, that is the lane's element. Register r of {{.Name}} has its 8 × 4 elements at this place in the warp's step:
{{- if eq .Name "a"}}
enum { REGISTERS_A = BLOCKS_M * STEP_K / 2 };
INLINE uint register_mn_a(uint r) { return r / (STEP_K / 2) * 16 + r % 2 * 8; }
INLINE uint register_k_a(uint r) { return r % (STEP_K / 2) / 2 * 4; }
{{- else}}
enum { REGISTERS_B = BLOCKS_N * STEP_K / 4 };
INLINE uint register_mn_b(uint r) { return r / (STEP_K / 4) * 8; }
INLINE uint register_k_b(uint r) { return r % (STEP_K / 4) * 4; }
{{- end}}

// Each 8 lanes address the rows of one of four registers. A reader has a lane's address for each chunk of a line.
typedef struct { uint rows[8]; } reader_{{.Name}};

INLINE reader_{{.Name}} start_reader_{{.Name}}(operand_{{.Name}} x, uint first_mn) {
  const uint addressed = thread_id() % 32 / 8;
  reader_{{.Name}} r;
  UNROLL for (int i = 0; i < 8; i++)
    r.rows[i] = swizzled_{{.Name}}(first_mn + thread_id() % 8 + register_mn_{{.Name}}(addressed), 4 * i + register_k_{{.Name}}(addressed));
  return r;
}

INLINE void read_registers_{{.Name}}(num* to, const reader_{{.Name}}* r, const __local char* stage, int step_k) {
  UNROLL for (int i = 0; i < REGISTERS_{{.Upper}}; i += 4) {
    const uint k = step_k + register_k_{{.Name}}(i), at = shared_address(stage) + r->rows[k / 4 % 8] + staged_{{.Name}}(register_mn_{{.Name}}(i), k / 32 * 32);
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=f"(to[i]), "=f"(to[i + 1]), "=f"(to[i + 2]), "=f"(to[i + 3]) : "r"(at) : "memory");
  }
}
{{- end}}

{{- define "scalar operand"}}
{{- if .FloatsByLdmatrix}}{{template "ldmatrix operand" .}}
{{- else if .Swizzled}}{{template "swizzled scalar operand" .}}
{{- else}}{{template "padded scalar operand" .}}{{end}}
{{- end}}

{{- define "scalar operands"}}
{{template "mma operands"}}
{{- template "scalar operand" .CopyA}}
{{- template "scalar operand" .CopyB}}

typedef struct { reader_a a; reader_b b; } reader;

INLINE reader start_reader(operand_a a, operand_b b) {
  const reader r = {start_reader_a(a, warp_corner(thread_id()).row), start_reader_b(b, warp_corner(thread_id()).col)};
  return r;
}

INLINE void read_operands(mma_operands* x, const reader* r, const __local char* stage, int k) {
  {{- if .CopyB.FloatsByLdmatrix}}
  read_registers_b(x->b[0], &r->b, stage + BYTES_A, k);
  {{- else}}
  UNROLL for (int j = 0; j < BLOCKS_N; j++)
    UNROLL for (int e = 0; e < STEP_K / 4; e++) x->b[j][e] = read_b(&r->b, stage + BYTES_A, 8 * j, k + 4 * e);
  {{- end}}
  {{- if .CopyA.FloatsByLdmatrix}}
  read_registers_a(x->a[0], &r->a, stage, k);
  {{- else}}
  UNROLL for (int i = 0; i < BLOCKS_M; i++)
    UNROLL for (int e = 0; e < STEP_K / 2; e++) x->a[i][e] = read_a(&r->a, stage, 16 * i + e % 2 * 8, k + e / 2 * 4);
  {{- end}}
}
{{- end}}

{{- define "half operand"}}

// The four registers of a 16 × 16 block of {{.Name}} hold its 8 × 8 quarters, in the order that mma.sync takes them.
INLINE uint quarter_mn_{{.Name}}(uint q) { return {{if eq .Name "a"}}q % 2{{else}}q / 2{{end}} * 8; }
INLINE uint quarter_k_{{.Name}}(uint q) { return {{if eq .Name "a"}}q / 2{{else}}q % 2{{end}} * 8; }

INLINE half_reader start_reader_{{.Name}}(operand_{{.Name}} x, uint first_mn) {
  const uint lane = thread_id() % 32, mn = first_mn + quarter_mn_{{.Name}}(lane / 8), k = quarter_k_{{.Name}}(lane / 8);
  half_reader r = {x.aligned, {{if .KMajor}}staged_{{.Name}}(mn + lane % 8, k){{else}}staged_{{.Name}}(mn, k + lane % 8){{end}}};
  {{- if .Swizzled}}
  UNROLL for (int i = 0; i < 4; i++) r.swizzled[i] = swizzled_{{.Name}}({{if .KMajor}}mn + lane % 8, k + 16 * i{{else}}mn + 16 * i, k + lane % 8{{end}}) - 16 * i * SIZE_{{.Upper}};
  {{- end}}
  {{- if not .AlwaysAligned}}
  if (!x.aligned) r.first = shifted_{{.Name}}(x, first_mn + lane / 4, lane % 4 * 2);
  r.second = shifted_{{.Name}}(x, first_mn + lane / 4, lane % 4 * 2 + 1);
  {{- end}}
  return r;
}

INLINE void read_{{.Name}}(uint* blocks, int count, half_reader r, const __local char* stage, int k) {
  {{- if not .AlwaysAligned}}
  if (!r.aligned) {
    UNROLL for (int i = 0; i < count; i++)
      UNROLL for (int q = 0; q < 4; q++) {
        const __local char* const at = stage + staged_{{.Name}}(16 * i + quarter_mn_{{.Name}}(q), k + quarter_k_{{.Name}}(q));
        blocks[4 * i + q] = upsample(*(const __local ushort*)(at + r.second), *(const __local ushort*)(at + r.first));
      }
    return;
  }
  {{- end}}
  UNROLL for (int i = 0; i < count; i++)
    asm volatile("ldmatrix.sync.aligned.m8n8.x4{{if not .KMajor}}.trans{{end}}.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : {{range $q := 4}}{{if $q}}, {{end}}"=r"(blocks[4 * i + {{$q}}]){{end}}
                 : "r"(shared_address(stage) + {{if .Swizzled}}r.swizzled[{{if .KMajor}}k / 16{{else}}i{{end}} % 4]{{else}}r.first{{end}} + staged_{{.Name}}(16 * i, k)) : "memory");
}
{{- end}}

// y = alpha·(the sum of `count` rows of partial sums) + beta·y. A work-group covers
// `across` outputs, and the work-items of one output share the rows.
{{template "vector.cl" .Arith}}
{{template "result.cl"}}
#define WORK_GROUP {{.WorkGroup}}
__kernel GROUP_SIZE(WORK_GROUP) void add_slices(int outputs, int count, int across, RESULT) {
{{- if eq .WorkGroup 1}}
  const long share = (outputs + get_num_groups(0) - 1) / get_num_groups(0);
  for (long i = get_group_id(0) * share, end = min(i + share, (long)outputs); i < end; i++) {
    num sum = 0;
    for (long s = 0; s < count; s++) sum += partials[partials_offset + s * outputs + i];
    update(ITEM(y, i), alpha, sum, beta);
  }
{{- else}}
  __local num shared[WORK_GROUP];
  const int id = get_local_id(0);
  for (long start = get_group_id(0) * across; start < outputs; start += get_num_groups(0) * across) {
    const long i = start + id % across;
    num sum = 0;
    if (i < outputs) {
#pragma unroll 4
      for (int s = id / across, down = WORK_GROUP / across; s < count; s += down) sum += partials[partials_offset + (long)s * outputs + i];
    }
    shared[id] = sum;
    for (int active = WORK_GROUP / 2; active >= across; active /= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      if (id < active) shared[id] = sum += shared[id + active];
    }
    if (id < across && i < outputs) update(ITEM(y, i), alpha, sum, beta);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
{{- end}}
}

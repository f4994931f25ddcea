// Adds `count` rows of partial sums, and gives each sum to the epilogue.
{{template "vector.cl" .Arith}}
{{template "result.cl" .Epilogue}}
#define WORK_GROUP {{.WorkGroup}}

__kernel GROUP_SIZE(WORK_GROUP) void add_partials(int outputs, int count, int outputs_per_group, {{template "result-params" .Epilogue}}) {
  {{template "result-vector" .Epilogue}}
  partials += partials_offset;
{{- if eq .WorkGroup 1}}
  const long length = (outputs + get_num_groups(0) - 1) / get_num_groups(0);
  for (long i = get_group_id(0) * length, end = min(i + length, (long)outputs); i < end; i++) {
    num sum = 0;
    for (long s = 0; s < count; s++) sum += partials[s * outputs + i];
    epilogue(out, i, sum);
  }
{{- else}}
  // The work-items of one output share its rows, and then add their sums in a tree.
  __local num shared[WORK_GROUP];
  const int id = get_local_id(0), threads_per_output = WORK_GROUP / outputs_per_group;
  for (long start = get_group_id(0) * outputs_per_group; start < outputs; start += get_num_groups(0) * outputs_per_group) {
    const long i = start + id % outputs_per_group;
    num sum = 0;
    if (i < outputs) {
#pragma unroll 4
      for (int s = id / outputs_per_group; s < count; s += threads_per_output) sum += partials[(long)s * outputs + i];
    }
    shared[id] = sum;
    for (int active = WORK_GROUP / 2; active >= outputs_per_group; active /= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      if (id < active) shared[id] = sum += shared[id + active];
    }
    if (id < outputs_per_group && i < outputs) epilogue(out, i, sum);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
{{- end}}
}

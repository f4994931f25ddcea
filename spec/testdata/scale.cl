// y = factor·x + y, with WORK elements for each work-item.
#include "bounds.h"

__kernel void scale(int n, float factor, __global const float* x, __global float* y) {
  for (int i = get_global_id(0) * WORK; i < END(n); i++) y[i] += factor * x[i];
}

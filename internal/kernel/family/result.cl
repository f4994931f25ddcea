// RESULT is where sums go: to y, or to a row of partial sums for each slice.
#define RESULT __global num* partials, long partials_offset, num alpha, num beta, VECTOR(y)
#define DELIVER(sum, i, outputs, slice, sliced) \
  if (sliced) partials[partials_offset + (long)(slice) * (outputs) + (i)] = (sum); \
  else update(ITEM(y, i), alpha, sum, beta)

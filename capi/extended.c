/* The calls that take several precisions and an epilogue. They are written by hand, since the
 * table of routines gives each routine one precision. */
#include "_cgo_export.h"

static struct arguments with_epilogue(struct arguments args, const blastune_epilogue *epilogue) {
  if (epilogue) {
    args.bias = epilogue->bias_kind;
    args.activation = epilogue->activation;
    /* Without a bias, its buffer may hold anything. */
    if (args.bias != BLASTUNE_NO_BIAS) {
      args.operands[3] = (struct operand){.mem = epilogue->bias, .offset = epilogue->bias_offset, .inc = 1};
    }
  }
  return args;
}

blastune_status blastune_gemm_ex(blastune_precision a_precision, blastune_precision b_precision,
                                 blastune_precision c_precision, blastune_layout layout, blastune_transpose a_trans,
                                 blastune_transpose b_trans, size_t m, size_t n, size_t k, double alpha,
                                 BLASTUNE_BATCH(a), BLASTUNE_BATCH(b), double beta, BLASTUNE_BATCH(c), size_t count,
                                 const blastune_epilogue *epilogue, BLASTUNE_QUEUE) {
  struct arguments args = {.layout = layout, .a_trans = a_trans, .b_trans = b_trans, .m = m, .n = n, .k = k,
                           .count = count, .scalars = {&alpha, &beta}, .operands = {{BATCH(a)}, {BATCH(b)}, {BATCH(c)}},
                           .queue = queue, .event = event};
  args = with_epilogue(args, epilogue);
  return blastune_internal_gemm_ex(a_precision, b_precision, c_precision, &args);
}

blastune_status blastune_gemv_ex(blastune_precision a_precision, blastune_precision x_precision,
                                 blastune_precision y_precision, blastune_layout layout, blastune_transpose a_trans,
                                 size_t m, size_t n, double alpha, BLASTUNE_MATRIX(a), BLASTUNE_VECTOR(x), double beta,
                                 BLASTUNE_VECTOR(y), const blastune_epilogue *epilogue, BLASTUNE_QUEUE) {
  struct arguments args = {.layout = layout, .a_trans = a_trans, .m = m, .n = n, .scalars = {&alpha, &beta},
                           .operands = {{MATRIX(a)}, {VECTOR(x)}, {VECTOR(y)}}, .queue = queue, .event = event};
  args = with_epilogue(args, epilogue);
  return blastune_internal_gemv_ex(a_precision, x_precision, y_precision, &args);
}

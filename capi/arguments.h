#ifndef ARGUMENTS_H
#define ARGUMENTS_H

#include "blastune.h"

struct operand {
  cl_mem mem;
  size_t offset, ld, stride;
  ptrdiff_t inc;
};

/* The arguments of any routine. Each sets those that it has. */
struct arguments {
  blastune_precision precision;
  blastune_layout layout;
  blastune_transpose a_trans, b_trans;
  blastune_side side;
  blastune_uplo uplo;
  blastune_diag diag;
  size_t m, n, k, kl, ku, count;
  blastune_scalar alpha, beta;
  const double *h;
  struct operand a, b, c, x, y, z, result;
  cl_command_queue queue;
  cl_event *event;
};

#endif

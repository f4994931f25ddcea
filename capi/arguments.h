/* What the C side of the library hands to the Go side. It is not installed. */
#ifndef ARGUMENTS_H
#define ARGUMENTS_H

#include "blastune.h"

enum { MAX_OPERANDS = 4 };

struct operand {
  cl_mem mem;
  size_t offset, ld, stride;
  ptrdiff_t inc;
};

/* These initialise an operand from the parameters that BLASTUNE_AT and its relatives declare. */
#define AT(name) .mem = name, .offset = name##_offset
#define VECTOR(name) AT(name), .inc = name##_inc
#define MATRIX(name) AT(name), .ld = name##_ld
#define BATCH(name) MATRIX(name), .stride = name##_stride

/* The arguments of any routine. Each sets those that it has. Scalars and operands are
 * in the order of the routine's parameters. */
struct arguments {
  int routine; /* an index of the routines in routines.go */
  blastune_precision precision;
  blastune_layout layout;
  blastune_transpose a_trans, b_trans;
  blastune_side side;
  blastune_uplo uplo;
  blastune_diag diag;
  blastune_bias bias;
  blastune_activation activation;
  size_t m, n, k, kl, ku, count;
  const void *scalars[2];
  struct operand operands[MAX_OPERANDS];
  cl_command_queue queue;
  cl_event *event;
};

#endif

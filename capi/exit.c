#include <stdlib.h>
#include <unistd.h>

#include "_cgo_export.h"

static pid_t owner;

/* A child of fork has none of Go's threads, and its counts are its parent's. */
static void on_exit_of_owner(void) {
  if (getpid() == owner) blastune_internal_exit();
}

__attribute__((visibility("hidden"))) void register_exit_handler(void) {
  owner = getpid();
  atexit(on_exit_of_owner);
}

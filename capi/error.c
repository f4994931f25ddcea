#include <stdio.h>

#include "blastune.h"

static _Thread_local char last_error[2048];

const char *blastune_last_error(void) { return last_error; }

/* Go runs a call from C on the caller's own thread, so it reaches that thread's message. */
__attribute__((visibility("hidden"))) void set_last_error(const char *text, int length) {
  snprintf(last_error, sizeof last_error, "%.*s", length, text);
}

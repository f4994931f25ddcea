/* Keeps each thread's last failure. The text is on the heap: Go puts a library's
 * thread-local variables in static TLS, of which dlopen has only a few hundred bytes to spare. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "blastune.h"

struct failure {
  char argument[32], message[2048];
};

static pthread_key_t key;
static pthread_once_t once = PTHREAD_ONCE_INIT;
static int have_key;

static void make_key(void) { have_key = pthread_key_create(&key, free) == 0; }

/* Gives NULL if the thread has had no failure. */
static struct failure *last_failure(void) {
  pthread_once(&once, make_key);
  return have_key ? pthread_getspecific(key) : NULL;
}

const char *blastune_last_error(void) {
  const struct failure *f = last_failure();
  return f ? f->message : "";
}

const char *blastune_last_error_argument(void) {
  const struct failure *f = last_failure();
  return f ? f->argument : "";
}

/* Go runs a call from C on the caller's own thread, so it reaches that thread's failure. */
__attribute__((visibility("hidden"))) void set_last_error(const char *argument, const char *message) {
  struct failure *f = last_failure();
  if (!f) {
    f = malloc(sizeof *f);
    if (!f || !have_key || pthread_setspecific(key, f)) {
      free(f);
      return;
    }
  }
  snprintf(f->argument, sizeof f->argument, "%s", argument);
  snprintf(f->message, sizeof f->message, "%s", message);
}

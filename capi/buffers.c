#include "buffers.h"

#include <stdatomic.h>

/* OpenCL's constants, so that the library builds without OpenCL's headers. */
enum {
  MEM_TYPE = 0x1100,
  MEM_FLAGS = 0x1101,
  MEM_SIZE = 0x1102,
  MEM_HOST_PTR = 0x1103,
  MEM_CONTEXT = 0x1106,
  MEM_ASSOCIATED_MEMOBJECT = 0x1107,
  MEM_OFFSET = 0x1108,
  MEM_OBJECT_BUFFER = 0x10F0,
  MEM_USE_HOST_PTR = 1 << 3,
  INVALID_MEM_OBJECT = -38
};

typedef int32_t mem_query(cl_mem mem, uint32_t name, size_t size, void *value, size_t *size_returned);

typedef int32_t callback_setter(cl_mem mem, void (*callback)(cl_mem, void *), void *data);

/* A hash of a buffer's address picks its slot. A watched buffer keeps the slot for life, so it gets
 * one callback at most; another that hashes there goes unwatched. */
enum { WATCH_BITS = 12 };
static struct watch {
  _Atomic(cl_mem) mem;
  _Atomic uint64_t destroyed; /* counts the slot's earlier buffers */
} watches[1 << WATCH_BITS];

static struct watch *watch_of(cl_mem mem) { return &watches[(uintptr_t)mem * 0x9e3779b97f4a7c15u >> (64 - WATCH_BITS)]; }

/* OpenCL calls this before it deletes the buffer, so before another can get its address. */
static void on_destroyed(cl_mem mem, void *slot) {
  (void)mem;
  struct watch *w = slot;
  w->destroyed++;
  w->mem = NULL;
}

__attribute__((visibility("hidden"))) void watch_buffer(uintptr_t set_callback, cl_mem mem) {
  struct watch *w = watch_of(mem);
  cl_mem vacant = NULL;
  if (!atomic_compare_exchange_strong(&w->mem, &vacant, mem)) return;
  if (((callback_setter *)set_callback)(mem, on_destroyed, w) != 0) on_destroyed(mem, w);
}

static struct buffer_info inspect(mem_query *get, cl_mem mem) {
  struct buffer_info b = {0};
  uint32_t type;
  b.status = get(mem, MEM_TYPE, sizeof type, &type, NULL);
  if (!b.status && type != MEM_OBJECT_BUFFER) b.status = INVALID_MEM_OBJECT;
  if (!b.status) b.status = get(mem, MEM_SIZE, sizeof b.size, &b.size, NULL);
  if (!b.status) b.status = get(mem, MEM_FLAGS, sizeof b.flags, &b.flags, NULL);
  if (!b.status) b.status = get(mem, MEM_CONTEXT, sizeof b.context, &b.context, NULL);
  if (!b.status) b.status = get(mem, MEM_ASSOCIATED_MEMOBJECT, sizeof b.parent, &b.parent, NULL);
  if (!b.status && b.parent) b.status = get(mem, MEM_OFFSET, sizeof b.origin, &b.origin, NULL);
  if (!b.status && b.flags & MEM_USE_HOST_PTR) b.status = get(mem, MEM_HOST_PTR, sizeof b.host_pointer, &b.host_pointer, NULL);
  struct watch *w = watch_of(mem);
  if (w->mem == mem) b.serial = w->destroyed + 1;
  return b;
}

__attribute__((visibility("hidden"))) void inspect_buffers(uintptr_t query, const struct arguments *args,
                                                           struct buffer_info infos[MAX_OPERANDS]) {
  for (int i = 0; i < MAX_OPERANDS; i++) {
    if (args->operands[i].mem) infos[i] = inspect((mem_query *)query, args->operands[i].mem);
  }
}

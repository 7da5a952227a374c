/* Tells whofreed about a pool that it cannot hook, such as one whose functions are inlined.
 * Nothing needs to be linked, and without libwhofreed.so each call is one test of a pointer.
 *
 * `name` names the allocator in reports, and must stay unchanged while the code that passes it is loaded.
 * `pool` tells instances apart, and may be null. */
#ifndef WHOFREED_H
#define WHOFREED_H

#include <stddef.h> /* NOLINT(modernize-deprecated-headers): this is C too */

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(modernize-*, readability-implicit-bool-conversion) */

enum { WHOFREED_EVENT_ALLOC, WHOFREED_EVENT_FREE, WHOFREED_EVENT_RESET };

#if defined(__linux__) && defined(__x86_64__) && defined(__GNUC__)

static __inline__ __attribute__((always_inline)) int whofreed_event(int event, const char* name,
                                                                    const void* pool, const void* block,
                                                                    size_t size) {
  int (*annotate)(int, const char*, const void*, const void*, size_t);
  int result;
  /* Through the GOT, or the linker would settle the weak symbol as absent in a program that is not
   * position-independent. */
  __asm__(
      ".weak whofreed_annotate\n\t{movq whofreed_annotate@GOTPCREL(%%rip), %0|mov %0, "
      "whofreed_annotate@GOTPCREL[rip]}"
      : "=r"(annotate));
  if (!annotate) return 1;
  result = annotate(event, name, pool, block, size);
  __asm__ volatile(""); /* no tail call, which would take the caller off the stack */
  return result;
}

#define WHOFREED_INLINE static __inline__ __attribute__((always_inline))

#else

#define WHOFREED_INLINE static inline
#define whofreed_event(event, name, pool, block, size) \
  ((void)(name), (void)(pool), (void)(block), (void)(size), 1)

#endif

/* After the pool has chosen `block`. */
WHOFREED_INLINE void whofreed_alloc(const char* name, const void* pool, const void* block, size_t size) {
  (void)whofreed_event(WHOFREED_EVENT_ALLOC, name, pool, block, size);
}

/* Before the pool takes `block` back. Gives 0 for a bad free, which the pool had better skip. */
WHOFREED_INLINE int whofreed_free(const char* name, const void* pool, const void* block) {
  return whofreed_event(WHOFREED_EVENT_FREE, name, pool, block, 0);
}

/* Before all blocks of `pool` end at once. */
WHOFREED_INLINE void whofreed_reset(const char* name, const void* pool) {
  (void)whofreed_event(WHOFREED_EVENT_RESET, name, pool, NULL, 0);
}

/* NOLINTEND(modernize-*, readability-implicit-bool-conversion) */

#ifdef __cplusplus
}
#endif

#endif

// A child arena takes its chunk from its parent through the same function, and its first block has the
// chunk's address.
// seen: arena unknown_frees=0
// pool: name = "arena"
// pool: alloc = "arena_get(pool, size)"
// pool: free = "arena_put(pool, ptr)"
#include "slab.h"

struct Arena {
  struct Arena* parent;
  size_t capacity;
  char* chunk;
  size_t used;
  int live;
};

HOOKABLE static void* arena_get(struct Arena* arena, size_t size) {
  if (!arena->chunk)
    arena->chunk = arena->parent ? arena_get(arena->parent, arena->capacity) : malloc(arena->capacity);
  ++arena->live;
  arena->used += size;
  return arena->chunk + arena->used - size;
}

HOOKABLE static void arena_put(struct Arena* arena, void* block) { --arena->live; }

int main(void) {
  for (int round = 0; round < 3; ++round) {
    struct Arena root = {NULL, 4096}, child = {&root, 512};
    void* first = arena_get(&child, 32);
    void* second = arena_get(&child, 32);
    void* sibling = arena_get(&root, 32);
    arena_put(&child, first);
    arena_put(&child, second);
    arena_put(&root, child.chunk);
    arena_put(&root, sibling);
    printf("%d %d\n", child.live, root.live);
    free(root.chunk);
  }
}

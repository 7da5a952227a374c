// error: mismatched-free detail=wrong-allocator size=40
// options: --pools apr
// seen: apr
// uses: apr-1
#include <apr_general.h>
#include <stdlib.h>

int main(void) {
  apr_pool_t* pool = NULL;
  apr_initialize();
  apr_pool_create(&pool, NULL);
  char* path = apr_palloc(pool, 40);  // @alloc
  free(path);                         // @bad-free
  apr_pool_destroy(pool);
  apr_terminate();
}

// The list frees its node from inside the library.
// error: double-free size=24
// options: --pools glib-slice
// seen: glib-slice
// uses: glib-2.0
#include <glib.h>

int main(void) {
  GList* list = g_list_append(NULL, "first");  // @alloc
  g_list_free_1(list);                         // @free
  g_slice_free(GList, list);                   // @bad-free
}

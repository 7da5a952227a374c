// Lists go back as whole chains, through a function of their own.
// options: --pools glib-slice
// seen: glib-slice
// uses: glib-2.0
#include <glib.h>

#include "support.h"

static void* fill_and_drop(void* inherited) {
  g_list_free(inherited);
  for (int round = 0; round < 200; ++round) {
    GHashTable* table = g_hash_table_new(NULL, NULL);
    GSList* chain = NULL;
    GString* text = g_string_new("text");
    for (int index = 1; index < 20; ++index) chain = g_slist_prepend(chain, GINT_TO_POINTER(index));
    g_hash_table_insert(table, chain, text);
    g_slice_free1(5000, g_slice_alloc0(5000));
    g_slice_free1(4, g_slice_copy(4, "abc"));
    g_variant_unref(g_variant_ref_sink(g_variant_new("(si)", "key", round)));
    g_hash_table_unref(table);
    g_string_free(text, TRUE);
    g_slist_free(chain);
  }
  return NULL;
}

int main(void) {
  const pthread_t other = start_thread(fill_and_drop, g_list_append(NULL, "gift"));
  fill_and_drop(NULL);
  join_thread(other);
}

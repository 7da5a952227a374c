// A parent ends its children, whose memory then serves new pools.
// options: --pools apr
// seen: apr
// uses: apr-1
#include <apr_general.h>
#include <apr_hash.h>
#include <apr_strings.h>

#include "support.h"

int main(void) {
  apr_pool_t* server = NULL;
  apr_initialize();
  apr_pool_create(&server, NULL);
  for (int round = 0; round < 300; ++round) {
    apr_pool_t* request = NULL;
    apr_pool_create(&request, server);
    apr_hash_set(apr_hash_make(request), apr_psprintf(request, "key %d", round), APR_HASH_KEY_STRING,
                 apr_pcalloc(request, 100 * round));
    if (round % 3 == 0) apr_pool_destroy(request);
    if (round % 10 == 0) apr_pool_clear(server);
    churn(3);
  }
  apr_terminate();
}

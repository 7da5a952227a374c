// options: --guard size=24 --guard-align 8
// error: crash
// status: 139
// says: --guard-align, and no bug
#include <emmintrin.h>

#include "support.h"

int main(void) {
  volatile __m128i* block = malloc(24);
  *block = _mm_setzero_si128();  // @call
}

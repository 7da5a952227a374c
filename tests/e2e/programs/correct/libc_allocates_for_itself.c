// It loads modules, keeps caches, and at last frees all that it holds, also from before main.
#include <execinfo.h>
#include <glob.h>
#include <iconv.h>
#include <locale.h>
#include <pwd.h>
#include <regex.h>

#include "support.h"

void __libc_freeres(void);

int main(void) {
  CHECK(setlocale(LC_ALL, "C.UTF-8") && getpwuid(0));
  CHECK(iconv_close(iconv_open("UTF-16", "ISO-8859-15")) == 0);
  regex_t pattern;
  CHECK(regcomp(&pattern, "(a|b)*c+", REG_EXTENDED) == 0 && regexec(&pattern, "abcc", 0, NULL, 0) == 0);
  regfree(&pattern);
  glob_t names;
  CHECK(glob("/usr/*/*", 0, NULL, &names) == 0);
  globfree(&names);
  void* frames[8];
  free(backtrace_symbols(frames, backtrace(frames, 8)));
  CHECK(mallopt(M_MMAP_THRESHOLD, 4096) && mallopt(M_PERTURB, 0x55));
  char* text = NULL;
  size_t length = 0;
  FILE* stream = open_memstream(&text, &length);
  CHECK(malloc_info(0, stream) == 0 && fclose(stream) == 0);
  free(text);
  churn(10000);
  __libc_freeres();
}

// The stripped plugin's own operators call malloc and free, and objects cross both ways.
// plugin: -static-libstdc++ -static-libgcc -Wl,--exclude-libs,ALL -s -foptimize-sibling-calls
#include "support.h"

#ifdef LIBRARY
extern "C" long* make() { return new long; }
extern "C" void destroy(const long* object) { delete object; }
#else
int main() {
  void* plugin = load_plugin(PLUGIN_FILE(1), 0);
  delete reinterpret_cast<long* (*)()>(dlsym(plugin, "make"))();
  reinterpret_cast<void (*)(long*)>(dlsym(plugin, "destroy"))(new long);
}
#endif

#include "shim/process/sanitizer.h"

#include "common/fixed_text.h"
#include "common/sanitizers.h"
#include "shim/base/first_stack.h"
#include "shim/loader/dynamic_section.h"
#include "shim/loader/symbols.h"
#include "shim/process/start.h"

namespace whofreed {
namespace {

constexpr int kCannotWatchStatus = 126;

std::string_view sanitizer_in(const link_map& object) {
  const DynamicSection section(object);
  const std::string_view names(pointer_to<char>(section.address(DT_STRTAB)), section.value(DT_STRSZ));
  return sanitizer_of([&](std::string_view name) {
    if (section.definition(name) != nullptr) return SymbolUse::Defined;
    return names.find(name) != std::string_view::npos ? SymbolUse::Optional : SymbolUse::None;
  });
}

}  // namespace

void refuse_sanitizer() {
  for (const Definition& malloc : {definition_ahead_of_shim("malloc"), next_definition("malloc")}) {
    if (malloc.object == nullptr || malloc.object == &libc_object()) continue;
    const std::string_view sanitizer = sanitizer_in(*malloc.object);
    if (sanitizer.empty()) continue;
    const char* program = load<const char*>(first_stack_end() + sizeof(long));
    refuse_to_start(Path("cannot watch ", program != nullptr ? program : "the program", ": it is built with ",
                         sanitizer, kSanitizerAdvice)
                        .view(),
                    kCannotWatchStatus);
  }
}

}  // namespace whofreed

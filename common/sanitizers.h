// A sanitizer's runtime replaces malloc and the signal functions, as the shim does. Neither works behind the
// other.
#pragma once

#include <array>
#include <string_view>
#include <utility>

namespace whofreed {

// Follows "it is built with <name>".
inline constexpr std::string_view kSanitizerAdvice =
    ", which cannot share a process with whofreed; build it without -fsanitize";

// What an ELF object's dynamic symbols say about a name.
enum class SymbolUse { None, Optional, Needed, Defined };

// The sanitizer that an object holds or needs; empty if there is none. UBSan does no harm, and does not
// count.
template <typename UseOf>
std::string_view sanitizer_of(UseOf use_of) {
  using namespace std::string_view_literals;
  // AddressSanitizer holds LeakSanitizer, so it comes first.
  static constexpr std::array kStarters{
      std::pair("__asan_init"sv, "AddressSanitizer"sv), std::pair("__tsan_init"sv, "ThreadSanitizer"sv),
      std::pair("__msan_init"sv, "MemorySanitizer"sv), std::pair("__lsan_init"sv, "LeakSanitizer"sv)};
  for (const auto& [symbol, name] : kStarters) {
    if (use_of(symbol) >= SymbolUse::Needed) return name;
  }
  // gcc's static runtimes export only what they replace.
  const bool is_hidden = use_of("pthread_create"sv) == SymbolUse::Defined &&
                         use_of("__sanitizer_symbolize_code"sv) != SymbolUse::None;
  return is_hidden ? "a sanitizer"sv : ""sv;
}

}  // namespace whofreed

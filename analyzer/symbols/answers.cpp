#include "analyzer/symbols/answers.h"

namespace whofreed::report {

void PackedSymbols::add(const ModuleKey& key, Answers answers) {
  const auto [entry, is_new] = modules.try_emplace(key);
  Answers& known = entry->second;
  if (is_new ||
      std::pair(known.has_debug_info, known.has_file) < std::pair(answers.has_debug_info, answers.has_file))
    std::swap(known, answers);
  known.frames.merge(answers.frames);
  known.tail_calls.merge(answers.tail_calls);
  known.symbols.merge(answers.symbols);
  known.inlined_into.merge(answers.inlined_into);
  known.architectures.merge(answers.architectures);
  known.near_names.merge(answers.near_names);
}

void PackedSymbols::merge(PackedSymbols other) {
  for (auto& [key, answers] : other.modules) add(key, std::move(answers));
}

}  // namespace whofreed::report

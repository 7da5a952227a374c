#pragma once

#include <memory>

#include "analyzer/symbols/answers.h"
#include "analyzer/symbols/locate.h"
#include "analyzer/symbols/source_files.h"

namespace whofreed::report {

class Binary;

// What the modules of one Symbolizer share.
struct Surroundings {
  explicit Surroundings(SymbolSearch wanted) : search(std::move(wanted)) {}
  void add_problem(const std::string& sentence);

  SymbolSearch search;
  SourceFiles sources{search};
  std::map<std::string, std::shared_ptr<Binary>> binaries;  // by real path
  std::vector<std::string> problems;
  std::set<std::string> known_problems;
};

// Answers each question about one module once: from its pack, or else from its files on this machine.
// Offsets are addresses in the module's file.
class ModuleSymbols {
 public:
  ModuleSymbols(Module module, Surroundings& surroundings);

  // The calls in progress, innermost first. There is at least one.
  const std::vector<Frame>& frames_at(uint64_t offset);
  // The functions that left by a jump between the call at `offset` and `watched`, innermost first.
  const std::vector<Frame>& tail_frames_at(uint64_t offset, const std::string& watched);

  const std::string& symbol_at(uint64_t offset);
  const std::vector<std::string>& inlined_into(const InlineQuery& query);
  const Architectures& architectures(std::optional<uint64_t> offset);
  const RankedNames& near_names(const std::string& wanted);

  [[nodiscard]] const Answers& answers() const { return answers_; }

 private:
  template <typename Key, typename Value, typename Read>
  Value& ask(std::map<Key, Value> Answers::*kind, const Key& key, bool from_files, Read read);

  // Costly, and tells of what is missing, so it waits until symbols are needed.
  bool open_binary();
  [[nodiscard]] bool reads_file() const {
    return !file_.path.empty() && (packed_ == nullptr || !packed_->has_file);
  }

  Module module_;
  Surroundings& surroundings_;
  const Answers* packed_ = nullptr;
  Located file_;
  bool is_open_ = false;
  Binary* binary_ = nullptr;
  std::optional<NameSearch> name_search_;
  Answers answers_;
  std::map<std::pair<uint64_t, std::string>, std::vector<Frame>> tail_frames_;
};

ModuleKey key_of(const Module& module);

}  // namespace whofreed::report

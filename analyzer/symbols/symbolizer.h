#pragma once

#include <map>
#include <memory>
#include <set>
#include <tuple>
#include <unordered_map>

#include "analyzer/symbols/frame.h"
#include "analyzer/symbols/inlined_copies.h"
#include "analyzer/symbols/source_files.h"
#include "analyzer/trace/model.h"

namespace whofreed::report {

class Binary;

// Turns recorded addresses into frames. It opens each distinct module once, when first asked about it, and
// owns all that it returns. The processes must outlive it.
class Symbolizer {
 public:
  Symbolizer();
  ~Symbolizer();

  // Empty if the process has no such stack. `watched` is the function that its innermost frame led to.
  const Stack& stack(const Process& process, trace::Ref ref, const std::string& watched = {});
  // Equal stacks are one object, whatever their processes and load addresses.
  const Stack& stack(const Process& process, const RawStack& raw, const std::string& watched = {});

  // Whether the module's file is still the one that was loaded.
  bool is_at_hand(const Module& module);

  // The function or variable of `module` that covers an address in its process, or nothing.
  std::string symbol_at(const Module& module, uint64_t address);

  // The functions of `module` that hold an inlined copy of the query's.
  const std::vector<std::string>& inlined_into(const Module& module, const InlineQuery& query);

  // A sentence for each module that was needed and could not be used.
  [[nodiscard]] const std::vector<std::string>& problems() const { return problems_; }

 private:
  struct Resolved {
    std::unique_ptr<Binary> binary;  // null if the file cannot be used
    std::map<uint64_t, std::vector<Frame>> frames;
    std::map<std::pair<uint64_t, std::string>, std::vector<Frame>> tail_frames;
    std::map<InlineQuery, std::vector<std::string>> inlined_into;
  };
  struct ByFrames {
    bool operator()(const Stack& a, const Stack& b) const {
      return std::tie(a.frames, a.truncated) < std::tie(b.frames, b.truncated);
    }
  };
  using Identity = std::tuple<std::string, std::string, uint64_t, uint64_t>;

  Resolved& open(const Module& module);
  const std::vector<Frame>& frames_at(const Module& module, uint64_t offset);
  const std::vector<Frame>& tail_frames_at(const Module& module, uint64_t offset, const std::string& watched);

  std::map<Identity, Resolved> modules_;
  std::unordered_map<const Module*, Resolved*> by_address_;
  std::set<Stack, ByFrames> stacks_;
  SourceFiles sources_;
  std::vector<std::string> problems_;
};

}  // namespace whofreed::report

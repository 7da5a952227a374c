#pragma once

#include <map>
#include <memory>
#include <tuple>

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
  using Identity = std::tuple<std::string, std::string, uint64_t, uint64_t>;

  Resolved& open(const Module& module);
  const std::vector<Frame>& frames_at(const Module& module, uint64_t offset);
  const std::vector<Frame>& tail_frames_at(const Module& module, uint64_t offset, const std::string& watched);

  std::map<Identity, Resolved> modules_;
  std::map<std::pair<const RawStack*, std::string>, Stack> stacks_;
  SourceFiles sources_;
  std::vector<std::string> problems_;
};

}  // namespace whofreed::report

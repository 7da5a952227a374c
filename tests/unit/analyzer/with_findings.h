#pragma once

#include <gmock/gmock.h>

#include <deque>
#include <sstream>

#include "analyzer/findings/finding.h"
#include "analyzer/symbols/origin.h"

namespace whofreed::report {

// A test that makes findings from stacks written as "function:line function:line", innermost first. A
// frame may end in "@module", and a stack in "..." if it was truncated.
class WithFindings : public testing::Test {
 protected:
  using Call = std::pair<trace::Role, std::string>;

  Finding& add(trace::Kind kind, const std::vector<Call>& calls) {
    const bool crosses = kind == trace::Kind::CrossThreadFree;
    Finding finding{
        .facts = {.kind = kind, .severity = crosses ? trace::Severity::Note : trace::Severity::Error},
        .process = &process_,
        .count = 1,
        .processes = {&process_}};
    for (const auto& [role, text] : calls)
      finding.events.push_back({role, "", {.created_at = stack("")}, stack(text)});
    return findings_.emplace_back(std::move(finding));
  }

  const Stack* stack(const std::string& text) {
    Stack& made = stacks_.emplace_back();
    std::istringstream words(text);
    for (std::string word; words >> word;) {
      made.truncated = word == "...";
      if (!made.truncated) made.push_back(frame(word));
    }
    return &made;
  }

  Process process_;
  std::vector<Finding> findings_;

 private:
  // A frame without a function has no line either, and the number is its offset.
  const Frame& frame(const std::string& word) {
    const size_t colon = word.rfind(':');
    const size_t at = word.find('@');
    const int number = std::stoi(word.substr(colon + 1));
    Frame& made = frames_.emplace_back();
    made.function = made.bare_function = word.substr(0, colon);
    made.module = at != std::string::npos ? word.substr(at + 1) : "/build/app";
    made.offset = static_cast<uint64_t>(number);
    if (colon > 0) made.file = "/src/" + made.function, made.line = number;
    made.origin = origin_of(made);
    return made;
  }

  std::deque<Frame> frames_;
  std::deque<Stack> stacks_;
};

}  // namespace whofreed::report

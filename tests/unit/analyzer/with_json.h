#pragma once

#include <nlohmann/json.hpp>

#include "tests/unit/analyzer/trace_builder.h"

namespace whofreed::report {

// A test that adds trace files one by one, and reads both reports.
class WithJson : public WithFolder {
 protected:
  void add(const TraceBuilder& builder) { write(std::to_string(++files_) + ".wft", builder.bytes()); }

  nlohmann::json json_report() { return nlohmann::json::parse(report({"json"})); }

  // With each run of spaces and line ends as one space.
  std::string prose() {
    std::string text = report();
    std::replace(text.begin(), text.end(), '\n', ' ');
    text.erase(std::unique(text.begin(), text.end(), [](char a, char b) { return a == ' ' && b == ' '; }),
               text.end());
    return text;
  }

  // The JSON report must have each value of `wanted`, and arrays as long as its arrays.
  void expect_json(std::string_view wanted) { expect_part(json_report(), nlohmann::json::parse(wanted), ""); }

 private:
  static void expect_part(const nlohmann::json& found, const nlohmann::json& wanted,
                          const std::string& path) {
    if (wanted.is_object()) {
      for (const auto& [key, value] : wanted.items())
        expect_part(found.contains(key) ? found[key] : "absent", value,
                    std::string(path).append("/").append(key));
    } else if (wanted.is_array() && found.is_array() && found.size() == wanted.size()) {
      for (size_t i = 0; i < wanted.size(); ++i)
        expect_part(found[i], wanted[i], path + '/' + std::to_string(i));
    } else {
      EXPECT_EQ(found.dump(), wanted.dump()) << path;
    }
  }

  int files_ = 0;
};

}  // namespace whofreed::report

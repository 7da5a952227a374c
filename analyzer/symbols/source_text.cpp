#include "analyzer/symbols/source_text.h"

#include <algorithm>

#include "analyzer/prose.h"

namespace whofreed::report {
namespace {

constexpr size_t kMaxLineLength = 160;
constexpr size_t kLinesAround = 2;
constexpr size_t kTabWidth = 4;

std::string without_tabs(std::string_view line) {
  std::string result;
  for (const char c : line) {
    if (c == '\t') {
      result.append(kTabWidth - result.size() % kTabWidth, ' ');
    } else {
      result += c;
    }
  }
  return result;
}

}  // namespace

std::vector<std::string> split_lines(std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  std::vector<std::string> lines;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    lines.emplace_back(line.substr(0, line.find_last_not_of(" \t") + 1));
    text.remove_prefix(line.size());
    text.remove_prefix(std::min<size_t>(text.starts_with("\r\n") ? 2 : 1, text.size()));
  }
  return lines;
}

bool quote(const std::vector<std::string>& lines, Frame& frame) {
  const auto index = static_cast<size_t>(frame.line) - 1;
  if (index >= lines.size()) return false;
  std::string line = lines[index];
  std::replace(line.begin(), line.end(), '\t', ' ');
  frame.source = clipped(line.erase(0, line.find_first_not_of(' ')), kMaxLineLength);

  const size_t first = index - std::min(index, kLinesAround);
  frame.context_start = static_cast<int>(first) + 1;
  frame.context.clear();
  size_t indent = std::string::npos;
  for (size_t i = first; i <= index + kLinesAround && i < lines.size(); ++i)
    indent = std::min(indent, frame.context.emplace_back(without_tabs(lines[i])).find_first_not_of(' '));
  for (std::string& each : frame.context) each = clipped(each.erase(0, indent), kMaxLineLength);
  return true;
}

}  // namespace whofreed::report

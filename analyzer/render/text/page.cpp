#include "analyzer/render/text/page.h"

#include <fmt/core.h>

#include "analyzer/findings/vocabulary.h"
#include "analyzer/prose.h"

namespace whofreed::report {
namespace {

constexpr size_t kWidth = 100;

// Where to end a line of at most `width` bytes. A longer word, such as a path, stays whole.
size_t line_end(std::string_view text, size_t width) {
  if (text.size() <= width) return text.size();
  const size_t space = text.rfind(' ', width);
  return space != std::string_view::npos ? space : std::min(text.find(' '), text.size());
}

}  // namespace

void Page::line(size_t indent, std::initializer_list<Span> spans) {
  text_.append(indent, ' ');
  for (const Span& span : spans) {
    if (display_.colour && span.style != Style::Plain && !span.text.empty()) {
      const std::string_view code = pick(span.style, {"", "1", "2", "1;31", "1;33", "1;36", "1;32", "36"});
      text_ += fmt::format("\x1b[{}m{}\x1b[0m", code, printable(span.text));
    } else {
      text_ += printable(span.text);
    }
  }
  text_ += '\n';
}

void Page::paragraph(size_t indent, std::string_view text, Span lead) {
  const size_t margin = indent + lead.text.size();
  while (!text.empty()) {
    const size_t end = line_end(text, kWidth - std::min(margin, kWidth / 2));
    line(margin - lead.text.size(), {lead, {text.substr(0, end)}});
    text.remove_prefix(std::min(end + 1, text.size()));
    lead = {};
  }
}

void Page::gap() {
  if (!text_.empty() && !text_.ends_with("\n\n")) text_ += '\n';
}

std::string_view Page::short_path(std::string_view path) const {
  const std::string& folder = display_.current_folder;
  const bool below =
      !folder.empty() && path.starts_with(folder) && path.substr(folder.size()).starts_with('/');
  return below ? path.substr(folder.size() + 1) : path;
}

}  // namespace whofreed::report

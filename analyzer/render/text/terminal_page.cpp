#include "analyzer/render/text/terminal_page.h"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "analyzer/findings/vocabulary.h"
#include "analyzer/prose.h"

namespace whofreed::report {
namespace {

constexpr size_t kWidth = 100;
constexpr size_t kLabelWidth = 30;
constexpr size_t kBarWidth = 40;

// Where to end a line of at most `width` bytes. A longer word, such as a path, stays whole.
size_t line_end(std::string_view text, size_t width) {
  if (text.size() <= width) return text.size();
  const size_t space = text.rfind(' ', width);
  return space != std::string_view::npos ? space : std::min(text.find(' '), text.size());
}

}  // namespace

void TerminalPage::line(size_t indent, std::initializer_list<Span> spans) {
  out_ << std::string(indent, ' ');
  for (const Span& span : spans) {
    if (display().colour && span.style != Style::Plain && !span.text.empty()) {
      const std::string_view code = pick(span.style, {"", "1", "2", "1;31", "1;33", "1;36", "1;32", "36"});
      out_ << "\x1b[" << code << "m" << printable(span.text) << "\x1b[0m";
    } else {
      out_ << printable(span.text);
    }
  }
  out_ << "\n";
  follows_line_ = true;
}

void TerminalPage::paragraph(size_t indent, std::string_view text, Span lead) {
  const size_t margin = indent + lead.text.size();
  while (!text.empty()) {
    const size_t end = line_end(text, kWidth - std::min(margin, kWidth / 2));
    line(margin - lead.text.size(), {lead, {text.substr(0, end)}});
    text.remove_prefix(std::min(end + 1, text.size()));
    lead = {};
  }
}

void TerminalPage::gap() {
  if (std::exchange(follows_line_, false)) out_ << "\n";
}

void TerminalPage::table(std::string_view title, std::initializer_list<Column> columns) {
  widths_.clear();
  std::string titles;
  for (const Column& column : columns) {
    widths_.push_back(column.width);
    titles += fmt::format("{:>{}}", column.title, column.width);
  }
  gap();
  line(0, {{fmt::format("{:<{}}", printable(title), kLabelWidth), Style::Strong}, {titles, Style::Faint}});
}

void TerminalPage::row(size_t indent, std::string_view label, const std::vector<std::string>& cells) {
  // A long label gets a line of its own, so that the columns stay in place.
  if (indent + label.size() > kLabelWidth) line(indent, {{std::exchange(label, "")}});
  std::string text = fmt::format("{:<{}}", printable(label), kLabelWidth - indent);
  for (size_t i = 0; i < cells.size(); ++i) text += fmt::format("{:>{}}", cells[i], widths_.at(i));
  line(indent, {{text}});
}

void TerminalPage::bar(std::string_view label, double share, std::string_view value,
                       std::string_view remark) {
  const std::string marks(static_cast<size_t>(std::ceil(kBarWidth * share)), '#');
  line(2, {{fmt::format("{:>12}  ", label)},
           {fmt::format("{:<{}}", marks, kBarWidth), Style::Place},
           {fmt::format("{:>15}", value)},
           {fmt::format("{:>22}", remark), Style::Faint}});
}

}  // namespace whofreed::report

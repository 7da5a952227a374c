#pragma once

#include "analyzer/render/text/page.h"

namespace whofreed::report {

// The only way for text into the text report, so that nothing from a trace reaches a terminal unescaped.
class TerminalPage final : public Page {
 public:
  explicit TerminalPage(const Display& display) : Page(display), colour_(display.colour) {}

  void line(size_t indent, std::initializer_list<Span> spans) override;
  void paragraph(size_t indent, std::string_view text, Span lead) override;
  void gap() override;
  void table(std::string_view title, std::initializer_list<Column> columns) override;
  void row(size_t indent, std::string_view label, const std::vector<std::string>& cells) override;
  void bar(std::string_view label, double share, std::string_view value, std::string_view remark) override;
  void stack(const Stack& stack, size_t own_limit) override;
  [[nodiscard]] size_t room_for(size_t few) const override { return few; }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  bool colour_;
  std::vector<size_t> widths_;  // of the latest table's columns
  std::string text_;
};

}  // namespace whofreed::report

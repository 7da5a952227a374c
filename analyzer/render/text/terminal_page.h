#pragma once

#include "analyzer/render/text/stack.h"

namespace whofreed::report {

// The only way for text into the text report, so that nothing from a trace reaches a terminal unescaped.
class TerminalPage final : public Page {
 public:
  TerminalPage(const Display& display, Output& out) : Page(display), out_(out) {}

  void line(size_t indent, std::initializer_list<Span> spans) override;
  void paragraph(size_t indent, std::string_view text, Span lead) override;
  void gap() override;
  void table(std::string_view title, std::initializer_list<Column> columns) override;
  void row(size_t indent, std::string_view label, const std::vector<std::string>& cells) override;
  void bar(std::string_view label, double share, std::string_view value, std::string_view remark) override;
  void stack(const Stack& stack, size_t own_limit) override { stacks_.write(stack, own_limit); }
  [[nodiscard]] size_t room_for(size_t few) const override { return few; }

  [[nodiscard]] bool is_full() const override { return out_.is_full(); }

 private:
  Output& out_;
  StackWriter stacks_{*this};
  std::vector<size_t> widths_;  // of the latest table's columns
  bool follows_line_ = false;
};

}  // namespace whofreed::report

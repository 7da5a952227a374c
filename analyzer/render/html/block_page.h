#pragma once

#include "analyzer/render/html/tables.h"
#include "analyzer/render/text/page.h"

namespace whofreed::report {

// Takes the text report's words as blocks, which page/blocks.js lays out. A block is a list: its type, and
// then the arguments of the call that made it.
class BlockPage final : public Page {
 public:
  BlockPage(const Display& display, HtmlTables& tables) : Page(display), tables_(tables) {}

  void line(size_t indent, std::initializer_list<Span> spans) override;
  void paragraph(size_t indent, std::string_view text, Span lead) override;
  void gap() override;
  void table(std::string_view title, std::initializer_list<Column> columns) override;
  void row(size_t indent, std::string_view label, const std::vector<std::string>& cells) override;
  void bar(std::string_view label, double share, std::string_view value, std::string_view remark) override;
  void stack(const Stack& stack, size_t own_limit) override;
  [[nodiscard]] size_t room_for(size_t few) const override { return 10 * few; }

  [[nodiscard]] HtmlTables& tables() const { return tables_; }
  // What has been written since the last call.
  Json take_blocks() { return std::exchange(blocks_, Json::array()); }

 private:
  Json span_json(const Span& span);

  HtmlTables& tables_;
  Json blocks_ = Json::array();
};

}  // namespace whofreed::report

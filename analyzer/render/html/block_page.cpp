#include "analyzer/render/html/block_page.h"

#include "analyzer/findings/vocabulary.h"

namespace whofreed::report {

Json BlockPage::span_json(const Span& span) {
  return {tables_.text(span.text),
          pick(span.style, {"", "strong", "faint", "error", "warning", "note", "good", "place"})};
}

void BlockPage::line(size_t indent, std::initializer_list<Span> spans) {
  blocks_.push_back({"line", indent, array_of(spans, [&](const Span& span) { return span_json(span); })});
}

void BlockPage::paragraph(size_t indent, std::string_view text, Span lead) {
  blocks_.push_back({"paragraph", indent, tables_.text(text), span_json(lead)});
}

void BlockPage::gap() { blocks_.push_back(Json::array({"gap"})); }

void BlockPage::table(std::string_view title, std::initializer_list<Column> columns) {
  blocks_.push_back({"table", tables_.text(title),
                     array_of(columns, [&](const Column& column) { return tables_.text(column.title); })});
}

void BlockPage::row(size_t indent, std::string_view label, const std::vector<std::string>& cells) {
  blocks_.push_back({"row", indent, tables_.text(label),
                     array_of(cells, [&](const std::string& cell) { return tables_.text(cell); })});
}

void BlockPage::bar(std::string_view label, double share, std::string_view value, std::string_view remark) {
  blocks_.push_back({"bar", tables_.text(label), share, tables_.text(value), tables_.text(remark)});
}

void BlockPage::stack(const Stack& stack, size_t own_limit) {
  blocks_.push_back({"stack", tables_.stack(stack), own_limit});
}

}  // namespace whofreed::report

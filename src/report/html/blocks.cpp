#include "report/html/blocks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "rocwood/version.hpp"

namespace rocwood::report::html {

std::string document(std::string_view kind, const HtmlOptions& options, const Markup& body) {
  const bool named = !options.subject.empty();
  const Markup page = fill("page", {{"kind", named ? kind : ""},
                                    {"title", named ? options.subject : kind},
                                    {"body", body},
                                    {"style", Markup::style()},
                                    {"script", Markup::script()},
                                    {"version", version()}});
  return page.html() + '\n';
}

Markup section(std::string_view id, std::string_view title, const Markup& body) {
  if (body.html().empty()) return {};
  return fill("section", {{"id", id}, {"title", title}, {"body", body}});
}

Markup lead(std::string_view words) {
  return words.empty() ? Markup() : fill("lead", {{"words", words}});
}

Markup paragraph(std::string_view words) {
  return words.empty() ? Markup() : fill("paragraph", {{"words", words}});
}

Markup warnings(const std::vector<std::string>& all) {
  Markup items;
  for (const std::string& warning : all)
    items += fill("warning", {{"words", as_sentence(warning)}});
  return items;
}

Markup entries(const std::vector<Entry>& all) {
  Markup items;
  for (const Entry& entry : all) {
    if (entry.words.empty()) continue;
    items += fill("entry", {{"label", entry.label}, {"words", entry.words}});
  }
  return items.html().empty() ? items : fill("entries", {{"items", items}});
}

Markup method_section(std::vector<Entry> method, const std::vector<std::string>& notes) {
  for (const std::string& note : notes) method.push_back({"Note", as_sentence(note)});
  return section("method", "What was run", entries(method));
}

Markup tiles(const std::vector<Tile>& all) {
  Markup items;
  for (const Tile& tile : all) {
    items += fill("tile", {{"title", tile.title}, {"value", tile.value}, {"detail", tile.detail}});
  }
  return all.empty() ? items : fill("tiles", {{"items", items}});
}

Markup table(std::string_view caption, const std::vector<std::vector<Markup>>& rows,
             std::string_view style) {
  if (rows.size() < 2) return {};
  const auto cells_of = [](const std::vector<Markup>& row, std::string_view kind) {
    Markup cells;
    for (const Markup& content : row) cells += fill(kind, {{"content", content}});
    return cells;
  };
  Markup body;
  for (std::size_t i = 1; i < rows.size(); ++i) {
    body += fill("row", {{"cells", cells_of(rows[i], "cell")}});
  }
  return fill("table", {{"caption", caption},
                        {"style", style},
                        {"head", cells_of(rows.front(), "head")},
                        {"rows", body}});
}

Markup figure_table(std::string_view caption, const std::vector<Cells>& rows) {
  std::vector<std::vector<Markup>> escaped;
  escaped.reserve(rows.size());
  for (const Cells& row : rows) escaped.emplace_back(row.begin(), row.end());
  return table(caption, escaped, "figures");
}

Markup bar(std::string_view value, double share, std::string_view colour) {
  return fill("bar", {{"value", value},
                      {"percent", fmt::format("{:.1f}", 100 * std::clamp(share, 0.0, 1.0))},
                      {"style", colour}});
}

}  // namespace rocwood::report::html

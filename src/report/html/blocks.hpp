// The pieces that every report page is put together from, besides its charts.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/html/markup.hpp"
#include "report/page.hpp"
#include "report/words.hpp"
#include "rocwood/report.hpp"

namespace rocwood::report::html {

/// The whole file. `kind` says what sort of report it is, and is its title without a subject.
std::string document(std::string_view kind, const HtmlOptions& options, const Markup& body);

/// A block with nothing to say is left out: each of these is then empty.
Markup section(std::string_view id, std::string_view title, const Markup& body);
Markup lead(std::string_view words);
Markup paragraph(std::string_view words);
Markup warnings(const std::vector<std::string>& all);
Markup entries(const std::vector<Entry>& all);

/// How the result came about, with its notes: a page's last section.
Markup method_section(std::vector<Entry> method, const std::vector<std::string>& notes);

/// A headline figure.
struct Tile {
  Markup title;
  Markup value;
  Markup detail;
};
Markup tiles(const std::vector<Tile>& all);

/// The first row is the head. `style` is "figures", or "bars" for cells made by bar().
Markup table(std::string_view caption, const std::vector<std::vector<Markup>>& rows,
             std::string_view style);
Markup figure_table(std::string_view caption, const std::vector<Cells>& rows);

/// A value beside a bar that fills `share` of the cell.
Markup bar(std::string_view value, double share, std::string_view colour);

}  // namespace rocwood::report::html

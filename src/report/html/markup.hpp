// HTML that is safe by construction. Text becomes Markup only by being escaped, and tags come only
// from the templates in assets/, so users' names and labels stay text wherever they are put.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace rocwood::report::html {

struct Slot;

class Markup {
 public:
  Markup() = default;
  /// Escaped for an element or a quoted attribute.
  Markup(std::string_view text);
  Markup(const std::string& text) : Markup(std::string_view(text)) {}
  Markup(const char* text) : Markup(std::string_view(text)) {}

  /// The embedded style and script, as they are.
  static Markup style();
  static Markup script();

  Markup& operator+=(const Markup& more);
  friend Markup operator+(Markup first, const Markup& more) { return std::move(first += more); }

  [[nodiscard]] const std::string& html() const { return html_; }

 private:
  friend Markup fill(std::string_view name, std::initializer_list<Slot> slots);
  std::string html_;
};

struct Slot {
  std::string_view name;
  Markup value;
};

/// The template that follows <!-- name --> in assets/*.html, with each {{slot}} filled.
Markup fill(std::string_view name, std::initializer_list<Slot> slots);

// The files of assets/, which the build embeds: see cmake/Embed.cmake.

extern const std::string_view kTemplates;  ///< Every .html file.
extern const std::string_view kStyle;      ///< Every .css file.
extern const std::string_view kScript;     ///< Every .js file.

}  // namespace rocwood::report::html

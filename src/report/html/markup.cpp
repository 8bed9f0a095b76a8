#include "report/html/markup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "base/text.hpp"

namespace rocwood::report::html {
namespace {

std::string_view template_named(std::string_view name) {
  const std::string heading = fmt::format("<!-- {} -->\n", name);
  const std::size_t start = kTemplates.find(heading);
  if (start == std::string_view::npos) throw std::logic_error("no template " + heading);
  std::string_view text = kTemplates.substr(start + heading.size());
  text = text.substr(0, text.find("<!-- "));
  return text.substr(0, text.find_last_not_of('\n') + 1);
}

const Markup& slot_named(std::string_view name, std::initializer_list<Slot> slots) {
  const Slot* slot =
      std::find_if(slots.begin(), slots.end(), [&](const Slot& each) { return each.name == name; });
  if (slot == slots.end()) throw std::logic_error(fmt::format("nothing fills the slot {}", name));
  return slot->value;
}

}  // namespace

Markup::Markup(std::string_view text) {
  for (const char letter : printable(text)) {
    if (std::string_view("&<>\"'").find(letter) == std::string_view::npos) {
      html_ += letter;
    } else {
      html_ += fmt::format("&#{};", static_cast<int>(letter));
    }
  }
}

Markup Markup::style() {
  Markup markup;
  markup.html_ = kStyle;
  return markup;
}

Markup Markup::script() {
  Markup markup;
  markup.html_ = kScript;
  return markup;
}

Markup& Markup::operator+=(const Markup& more) {
  html_ += more.html_;
  return *this;
}

// One pass over the template, so that braces in what fills a slot are never read as a slot.
Markup fill(std::string_view name, std::initializer_list<Slot> slots) {
  std::string_view rest = template_named(name);
  Markup filled;
  for (std::size_t open = rest.find("{{"); open != std::string_view::npos; open = rest.find("{{")) {
    const std::size_t close = rest.find("}}", open);
    filled.html_ += rest.substr(0, open);
    filled += slot_named(rest.substr(open + 2, close - open - 2), slots);
    rest.remove_prefix(close + 2);
  }
  filled.html_ += rest;
  return filled;
}

}  // namespace rocwood::report::html

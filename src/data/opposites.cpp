#include "data/opposites.hpp"

#include "data/ascii.hpp"
#include "data/values.hpp"

namespace rocwood::reading {
namespace {

using Opposites = std::pair<std::string_view, std::string_view>;  // the positive first

/// These mean something else beside other words: type 1 and type 0, or grade T and grade F.
constexpr Opposites kSigns[] = {{"1", "0"}, {"1", "-1"}, {"+", "-"}, {"y", "n"},
                                {"t", "f"}, {"p", "n"},  {"j", "n"}, {"+ve", "-ve"}};

// clang-format off
/// As plain_letters() spells them.
constexpr Opposites kOppositeWords[] = {
    {"yes", "no"}, {"true", "false"}, {"positive", "negative"}, {"pos", "neg"},
    {"present", "absent"}, {"presence", "absence"}, {"with", "without"}, {"case", "control"},
    {"detected", "undetected"}, {"abnormal", "normal"}, {"anomaly", "normal"},
    {"malignant", "benign"}, {"malicious", "benign"}, {"spam", "ham"},
    {"ja", "nein"}, {"ja", "nee"}, {"ja", "nej"}, {"ja", "nei"}, {"oui", "non"}, {"si", "no"},
    {"sim", "nao"}, {"tak", "nie"}, {"ano", "ne"}, {"да", "нет"}, {"是", "否"}, {"阳性", "阴性"},
    {"wahr", "falsch"}, {"vrai", "faux"}, {"verdadero", "falso"}, {"vero", "falso"},
    {"positiv", "negativ"}, {"positif", "negatif"}, {"positivo", "negativo"}};
// clang-format on

/// Not un- or in-: unpaid and invalid are what people look for.
constexpr std::string_view kNegations[] = {"not", "no", "non", "never", "nicht", "kein", "не"};
constexpr std::string_view kAbsences[] = {"none", "negative", "neg", "absent", "false", "without"};

std::vector<std::string> words_of(std::string_view label) {
  const auto is_in_word = [](char c) {
    return is_letter(c) || is_digit(c) || unsigned_byte(c) > 127;
  };
  const std::string plain = plain_letters(label);
  std::vector<std::string> words;
  for (std::string_view rest = plain; !rest.empty();) {
    const std::string_view word = take_while(rest, is_in_word);
    if (word.empty()) rest.remove_prefix(1);
    if (!word.empty()) words.emplace_back(word);
  }
  return words;
}

}  // namespace

bool is_opposite(std::string_view negative, std::string_view positive) {
  if (std::ranges::count(kSigns, Opposites(label_key(positive), label_key(negative))) > 0)
    return true;
  // What is left without the words that both have, as of tested_positive and tested_negative.
  const std::vector<std::string> words[] = {words_of(positive), words_of(negative)};
  std::span<const std::string> own[] = {words[0], words[1]};
  while (!own[0].empty() && !own[1].empty() && own[0].front() == own[1].front()) {
    for (auto& rest : own) rest = rest.subspan(1);
  }
  while (!own[0].empty() && !own[1].empty() && own[0].back() == own[1].back()) {
    for (auto& rest : own) rest = rest.first(rest.size() - 1);
  }
  std::string yes;
  std::string no;
  for (const std::string& word : own[0]) yes += word;
  for (const std::string& word : own[1]) no += word;
  return std::ranges::count(kOppositeWords, Opposites(yes, no)) > 0 ||
         std::ranges::any_of(kNegations, [&](std::string_view negation) {
           return no == std::string(negation) + yes && !words[0].empty();
         });
}

bool is_negation(std::string_view label) {
  return std::ranges::any_of(words_of(label), [](const std::string& word) {
    return is_any_word(word, kNegations) || is_any_word(word, kAbsences);
  });
}

}  // namespace rocwood::reading

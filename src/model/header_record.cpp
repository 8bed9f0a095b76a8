#include "model/header_record.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <nlohmann/json.hpp>
#include <type_traits>

#include "base/fields.hpp"
#include "base/limits.hpp"
#include "base/types.hpp"
#include "model/baseline.hpp"
#include "model/bytes.hpp"
#include "model/runs.hpp"
#include "rocwood/option_table.hpp"
#include "stats/analysis.hpp"

namespace rocwood {

template <>
inline constexpr auto kFields<Calibration> =
    std::tuple{field("scores", &Calibration::scores, true),
               field("probabilities", &Calibration::probabilities, true),
               field("prevalence", &Calibration::prevalence, false)};

template <>
inline constexpr auto kFields<DecisionRule> =
    std::tuple{field("kind", &DecisionRule::kind, true),
               field("threshold", &DecisionRule::threshold, true),
               field("promise", &DecisionRule::promise, false),
               field("costs", &DecisionRule::costs, false),
               field("prevalence", &DecisionRule::prevalence, false),
               field("confidence", &DecisionRule::confidence, false),
               field("review", &DecisionRule::review, false)};

/// A struct that comes in long lists is stored as an array, in the order of its fields.
template <class T>
inline constexpr bool kPositional =
    kIsAnyOf<T, RateBound, BoundPoint, RocPoint, CurvePoint, ReliabilityBin, LikelyPositive,
             Importance, Feature, FeatureBaseline, Gain, Rung, PrecisionRung, ShareEvidence,
             Forecast, Balance, DesignEffect, ResponsePoint>;

}  // namespace rocwood

namespace rocwood::record {
namespace {

using Json = nlohmann::json;

/// Filling a pattern in recurses as deep as its brackets.
constexpr std::size_t kLongestPattern = 2000;

template <class T>
constexpr bool kIsScalar = std::is_arithmetic_v<T> || std::is_same_v<T, std::string>;

void expect(bool sound, const char* field) {
  if (!sound) throw DataError(std::string("the field '") + field + "' is not valid");
}

template <class Struct, class Value>
void allow_absent(const Field<Struct, Value>& field) {
  if (field.required) throw DataError(std::string("the field '") + field.name + "' is absent");
}

template <class T>
Json write_value(const T& value);

template <class Struct, class Value>
Json write_field(const Value& value, const Field<Struct, Value>& field) {
  if constexpr (kIsColumnList<Value>) {
    if (may_have_runs(field) && value.size() >= kFewestItemsForRuns) {
      Json::array_t items;
      for (std::size_t i = 0; i < value.size(); ++i) {
        if (i == 0 || !continues_run(value[i - 1], value[i])) {
          items.push_back(write_value(value[i]));
        } else if (items.back().is_number()) {
          ++items.back().get_ref<Json::number_unsigned_t&>();
        } else {
          items.emplace_back(1U);
        }
      }
      return items;
    }
  }
  return write_value(value);
}

template <class T>
Json write_value(const T& value) {
  if constexpr (kIsScalar<T>) {
    return value;
  } else if constexpr (std::is_enum_v<T>) {
    return name(value);
  } else if constexpr (std::is_same_v<T, std::monostate>) {
    return nullptr;
  } else if constexpr (kIs<std::optional, T>) {
    return value ? write_value(*value) : Json();
  } else if constexpr (kIs<std::variant, T>) {
    return std::visit([](const auto& held) { return write_value(held); }, value);
  } else if constexpr (kIs<std::vector, T>) {
    Json::array_t items;
    items.reserve(value.size());
    for (const auto& item : value) items.push_back(write_value(item));
    return items;
  } else if constexpr (kPositional<T>) {
    Json::array_t items;
    items.reserve(std::tuple_size_v<decltype(kFields<T>)>);
    for_each_field<T>([&](auto field) { items.push_back(write_value(value.*field.member)); });
    return items;
  } else {
    Json::object_t items;
    for_each_field<T>(
        [&](auto field) { items[field.name] = write_field(value.*field.member, field); });
    return items;
  }
}

template <class T>
bool holds_scalar(const Json& json) {
  if constexpr (std::is_same_v<T, bool>) return json.is_boolean();
  if constexpr (std::is_same_v<T, std::uint64_t>) return json.is_number_unsigned();
  if constexpr (std::is_same_v<T, std::int64_t>) return json.is_number_integer();
  if constexpr (std::is_same_v<T, std::string>) return json.is_string();
  return json.is_number() && std::isfinite(json.get<double>());
}

/// Format 1 wrote the sampling "per-class" with an underscore.
std::string word_in(const Json& json) {
  return json == "per_class" ? "per-class" : json.get<std::string>();
}

/// The simple value that a variant of an option or of a notice holds.
template <class Variant>
Variant simple_value(const Json& json, const char* name) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number_float()) return json.get<double>();
  if (json.is_number()) return json.get<std::int64_t>();
  if (json.is_string()) return json.get<std::string>();
  expect(json.is_null(), name);
  return {};
}

template <class T>
void read_value(const Json& json, const char* name, T& value);

template <class Struct, class Value>
void read_field(const Json& json, const Field<Struct, Value>& field, Value& value) {
  if constexpr (kIsColumnList<Value>) {
    if (may_have_runs(field) && json.is_array()) {
      for (const Json& item : json) {
        if (!item.is_number_unsigned()) {
          read_value(item, field.name, value.emplace_back());
          continue;
        }
        const auto count = item.get<std::uint64_t>();
        expect(!value.empty() && may_lead_run(value.back()) && count <= limits::kColumns &&
                   value.size() + count <= limits::kColumns + 1,
               field.name);
        for (std::uint64_t i = 0; i < count; ++i) value.push_back(next_in_run(value.back()));
      }
      return;
    }
  }
  read_value(json, field.name, value);
}

/// It descends only as deep as the structs do, however deep the record is.
template <class T>
void read_value(const Json& json, const char* name, T& value) {
  if constexpr (kIsScalar<T>) {
    expect(holds_scalar<T>(json), name);
    json.get_to(value);
  } else if constexpr (std::is_enum_v<T>) {
    expect(json.is_string(), name);
    const auto found = std::ranges::find(kNames<T>, word_in(json));
    expect(found != kNames<T>.end(), name);
    value = static_cast<T>(found - kNames<T>.begin());
  } else if constexpr (kIs<std::optional, T>) {
    if (!json.is_null()) read_value(json, name, value.emplace());
  } else if constexpr (kIs<std::variant, T>) {
    if (json.is_array())
      return read_value(json, name, value.template emplace<std::vector<std::string>>());
    if (json.is_object()) return read_value(json, name, value.template emplace<OptionName>());
    value = simple_value<T>(json, name);
  } else if constexpr (kIs<std::vector, T>) {
    expect(json.is_array(), name);
    for (const Json& item : json) read_value(item, name, value.emplace_back());
  } else if constexpr (kPositional<T>) {
    expect(json.is_array(), name);
    std::size_t next = 0;
    for_each_field<T>([&](auto field) {
      if (next == json.size()) return allow_absent(field);
      read_value(json[next++], name, value.*field.member);
    });
  } else {
    expect(json.is_object(), name);
    for_each_field<T>([&](auto field) {
      const auto found = json.find(field.name);
      if (found == json.end()) return allow_absent(field);
      read_field(*found, field, value.*field.member);
    });
  }
}

/// Where a record keeps an option: "/forest/max_depth".
Json::json_pointer place_of(const Option& option) {
  std::string path = (option.group.empty() ? "/" : "/" + option.group + "/") + option.name;
  std::ranges::replace(path, '-', '_');
  return Json::json_pointer(path);
}

void read_option(const Json& json, const Option& option) {
  auto value = simple_value<OptionValue>(json, option.name.c_str());
  if (json.is_string()) value = word_in(json);
  if (json.is_number_unsigned()) value = json.get<std::uint64_t>();
  try {
    option.set({value});
  } catch (const OptionError&) {
    expect(false, option.name.c_str());
  }
}

Json write_value(TrainOptions options) {
  Json all;
  for (const Option& option : options_of(options))
    all[place_of(option)] = write_value(option.get().at(0));
  return all;
}

void read_value(const Json& json, const char* name, TrainOptions& options) {
  expect(json.is_object(), name);
  for (const Option& option : options_of(options)) {
    const auto place = place_of(option);
    if (json.contains(place)) read_option(json.at(place), option);
  }
}

// What follows checks the relations between fields that views and lookups rely on.

bool is_share(double value) { return value >= 0 && value <= 1; }
bool is_open_share(double value) { return value > 0 && value < 1; }
bool is_confidence(double value) { return value >= 0.5 && value < 1; }

void check(const DecisionRule& rule) {
  expect(is_threshold(rule.threshold), "threshold");
  expect(is_confidence(rule.confidence), "confidence");
  expect(!rule.prevalence || is_open_share(*rule.prevalence), "prevalence");

  const auto is_promise = [](const Promise& promise) {
    return is_open_share(promise.limit) && is_confidence(promise.confidence);
  };
  const bool promises = rule.kind != Rule::kThreshold && rule.kind != Rule::kCost;
  expect(rule.promise.has_value() == promises, "promise");
  expect(!rule.promise || is_promise(*rule.promise), "promise");

  const auto& review = rule.review;
  expect(review.has_value() == (rule.kind == Rule::kMaxFarAndMiss), "review");
  expect(!review || (is_threshold(review->threshold) && review->threshold <= rule.threshold &&
                     is_promise(review->promise)),
         "review");

  const auto& costs = rule.costs;
  expect(costs.has_value() == (rule.kind == Rule::kCost), "costs");
  expect(!costs || (costs->miss > 0 && costs->false_alarm > 0), "costs");
}

void check_regions(const Diagnostics& diagnostics, const Decision& decision) {
  const std::vector<RegionSpan>& regions = diagnostics.regions;
  if (regions.empty()) return expect(!decision.region, "region");
  expect(regions.size() == kNames<Region>.size() && diagnostics.e_far && diagnostics.e_miss &&
             diagnostics.positive.strength && diagnostics.negative.strength,
         "regions");
  for (std::size_t i = 0; i < regions.size(); ++i) {
    expect(regions[i].region == static_cast<Region>(i), "regions");
    expect(is_share(regions[i].from) && is_share(regions[i].to), "regions");
  }
}

void check_curves(const Summary& summary) {
  const Curves& curves = summary.curves;
  expect(curves.positive_histogram.size() == curves.negative_histogram.size(),
         "positive_histogram");
  expect(std::ranges::is_sorted(curves.roc, {}, &RocPoint::threshold), "roc");
  for (const RocPoint& point : curves.roc) {
    expect(is_threshold(point.threshold) && is_share(point.far) && is_share(point.det) &&
               point.false_alarms <= summary.negative.scored &&
               point.misses <= summary.positive.scored,
           "roc");
  }
}

void check(const Summary& summary) {
  check(rule_of(summary));
  for (const ClassCounts* counts : {&summary.positive, &summary.negative}) {
    expect(counts->rows <= summary.rows && counts->scored <= counts->rows &&
               counts->held_out <= counts->rows,
           "rows");
  }
  const Decision& decision = summary.decision;
  expect(decision.false_alarms <= decision.negatives, "false_alarms");
  expect(decision.misses <= decision.positives, "misses");
  expect(!decision.guideline || decision.region, "guideline");
  check_regions(summary.diagnostics, decision);
  check_curves(summary);
  for (const Response& response : summary.responses) {
    for (const ResponsePoint& point : response.points) {
      expect(is_share(point.score) && is_share(point.share), "points");
    }
  }
  expect(summary.block_size.value_or(1) > 0, "block_size");
  expect(!summary.presence ||
             (is_threshold(summary.presence->p10_threshold) && is_share(summary.presence->p10_far)),
         "presence");
  for (const Notice& notice : summary.notices) {
    expect(notice.pattern.size() <= kLongestPattern, "pattern");
  }
  expect(!summary.tuning || (summary.tuning->width > 0 && summary.tuning->width <= 1), "width");
}

void check(const Calibration& calibration) {
  const auto& [scores, probabilities, prevalence] = calibration;
  expect(std::ranges::all_of(scores, is_share) &&
             std::ranges::adjacent_find(scores, std::greater_equal()) == scores.end(),
         "scores");
  expect(probabilities.size() == scores.size() && std::ranges::all_of(probabilities, is_share) &&
             std::ranges::is_sorted(probabilities),
         "probabilities");
}

void check(const Schema& schema) {
  require_sound(!schema.features.empty() && schema.features.size() <= limits::kColumns,
                "it has no features, or more than the limit");
  expect(schema.coordinate_columns.empty() || schema.coordinate_columns.size() == 2,
         "coordinate_columns");
  for (const Feature& feature : schema.features) {
    const std::vector<std::string>& levels = feature.levels;
    require_sound(
        levels.size() <= limits::kRows &&
            std::adjacent_find(levels.begin(), levels.end(), std::greater_equal()) == levels.end(),
        "the levels of a feature are out of order");
  }
}

}  // namespace
}  // namespace rocwood::record

namespace rocwood {

template <class T>
nlohmann::json to_record(const T& value) {
  return record::write_value(value);
}

template <class T>
T from_record(const nlohmann::json& record, const char* name) {
  T value;
  record::read_value(record, name, value);
  if constexpr (!kIsAnyOf<T, TrainOptions, Baseline, ScoreSketch>) record::check(value);
  return value;
}

template nlohmann::json to_record(const Schema&);
template Schema from_record(const nlohmann::json&, const char*);
template nlohmann::json to_record(const Calibration&);
template Calibration from_record(const nlohmann::json&, const char*);
template nlohmann::json to_record(const DecisionRule&);
template DecisionRule from_record(const nlohmann::json&, const char*);
template nlohmann::json to_record(const TrainOptions&);
template TrainOptions from_record(const nlohmann::json&, const char*);
template nlohmann::json to_record(const Baseline&);
template Baseline from_record(const nlohmann::json&, const char*);
template nlohmann::json to_record(const ScoreSketch&);
template ScoreSketch from_record(const nlohmann::json&, const char*);
template nlohmann::json to_record(const Summary&);
template Summary from_record(const nlohmann::json&, const char*);

}  // namespace rocwood

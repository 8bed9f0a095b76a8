// Derived features in the model file. docs/reference/model-file.md describes them.
#include <algorithm>
#include <bit>
#include <cmath>

#include "base/limits.hpp"
#include "model/model_file.hpp"

namespace rocwood {
namespace {

using DerivedKind = DerivedFeature::Kind;

constexpr const char* kBadDerived = "a derived feature does not fit its inputs";

void put_float(std::string& bytes, float value) {
  put_fixed(bytes, std::bit_cast<std::uint32_t>(value), sizeof value);
}

float read_float(ByteReader& reader) {
  return std::bit_cast<float>(static_cast<std::uint32_t>(reader.fixed(sizeof(float))));
}

const Input& read_source(ByteReader& reader, const Ensemble& ensemble) {
  const std::uint32_t feature = reader.varint(limits::kColumns, kBadDerived);
  const std::size_t place = ensemble.place_of(feature);
  require_sound(place < ensemble.inputs.size() && ensemble.inputs[place].feature == feature,
                kBadDerived);
  return ensemble.inputs[place];
}

KeyColumn read_key_column(ByteReader& reader, const Ensemble& ensemble) {
  const Input& source = read_source(reader, ensemble);
  if (source.is_categorical()) return {source.feature, source.levels};
  std::vector<double> edges = read_edges(reader);
  require_sound(!edges.empty() && edges.size() < kByteCodes, kBadDerived);
  return {source.feature, static_cast<std::uint32_t>(edges.size() + 1), std::move(edges)};
}

void read_statistics(ByteReader& reader, DerivedFeature& feature) {
  const std::uint64_t possible = count_keys(feature.key);
  require_sound(possible < kKeyLimit, kBadDerived);
  feature.otherwise = read_float(reader);
  std::uint64_t next = 0;
  for (std::size_t left = reader.count(1 + sizeof(float)); left > 0; --left) {
    feature.keys.push_back(next + reader.varint(possible - next, kBadDerived));
    feature.statistics.push_back(read_float(reader));
    next = feature.keys.back() + 1;
  }
}

DerivedFeature read_derived_feature(ByteReader& reader, const Ensemble& ensemble) {
  constexpr auto kKinds = static_cast<std::uint64_t>(DerivedKind::kOverMedian) + 1;
  DerivedFeature feature = {static_cast<DerivedKind>(reader.varint(kKinds, kBadDerived))};
  feature.divides = reader.varint(2, kBadDerived) == 1;
  for (std::size_t left = reader.varint(3, kBadDerived); left > 0; --left) {
    const Input& source = read_source(reader, ensemble);
    require_sound(!source.is_categorical(), kBadDerived);
    feature.operands.push_back(source.feature);
  }
  const std::size_t room = kMostKeyColumns - feature.operands.size();
  for (std::size_t left = reader.varint(room + 1, kBadDerived); left > 0; --left) {
    feature.key.push_back(read_key_column(reader, ensemble));
  }
  const bool is_statistic = feature.kind <= DerivedKind::kCount;
  require_sound(feature.operands.empty() == is_statistic &&
                    feature.key.empty() == (feature.kind == DerivedKind::kOperand),
                kBadDerived);
  read_statistics(reader, feature);
  return feature;
}

}  // namespace

void put_edges(std::string& bytes, std::span<const double> edges) {
  put_varint(bytes, edges.size());
  for (const double edge : edges) put_double(bytes, edge);
}

std::vector<double> read_edges(ByteReader& reader) {
  std::vector<double> edges(reader.count(sizeof(double)));
  require_sound(edges.size() <= limits::kRows, "it has more edges than the limit");
  for (std::size_t i = 0; i < edges.size(); ++i) {
    edges[i] = reader.real();
    require_sound(i == 0 ? !std::isnan(edges[i]) : edges[i] > edges[i - 1],
                  "its edges do not rise");
  }
  return edges;
}

void put_derived(std::string& bytes, std::span<const DerivedInput> derived) {
  put_varint(bytes, derived.size());
  for (const DerivedInput& input : derived) {
    const DerivedFeature& feature = input.derivation.feature();
    put_varint(bytes, static_cast<std::uint64_t>(feature.kind));
    put_varint(bytes, feature.divides ? 1 : 0);
    put_varint(bytes, feature.operands.size());
    for (const std::uint32_t operand : feature.operands) put_varint(bytes, operand);
    put_varint(bytes, feature.key.size());
    for (const KeyColumn& column : feature.key) {
      put_varint(bytes, column.feature);
      if (!column.edges.empty()) put_edges(bytes, column.edges);
    }
    put_float(bytes, feature.otherwise);
    put_varint(bytes, feature.keys.size());
    for (std::size_t i = 0; i < feature.keys.size(); ++i) {
      put_varint(bytes, feature.keys[i] - (i > 0 ? feature.keys[i - 1] + 1 : 0));
      put_float(bytes, feature.statistics[i]);
    }
    put_edges(bytes, input.numbers.edges());
  }
}

std::vector<DerivedInput> read_derived(ByteReader& reader, const Ensemble& ensemble) {
  std::vector<DerivedInput> derived;
  for (std::size_t left = reader.varint(limits::kColumns, kBadDerived); left > 0; --left) {
    DerivedFeature feature = read_derived_feature(reader, ensemble);
    const std::vector<double> edges = read_edges(reader);
    require_sound(!edges.empty() && edges.size() < kByteCodes, kBadDerived);
    derived.push_back({Derivation(std::move(feature)), NumberCoder(edges)});
  }
  return derived;
}

}  // namespace rocwood

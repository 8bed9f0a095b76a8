#include "data/sparse_codes.hpp"

#include <numeric>

namespace rocwood {

EntryLists EntryLists::transposed(std::span<const std::uint32_t> chosen, std::size_t width) const {
  EntryLists turned = {std::vector<std::size_t>(width + 2)};
  std::vector<std::size_t>& next = turned.starts;
  for (const std::uint32_t list : chosen) {
    for (const Entry entry : (*this)[list]) ++next[entry.index + 2];
  }
  std::partial_sum(next.begin(), next.end(), next.begin());
  turned.entries.resize(next.back());
  for (std::uint32_t place = 0; place < chosen.size(); ++place) {
    for (const Entry entry : (*this)[chosen[place]]) {
      turned.entries[next[entry.index + 1]++] = {place, entry.code};
    }
  }
  next.pop_back();
  return turned;
}

// The majority vote of Boyer and Moore.
SparseFeature SparseFeature::of(std::span<const std::uint32_t> codes) {
  SparseFeature feature;
  std::size_t lead = 0;
  for (const std::uint32_t code : codes) {
    if (lead == 0) feature.usual = code;
    lead = code == feature.usual ? lead + 1 : lead - 1;
  }
  for (std::uint32_t row = 0; row < codes.size(); ++row) {
    if (codes[row] != feature.usual) feature.entries.push_back({row, codes[row]});
  }
  return feature;
}

void SparseCodes::append(const SparseFeature& feature) {
  usual.push_back(feature.usual);
  by_column.entries.insert(by_column.entries.end(), feature.entries.begin(), feature.entries.end());
  by_column.end_list();
}

void SparseCodes::replace(std::size_t place, const SparseFeature& feature) {
  usual[place] = feature.usual;
  auto& [starts, entries] = by_column;
  const std::size_t growth = feature.entries.size() - by_column[place].size();  // it may wrap
  const auto at = [&](std::size_t list) {
    return by_column.entries.begin() + static_cast<std::ptrdiff_t>(by_column.starts[list]);
  };
  entries.insert(entries.erase(at(place), at(place + 1)), feature.entries.begin(),
                 feature.entries.end());
  for (std::size_t list = place + 1; growth != 0 && list < starts.size(); ++list) {
    starts[list] += growth;
  }
}

}  // namespace rocwood

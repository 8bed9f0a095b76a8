#include "scoring/scorer.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "scoring/out_of_bag.hpp"
#include "scoring/sparse_rows.hpp"
#include "scoring/sparse_voter.hpp"

namespace rocwood {
namespace {

/// With fewer rows than this, each row walks many trees at once.
constexpr std::size_t kFewRows = 8;

void count_cells(std::uint64_t& counter, std::span<const std::uint32_t> codes, std::uint32_t code) {
  __atomic_fetch_add(&counter, std::count(codes.begin(), codes.end(), code), __ATOMIC_RELAXED);
}

void code_cells(const Input& input, InputColumn& cells, std::size_t first,
                std::span<std::uint32_t> codes) {
  const std::size_t absent = input.is_categorical()
                                 ? cells.levels.code(*cells.column, first, codes)
                                 : input.numbers.code(*cells.column, first, codes);
  if (absent == 0) return;
  count_cells(cells.missing, codes, kMissingCode);
  count_cells(cells.unseen, codes, kUnseenCode);
}

/// Computes a derived feature for the rows from `first` on, and codes it.
void code_derived(const Ensemble& ensemble, const DerivedInput& input,
                  std::span<const InputColumn> columns, std::size_t first,
                  std::span<std::uint32_t> codes) {
  std::array<std::pair<std::uint32_t, const InputColumn*>, kMostKeyColumns> sources = {};
  std::size_t count = 0;
  for (const std::uint32_t feature : sources_of(input.derivation.feature())) {
    sources[count++] = {feature, &columns[ensemble.place_of(feature)]};
  }
  double values[kRowsCodedAtOnce];
  for (std::size_t i = 0; i < codes.size(); ++i) {
    values[i] = input.derivation.value([&](std::uint32_t feature) {
      const auto* source = sources.data();
      while (source->first != feature) ++source;
      return cell_of(*source->second->column, source->second->levels, first + i);
    });
  }
  input.numbers.code(Column::view({}, values, codes.size()), 0, codes);
}

template <class Rows>
void load_new_rows(const Ensemble& ensemble, std::span<InputColumn> columns, std::size_t first,
                   std::size_t count, Rows& block) {
  std::uint32_t storage[kRowsCodedAtOnce];
  for (std::size_t done = 0; done < count; done += kRowsCodedAtOnce) {
    const std::span codes(storage, std::min(kRowsCodedAtOnce, count - done));
    for (std::size_t index = 0; index < columns.size(); ++index) {
      const Input& input = ensemble.inputs[index];
      code_cells(input, columns[index], first + done, codes);
      block.template set_feature<std::uint32_t>(index, codes, input.values(),
                                                input.is_categorical(), done);
    }
    for (std::size_t index = 0; index < ensemble.derived.size(); ++index) {
      const DerivedInput& input = ensemble.derived[index];
      code_derived(ensemble, input, columns, first + done, codes);
      block.template set_feature<std::uint32_t>(columns.size() + index, codes,
                                                input.numbers.edges().size() + 1, false, done);
    }
  }
}

/// Calls visit() with each block of new rows that are sparse.
void for_each_new_block(const Ensemble& ensemble, std::span<InputColumn> columns, std::size_t rows,
                        Job& job, const std::function<void(SparseVoter&)>& visit) {
  job.begin("scoring", rows);
  for_each_sparse_block(rows, missing_codes(ensemble), job, [&](SparseVoter& voter) {
    voter.block = code_sparse_rows(ensemble, columns, voter.first, voter.count);
    visit(voter);
    job.advance(voter.count);
  });
}

std::vector<double> score_sparse(const Ensemble& ensemble, std::span<InputColumn> columns,
                                 std::size_t rows, Job& job) {
  std::vector<double> scores(rows);
  for_each_new_block(ensemble, columns, rows, job, [&](SparseVoter& voter) {
    std::vector<std::uint64_t> votes(voter.count);
    for (const Part& part : ensemble.parts) {
      const std::vector<Member> members = part.members();
      std::vector<std::uint64_t> outputs(voter.count);
      voter.add_outputs(members, outputs.data());
      for (std::size_t i = 0; i < votes.size(); ++i) {
        votes[i] += part.member_weight * sum_of_votes(members[0].link, outputs[i], members.size());
      }
    }
    const std::uint64_t weight = weight_of(ensemble.parts);
    for (std::size_t i = 0; i < votes.size(); ++i) {
      scores[voter.first + i] = mean_vote(votes[i], weight);
    }
  });
  return scores;
}

}  // namespace

void code_input(const Ensemble& ensemble, std::span<InputColumn> columns, std::size_t place,
                std::size_t first, std::span<std::uint32_t> codes) {
  if (place < columns.size())
    return code_cells(ensemble.inputs[place], columns[place], first, codes);
  code_derived(ensemble, ensemble.derived[place - columns.size()], columns, first, codes);
}

const PackedEnsemble& Scorer::packed(const Job& job) const {
  if (!is_packed_.load(std::memory_order_acquire)) {
    // The caller's callbacks might score with this model, so none may run under the lock.
    Job own({.threads = static_cast<int>(job.threads())});
    const std::lock_guard lock(packing_);
    if (!packed_) packed_.emplace(ensemble, own);
    is_packed_.store(true, std::memory_order_release);
  }
  return *packed_;
}

std::vector<double> Scorer::score(std::span<InputColumn> columns, std::size_t rows,
                                  Job& job) const {
  if (are_sparse(columns, rows)) return score_sparse(ensemble, columns, rows, job);
  const PackedEnsemble& all = packed(job);
  std::vector<double> scores(rows);
  if (rows < kFewRows) {
    Block<1> block;
    block.reshape(rows, ensemble.width(), all.wide);
    load_new_rows(ensemble, columns, 0, rows, block);
    for (std::size_t row = 0; row < rows; ++row) {
      scores[row] = all.wide ? score_slots(all, block.row<std::uint32_t>(row))
                             : score_slots(all, block.row<std::uint8_t>(row));
    }
    return scores;
  }
  job.begin("scoring", rows);
  for_each_block({rows, ensemble.width(), all.wide}, all.parts[0], job, [&](Voter& voter) {
    load_new_rows(ensemble, columns, voter.first, voter.count, voter.block);
    std::vector<std::uint64_t> votes(voter.count);
    for (std::size_t part = 0; part < all.parts.size(); ++part) {
      std::vector<std::uint64_t> outputs(voter.count);
      voter.add_outputs(all.parts[part], outputs.data());
      for (std::size_t i = 0; i < votes.size(); ++i) votes[i] += all.votes_of(part, outputs[i]);
    }
    for (std::size_t i = 0; i < votes.size(); ++i)
      scores[voter.first + i] = mean_vote(votes[i], all.weight);
    job.advance(voter.count);
  });
  return scores;
}

template <class T>
bool Scorer::has_surprise(const T* values, std::ptrdiff_t stride) const {
  // Most rows lack nothing, which the row alone shows sooner than the inputs do.
  const std::ptrdiff_t width = ensemble.inputs.back().feature + 1;
  std::uint32_t missing = 0;
  if (stride == 1) {
    for (const T value : std::span(values, width)) missing += std::isnan(value) ? 1 : 0;
  } else {
    for (std::ptrdiff_t j = 0; j < width; ++j) missing += std::isnan(values[j * stride]) ? 1 : 0;
  }
  const auto is_surprise = [&](const Input& input) {
    return std::isnan(values[input.feature * stride]) && !input.had_missing;
  };
  return missing > 0 && std::ranges::any_of(ensemble.inputs, is_surprise);
}

template bool Scorer::has_surprise(const float*, std::ptrdiff_t) const;
template bool Scorer::has_surprise(const double*, std::ptrdiff_t) const;

std::vector<PartTally> Scorer::tally(std::span<InputColumn> columns,
                                     std::span<const std::uint8_t> labels, Job& job) const {
  std::vector<PartTally> tallies;
  tallies.reserve(ensemble.parts.size());
  for (const Part& part : ensemble.parts) {
    tallies.emplace_back(part.member(0).link, labels.size(), part.size());
  }
  const std::vector<std::uint64_t> scored = rows_to_score({labels}, true);
  if (are_sparse(columns, labels.size())) {
    for_each_new_block(ensemble, columns, labels.size(), job, [&](SparseVoter& voter) {
      for (std::size_t part = 0; part < tallies.size(); ++part) {
        voter.add_to_tally(ensemble.parts[part].members(), {labels, scored}, 0, tallies[part]);
      }
    });
    return tallies;
  }
  const PackedEnsemble& all = packed(job);
  job.begin("scoring", labels.size());
  for_each_block({labels.size(), ensemble.width(), all.wide}, all.parts[0], job, [&](Voter& voter) {
    load_new_rows(ensemble, columns, voter.first, voter.count, voter.block);
    for (std::size_t part = 0; part < all.parts.size(); ++part) {
      voter.add_to_tally(all.parts[part], {labels, scored}, 0, tallies[part]);
    }
    job.advance(voter.count);
  });
  return tallies;
}

VoteMoments Scorer::votes(std::span<InputColumn> columns, std::span<const std::uint8_t> labels,
                          Job& job) const {
  const std::vector<PartTally> tallies = tally(columns, labels, job);
  std::vector<VoteMoments> moments(tallies.size());
  std::vector<VotingPart> parts;
  for (std::size_t i = 0; i < tallies.size(); ++i) {
    moments[i] = tallies[i].moments();
    parts.push_back({&moments[i], ensemble.parts[i].member_weight});
  }
  return parts.size() == 1 ? std::move(moments[0]) : pool_votes(parts);
}

}  // namespace rocwood

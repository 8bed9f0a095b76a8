#include "scoring/dependence.hpp"

#include <algorithm>
#include <memory>
#include <numeric>
#include <optional>
#include <utility>

#include "scoring/sparse_rows.hpp"
#include "scoring/sparse_voter.hpp"

namespace rocwood {
namespace {

/// One thread's copy of the rows, in one layout or the other.
class SweptRows {
 public:
  /// With the codes of missing values, it is sparse.
  SweptRows(const Ensemble& ensemble, std::span<const InputColumn> columns, std::size_t rows,
            std::span<const std::uint32_t> missing, Job& job)
      : ensemble_(ensemble), columns_(columns.begin(), columns.end()), codes_(rows), voter_(job) {
    if (!missing.empty()) {
      sparse_.emplace(missing, job).count = rows;
      sparse_->block = code_sparse_rows(ensemble, columns_, 0, rows);
      return;
    }
    voter_.count = rows;
    voter_.block.reshape(rows, ensemble.width(),
                         std::ranges::any_of(ensemble.inputs, &Input::is_wide));
    for (std::size_t place = 0; place < ensemble.width(); ++place) load(place);
  }

  /// Gives an input other cells, and with it the features that are derived from it.
  void set(std::size_t place, const InputColumn& cells) {
    columns_[place] = cells;
    load(place);
    for (std::size_t index = 0; index < ensemble_.derived.size(); ++index) {
      const auto sources = sources_of(ensemble_.derived[index].derivation.feature());
      if (std::ranges::count(sources, ensemble_.inputs[place].feature) > 0) {
        load(columns_.size() + index);
      }
    }
  }

  /// The sum of the members' votes on all rows. They are `packed` unless it is sparse.
  std::uint64_t votes_of(std::span<const Member> members,
                         const std::optional<PackedMembers>& packed) {
    std::vector<std::uint64_t> outputs(codes_.size());
    if (sparse_) {
      sparse_->add_outputs(members, outputs.data());
    } else {
      voter_.add_outputs(*packed, outputs.data());
    }
    std::uint64_t votes = 0;
    for (const std::uint64_t sum : outputs)
      votes += sum_of_votes(members[0].link, sum, members.size());
    return votes;
  }

 private:
  void load(std::size_t place) {
    if (sparse_) {
      sparse_->block.replace(place,
                             code_sparse_input(ensemble_, columns_, place, 0, codes_.size()));
      return;
    }
    code_input(ensemble_, columns_, place, 0, codes_);
    const bool is_level = place < columns_.size() && ensemble_.inputs[place].is_categorical();
    const std::size_t values =
        is_level ? ensemble_.inputs[place].levels : ensemble_.edges(place).size() + 1;
    voter_.block.set_feature<std::uint32_t>(place, codes_, values, is_level);
  }

  const Ensemble& ensemble_;
  std::vector<InputColumn> columns_;
  std::vector<std::uint32_t> codes_;
  Voter voter_;
  std::optional<SparseVoter> sparse_;
};

/// Packing a large forest at once would double its memory, so it votes in turns.
std::size_t turns_for(std::span<const PartSample> parts) {
  constexpr std::size_t kNodesInTurn = 1 << 20;
  constexpr std::size_t kMostTurns = 16;
  std::size_t nodes = 0;
  for (const PartSample& part : parts) nodes += count_nodes(part.members);
  return std::clamp<std::size_t>(pieces(nodes, kNodesInTurn), 1, kMostTurns);
}

/// Only trees' votes are sure to add up, so other members all vote in the first turn.
std::span<const Member> members_in_turn(std::span<const Member> all, std::size_t turn,
                                        std::size_t turns) {
  if (all[0].link != Link::kIdentity) return all.first(turn == 0 ? all.size() : 0);
  const std::size_t first = all.size() * turn / turns;
  return all.subspan(first, all.size() * (turn + 1) / turns - first);
}

/// `votes` are by value, and then by part.
std::vector<double> mean_scores(std::span<const std::uint64_t> votes,
                                std::span<const PartSample> parts, std::size_t rows) {
  std::vector<double> means(votes.size() / parts.size());
  for (std::size_t i = 0; i < votes.size(); ++i) {
    const PartSample& part = parts[i % parts.size()];
    means[i / parts.size()] += part.share * mean_vote(votes[i], part.members.size() * rows);
  }
  for (double& mean : means) mean = std::min(mean, 1.0);  // the shares are rounded
  return means;
}

}  // namespace

std::vector<std::vector<double>> partial_dependence(const Ensemble& ensemble,
                                                    std::span<const PartSample> parts,
                                                    std::span<const InputColumn> columns,
                                                    std::size_t rows, std::span<const Sweep> sweeps,
                                                    Job& job) {
  if (sweeps.empty()) return {};
  std::vector<std::uint32_t> missing;
  if (are_sparse(columns, rows)) missing = missing_codes(ensemble);
  const std::size_t turns = missing.empty() ? turns_for(parts) : 1;
  std::vector<std::vector<std::uint64_t>> votes;  // by sweep, and then by value and part
  votes.reserve(sweeps.size());
  for (const Sweep& sweep : sweeps) votes.emplace_back(sweep.values.column->rows() * parts.size());

  std::vector<std::unique_ptr<SweptRows>> workers(job.threads());
  job.begin("drawing response curves", turns * sweeps.size());
  for (std::size_t turn = 0; turn < turns; ++turn) {
    std::vector<std::span<const Member>> members(parts.size());
    std::vector<std::optional<PackedMembers>> packed(parts.size());
    for (std::size_t part = 0; part < parts.size(); ++part) {
      members[part] = members_in_turn(parts[part].members, turn, turns);
      if (missing.empty() && !members[part].empty()) packed[part].emplace(members[part], job);
    }
    job.parallel_for(sweeps.size(), [&](std::size_t index, std::size_t worker) {
      auto& swept = workers[worker];
      if (!swept) swept = std::make_unique<SweptRows>(ensemble, columns, rows, missing, job);
      const Sweep& sweep = sweeps[index];
      for (std::uint32_t value = 0; value < sweep.values.column->rows(); ++value) {
        const Column same = sweep.values.column->select(std::vector(rows, value));
        swept->set(sweep.place, {&same, sweep.values.levels});
        for (std::size_t part = 0; part < parts.size(); ++part) {
          if (members[part].empty()) continue;
          votes[index][value * parts.size() + part] += swept->votes_of(members[part], packed[part]);
        }
      }
      swept->set(sweep.place, columns[sweep.place]);
      job.advance();
    });
  }
  std::vector<std::vector<double>> means(sweeps.size());
  std::ranges::transform(votes, means.begin(),
                         [&](const auto& own) { return mean_scores(own, parts, rows); });
  return means;
}

}  // namespace rocwood

// What the studies' pages share.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/account.hpp"
#include "report/html/blocks.hpp"
#include "report/html/chart.hpp"

namespace rocwood::report::html {

/// The account's words, then `figures`, then its tables.
std::string study_document(std::string_view kind, const HtmlOptions& options,
                           const Account& account, const StudyFacts& facts, const Markup& figures);

/// "Region I: few false alarms".
std::string region_title(Region region);

/// What RegionMerit::in_fact measures in this region.
Axis merit_axis(Region region);

struct NamedResult {
  std::string name;
  const SettingResult* result;
};

/// One dot for each setting: its merit by the bound against its merit in fact.
Chart agreement_chart(const RegionFinding& finding, const std::vector<NamedResult>& settings);

}  // namespace rocwood::report::html

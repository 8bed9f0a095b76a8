// What needs no browser. tests/cli/test_report.py opens the pages in one.
#include <cmath>

#include "report/html/chart.hpp"
#include "rocwood/report.hpp"
#include "support/support.hpp"

namespace rocwood::report::html {
namespace {

TEST(Markup, KeepsTextAsText) {
  EXPECT_EQ(fill("paragraph", {{"words", "<b a=\"'\">&{{words}}\x01\xff"}}).html(),
            "<p>&#60;b a=&#34;&#39;&#34;&#62;&#38;{{words}}\\x01\\xff</p>");
}

TEST(Axis, CoversAnyRangeWithAFewDistinctTicks) {
  Random random(1);
  for (int i = 0; i < 3000; ++i) {
    const auto unit = static_cast<Unit>(i % 3);
    const double size = std::pow(10.0, 10 * random.uniform() - 5);
    const double least = size * (random.uniform() - (unit == Unit::kNumber ? 0.5 : 0));
    const double most = least + (i % 7 == 0 ? 0 : size * std::pow(10.0, -8 * random.uniform()));
    const Axis axis = covering({"", unit}, least, most);
    SCOPED_TRACE(testing::Message() << least << " to " << most);
    const double slack = 1e-5 * (axis.to - axis.from);
    ASSERT_LE(axis.from, least + slack);
    ASSERT_GE(axis.to, most - slack);
    const std::vector<Tick> ticks = ticks_of(axis);
    ASSERT_THAT(ticks.size(), testing::AllOf(testing::Ge(2U), testing::Le(8U)));
    for (std::size_t t = 1; t < ticks.size(); ++t) ASSERT_NE(ticks[t].label, ticks[t - 1].label);
  }
}

TEST(Axis, HasALengthForARangeThatIsReversedOrTooWide) {
  for (const auto& [least, most] : {std::pair{0.0, -1.5}, {-1e308, 1e308}, {0, HUGE_VAL}}) {
    const Axis axis = covering({""}, least, most);
    ASSERT_THAT(axis.to - axis.from, testing::AllOf(testing::Gt(0), testing::Lt(HUGE_VAL))) << most;
    EXPECT_THAT(ticks_of(axis).size(), testing::AllOf(testing::Ge(2U), testing::Le(8U))) << most;
  }
}

TEST(Axis, PlacesALogScaleByDecades) {
  const Axis axis = log_share_axis("FAR", 0.0004);
  EXPECT_NEAR(place_on(axis, 0.01), 0.5, 1e-12);
  EXPECT_EQ(place_on(axis, 0), 0);
  EXPECT_EQ(ticks_of(axis).back().label, "0.01%");
}

TEST(Html, ShowsResultsWithoutFigures) {
  for (const std::string& page : {to_html(Summary{}), to_html(SplitDimensionStudy{}),
                                  to_html(ClassSamplingStudy{}), to_html(OneSidedNoiseStudy{})}) {
    EXPECT_THAT(page, testing::StartsWith("<!doctype html>"));
    EXPECT_THAT(page, testing::Not(testing::HasSubstr("<figure")));
  }
}

}  // namespace
}  // namespace rocwood::report::html
